package io.leasewatch.adapters.sqs;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.leasewatch.core.text.Json;
import io.leasewatch.core.wake.WakeUp;
import io.leasewatch.core.wake.Waker;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Wake-ups as messages. */
public final class WakeQueue implements Waker {
    private static final int FORMAT = 1;

    private record Envelope(int v, WakeUp wakeUp) {}

    private final Queue queue;

    public WakeQueue(Queue queue) {
        this.queue = queue;
    }

    @Override
    public void send(List<WakeUp.Delayed> wakeUps) {
        queue.send(wakeUps.stream()
                .map(each -> new Queue.Message(Json.write(new Envelope(FORMAT, each.wakeUp())), each.delay()))
                .toList());
    }

    /** Has a wake-up that met the lock come back soon. Sending it anew would count as a hop in Lambda's loop detection. */
    public void bringBack(String receiptHandle, Duration after) {
        queue.bringBack(receiptHandle, after);
    }

    /** Empty for a message that this release can't read. The schedule covers for it. */
    public static Optional<WakeUp> read(String body) {
        try {
            return Optional.ofNullable(Json.MAPPER.readValue(body, Envelope.class))
                    .filter(envelope -> envelope.v() == FORMAT)
                    .map(Envelope::wakeUp);
        } catch (JsonProcessingException e) {
            return Optional.empty();
        }
    }
}
