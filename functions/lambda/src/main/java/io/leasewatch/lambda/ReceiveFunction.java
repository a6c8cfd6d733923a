package io.leasewatch.lambda;

import com.amazonaws.services.lambda.runtime.Context;
import com.amazonaws.services.lambda.runtime.events.SQSEvent;
import io.leasewatch.adapters.sqs.WakeQueue;
import io.leasewatch.core.Unavailable;
import io.leasewatch.core.call.Deadline;
import io.leasewatch.core.wake.ReceiptReceiver;
import io.leasewatch.core.wake.WakeUp;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.List;

/** Stores a batch of receipts, and wakes the sweep for those that show drift. */
@Singleton
final class ReceiveFunction implements Invocable<SQSEvent> {
    private final ReceiptReceiver receiver;
    private final WakeQueue wakeQueue;
    private final Log log;
    private final Clock clock;

    ReceiveFunction(ReceiptReceiver receiver, WakeQueue wakeQueue, Log log, Clock clock) {
        this.receiver = receiver;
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
        List<ReceiptReceiver.Message> messages = Events.messages(event).stream()
                .map(message -> new ReceiptReceiver.Message(
                        Events.id(message), Events.sender(message), Events.sentAt(message), Events.body(message)))
                .toList();
        // A silent table must leave time to wake the sweep for the receipts that were stored.
        ReceiptReceiver.Taken taken = Deadline.current().share(2, 3).call(() -> receiver.take(messages));
        taken.notes().forEach(log::warn);
        try {
            if (!taken.drifted().isEmpty()) {
                wakeQueue.send(
                        List.of(new WakeUp.Delayed(WakeUp.forTasks(taken.drifted(), clock.instant()), Duration.ZERO)));
            }
        } catch (Unavailable e) {
            log.warn("drift is left to the next scheduled sweep: " + e.why());
        }
        return Events.keeping(taken.retry());
    }
}
