package io.leasewatch.lambda;

import io.leasewatch.adapters.Configuration;
import io.leasewatch.adapters.Connections;
import io.leasewatch.adapters.sqs.WakeQueue;
import io.leasewatch.core.plan.Planner;
import io.leasewatch.core.plan.Veto;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.sweep.Sweep;
import io.leasewatch.core.wake.Intake;
import io.leasewatch.core.wake.Pulse;
import io.micronaut.context.annotation.Factory;
import jakarta.inject.Singleton;
import java.time.Clock;

/** What the functions are made of. A bean is built only for the function that needs it. */
@Factory
final class Wiring {
    @Singleton
    Connections connections() {
        return new Connections(Configuration.from(System.getenv()));
    }

    @Singleton
    Clock clock(Connections connections) {
        return connections.clock();
    }

    @Singleton
    Settings settings(Connections connections) {
        return connections.configuration().settings();
    }

    @Singleton
    Log log(Connections connections) {
        return new Log(
                System.out,
                connections.configuration().get("LEASEWATCH_STACK").orElse("leasewatch"),
                connections.clock());
    }

    @Singleton
    WakeQueue wakeQueue(Connections connections) {
        return new WakeQueue(connections.queue("LEASEWATCH_WAKE_QUEUE"));
    }

    @Singleton
    Sweep sweep(Connections connections) {
        return new Sweep(connections.outside(), new Planner(Veto.all()));
    }

    @Singleton
    Intake intake(Connections connections) {
        return new Intake(connections.receipts());
    }

    @Singleton
    Pulse pulse(Connections connections, WakeQueue waker) {
        return new Pulse(connections.store(), connections.sources(), waker, connections.workers(), connections.clock());
    }
}
