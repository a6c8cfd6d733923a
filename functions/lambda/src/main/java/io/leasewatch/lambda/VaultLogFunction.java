package io.leasewatch.lambda;

import com.amazonaws.services.lambda.runtime.Context;
import com.amazonaws.services.lambda.runtime.events.CloudWatchLogsEvent;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.leasewatch.adapters.Connections;
import io.leasewatch.adapters.dynamodb.DynamoVaultLog;
import io.leasewatch.adapters.sqs.WakeQueue;
import io.leasewatch.adapters.vaultlog.SubscriptionBatch;
import io.leasewatch.core.Unavailable;
import io.leasewatch.core.UserError;
import io.leasewatch.core.vaultlog.LogActivity;
import io.leasewatch.core.vaultlog.LogReducer;
import io.leasewatch.core.vaultlog.VaultLog;
import io.leasewatch.core.wake.WriteWaker;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Stores what a batch of Vault's audit log shows, and wakes the sweep for its writes. The pulse of each stack reads there what has changed.
 * If the table fails, so does the invocation, and Lambda sends the batch again.
 */
@Singleton
final class VaultLogFunction implements Invocable<VaultLogFunction.Event> {
    record Event(@JsonProperty("awslogs") CloudWatchLogsEvent.@Nullable AWSLogs logs) {
        @Override
        public String toString() {
            return "a batch of Vault's audit log";
        }
    }

    private final Connections connections;
    private final Log log;

    /** Absent beside a table that accounts share, where no sweep runs. */
    private final Optional<WriteWaker> waker;

    VaultLogFunction(Connections connections, Log log) {
        this.waker = connections
                .configuration()
                .get(Wiring.WAKE_QUEUE)
                .map(unused -> new WriteWaker(
                        connections.store(), new WakeQueue(connections.queue(Wiring.WAKE_QUEUE)), connections.clock()));
        this.connections = connections;
        this.log = log;
    }

    @Override
    public Class<Event> eventType() {
        return Event.class;
    }

    @Override
    public Object invoke(Event event, Context context) {
        DynamoVaultLog stored = connections
                .vaultLog()
                .orElseThrow(() -> new UserError("LEASEWATCH_VAULT_LOG_GROUP is not set; the stack sets it"));
        var batch = new LogReducer(
                connections.configuration().get("VAULT_NAMESPACE").orElse(""));
        String data = event.logs() == null ? null : event.logs().getData();
        String subscription = data == null ? "" : SubscriptionBatch.read(data, batch);
        VaultLog.Excerpt excerpt = batch.whole();
        LogActivity activity = batch.activity(connections.clock().instant());
        stored.add(subscription, excerpt, activity);
        try {
            waker.ifPresent(own -> own.wakeFor(activity));
        } catch (Unavailable e) {
            log.warn("a write is left for the pulse to find: " + e.why());
        }
        if (batch.skipped() > 0) {
            log.warn(
                    "skipped " + batch.skipped() + " lines of the log group that are not entries of Vault's audit log");
        }
        if (batch.cut() > 0) {
            log.warn(
                    batch.cut()
                            + " entries of Vault's log were cut short, so their tasks are not covered; raise the line limit of the log's shipper");
            log.metrics(Map.of("UnreadableEntries", batch.cut()));
        }
        return Map.of(
                "entries",
                batch.entries(),
                "skipped",
                batch.skipped(),
                "tasks",
                excerpt.tasks().size());
    }
}
