package io.leasewatch.lambda;

import com.amazonaws.services.lambda.runtime.Context;
import com.amazonaws.services.lambda.runtime.events.SQSEvent;
import com.amazonaws.services.lambda.runtime.events.SQSEvent.SQSMessage;
import io.leasewatch.adapters.sqs.WakeQueue;
import io.leasewatch.core.Unavailable;
import io.leasewatch.core.act.SweepDeadlines;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.sweep.Metrics;
import io.leasewatch.core.sweep.Sweep;
import io.leasewatch.core.sweep.SweepResult;
import io.leasewatch.core.wake.WakeUp;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Sweeps everything, or the services that a batch of wake-ups names. A request that meets the lock is not lost. */
@Singleton
final class SweepFunction implements Invocable<SQSEvent> {
    private static final int LONGEST_RETRY_SECONDS = 10;

    private final Sweep sweep;
    private final Settings settings;
    private final WakeQueue wakeQueue;
    private final Log log;
    private final Clock clock;

    SweepFunction(Sweep sweep, Settings settings, WakeQueue wakeQueue, Log log, Clock clock) {
        this.sweep = sweep;
        this.settings = settings;
        this.wakeQueue = wakeQueue;
        this.log = log;
        this.clock = clock;
    }

    @Override
    public Class<SQSEvent> eventType() {
        return SQSEvent.class;
    }

    @Override
    public Object invoke(SQSEvent event, Context context) {
        Instant now = clock.instant();
        var deadlines = new SweepDeadlines(
                context.getFunctionName(),
                UUID.randomUUID().toString(),
                now,
                now.plusMillis(context.getRemainingTimeInMillis()));
        return Events.fromQueue(event) ? woken(Events.messages(event), deadlines) : scheduled(deadlines);
    }

    private Object scheduled(SweepDeadlines deadlines) {
        WakeUp everything = WakeUp.forEverything(deadlines.start());
        SweepResult swept;
        try {
            swept = run(everything, deadlines);
        } catch (RuntimeException e) {
            log.metrics(Metrics.ofFailedSweep());
            throw e;
        }
        if (swept.status() == SweepResult.Status.LOCKED) {
            wakeQueue.send(List.of(everything.again()));
        }
        return SweepLog.write(swept, log);
    }

    private Object woken(List<SQSMessage> messages, SweepDeadlines deadlines) {
        Optional<WakeUp> wakeUp = messages.stream()
                .flatMap(message -> WakeQueue.read(Events.body(message)).stream())
                .reduce(WakeUp::and);
        try {
            SweepResult swept = wakeUp.map(request -> run(request, deadlines)).orElse(null);
            if (swept != null && swept.status() == SweepResult.Status.LOCKED) {
                messages.forEach(message -> wakeQueue.bringBack(
                        message.getReceiptHandle(),
                        Duration.ofSeconds(Math.min(Events.receives(message), LONGEST_RETRY_SECONDS))));
                return Events.keeping(messages.stream().map(Events::id).toList());
            }
            if (swept != null) {
                SweepLog.write(swept, log);
            }
        } catch (Unavailable e) {
            log.warn("a wake-up is left to the next scheduled sweep: " + e.why());
        }
        return Events.keeping(List.of());
    }

    private SweepResult run(WakeUp wakeUp, SweepDeadlines deadlines) {
        SweepResult swept = sweep.run(wakeUp, settings, true, deadlines);
        try {
            wakeQueue.send(wakeUp.followUps(swept.lookAgain(), clock.instant()));
        } catch (Unavailable e) {
            log.warn("a further look is left to the next scheduled sweep: " + e.why());
        }
        return swept;
    }
}
