package io.leasewatch.lambda;

import com.amazonaws.services.lambda.runtime.Context;
import com.amazonaws.services.lambda.runtime.events.SQSEvent;
import io.leasewatch.adapters.Connections;
import io.leasewatch.adapters.sqs.Queue;
import io.leasewatch.core.Unavailable;
import io.leasewatch.core.call.Deadline;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.wake.Pulse;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Beats once. A schedule fires no more often than each minute, so its beat also queues the ticks for the rest of it. */
@Singleton
final class PulseFunction implements Invocable<SQSEvent> {
    private static final int MINUTE = 60;

    private final Pulse pulse;
    private final Queue ticks;
    private final int seconds;
    private final Log log;

    PulseFunction(Pulse pulse, Connections connections, Log log) {
        this.pulse = pulse;
        this.ticks = connections.queue("LEASEWATCH_PULSE_QUEUE");
        this.seconds = seconds(connections);
        this.log = log;
    }

    static int seconds(Connections connections) {
        return connections.configuration().number("LEASEWATCH_PULSE_SECONDS", 10, 1, MINUTE);
    }

    @Override
    public Class<SQSEvent> eventType() {
        return SQSEvent.class;
    }

    @Override
    public Object invoke(SQSEvent event, Context context) {
        try {
            if (!Events.fromQueue(event)) {
                Deadline.current()
                        .share(1, 3)
                        .run(() ->
                                ticks.send(IntStream.iterate(seconds, delay -> delay < MINUTE, delay -> delay + seconds)
                                        .mapToObj(delay -> new Queue.Message("{\"v\":1}", Duration.ofSeconds(delay)))
                                        .toList()));
            }
            Set<ServiceId> woken = pulse.beat();
            if (!woken.isEmpty()) {
                log.info("a source changed", Map.of("services", woken.size()));
            }
        } catch (Unavailable e) {
            log.warn("a beat was missed: " + e.why());
        }
        return Map.of();
    }
}
