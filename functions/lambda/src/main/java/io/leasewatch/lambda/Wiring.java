package io.leasewatch.lambda;

import io.leasewatch.adapters.Configuration;
import io.leasewatch.adapters.Connections;
import io.leasewatch.adapters.dynamodb.DynamoVaultLog;
import io.leasewatch.adapters.notify.Notifier;
import io.leasewatch.adapters.sqs.WakeQueue;
import io.leasewatch.core.plan.Planner;
import io.leasewatch.core.plan.rule.SafetyRules;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.sweep.Sweep;
import io.leasewatch.core.vaultlog.LogActivity;
import io.leasewatch.core.wake.Pulse;
import io.leasewatch.core.wake.ReceiptReceiver;
import io.micronaut.context.annotation.Factory;
import io.micronaut.context.annotation.Replaces;
import io.micronaut.function.aws.DefaultLambdaContextFactory;
import io.micronaut.function.aws.LambdaContextFactory;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;

/**
 * What the functions are made of. A bean is built only for the function that needs it. The adapters come from {@link
 * Connections}, which the command line uses too, so that they are wired in one place.
 */
@Factory
final class Wiring {
    static final String WAKE_QUEUE = "LEASEWATCH_WAKE_QUEUE";

    @Singleton
    Configuration configuration() {
        return Configuration.from(System.getenv());
    }

    @Singleton
    Connections connections(Configuration configuration) {
        return new Connections(configuration);
    }

    /** Micronaut's own adds a bean for each invocation and never drops it, so a warm function would keep growing. */
    @Singleton
    @Replaces(DefaultLambdaContextFactory.class)
    LambdaContextFactory noBeansForInvocations() {
        return context -> {};
    }

    @Singleton
    Clock clock(Connections connections) {
        return connections.clock();
    }

    @Singleton
    Settings settings(Configuration configuration) {
        return configuration.settings();
    }

    @Singleton
    Log log(Configuration configuration, Clock clock) {
        return new Log(System.out, configuration.get("LEASEWATCH_STACK").orElse("leasewatch"), clock);
    }

    @Singleton
    WakeQueue wakeQueue(Connections connections) {
        return new WakeQueue(connections.queue(WAKE_QUEUE));
    }

    @Singleton
    Sweep sweep(Connections connections) {
        return new Sweep(connections.ports(), new Planner(SafetyRules.inOrder()));
    }

    @Singleton
    Notifier notifier(Connections connections) {
        return Notifier.of(connections);
    }

    @Singleton
    ReceiptReceiver receiver(Connections connections) {
        return new ReceiptReceiver(connections.receipts());
    }

    @Singleton
    Pulse pulse(Connections connections, WakeQueue waker) {
        Optional<DynamoVaultLog> log = connections.vaultLog();
        return new Pulse(
                connections.store(),
                () -> log.map(DynamoVaultLog::activity).orElse(LogActivity.NONE),
                Duration.ofSeconds(PulseFunction.seconds(connections)),
                connections.sources(),
                waker,
                connections.workers(),
                connections.clock());
    }
}
