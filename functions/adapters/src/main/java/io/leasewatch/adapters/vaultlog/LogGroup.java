package io.leasewatch.adapters.vaultlog;

import io.leasewatch.adapters.Connections;
import io.leasewatch.adapters.aws.AwsErrors;
import io.leasewatch.core.UserError;
import io.leasewatch.core.text.Words;
import io.leasewatch.core.vaultlog.LogReducer;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.cloudwatchlogs.CloudWatchLogsClient;
import software.amazon.awssdk.services.cloudwatchlogs.model.FilterLogEventsRequest;
import software.amazon.awssdk.services.cloudwatchlogs.model.ResourceNotFoundException;

/** Reads a log from a CloudWatch Logs group, a page at a time. */
public final class LogGroup {
    /**
     * Leaves out requests, lookups and renewals. It matches text, so that it works on lines that a shipper wrapped. The
     * exclusions come first because emulators that lack them then pass every line, and not none.
     */
    private static final String PATTERN = "-\"sys/leases/\" -\"auth/token/lookup\" -\"auth/token/renew\" response";

    private final Connections connections;
    private final LogReducer reducer;
    private final AtomicLong bytes = new AtomicLong();

    public LogGroup(Connections connections, LogReducer reducer) {
        this.connections = connections;
        this.reducer = reducer;
    }

    /**
     * @param group a name or an ARN
     * @param since absent for all that the group has
     */
    public void read(String group, @Nullable Instant since) {
        var request = FilterLogEventsRequest.builder()
                .filterPattern(PATTERN)
                .startTime(since == null ? null : since.toEpochMilli());
        if (group.startsWith("arn:")) {
            request.logGroupIdentifier(group.replaceFirst(":\\*$", ""));
        } else {
            request.logGroupName(group);
        }
        AwsErrors.call("logs:FilterLogEvents", () -> {
            try (CloudWatchLogsClient client = connections.client(CloudWatchLogsClient.builder())) {
                client.filterLogEventsPaginator(request.build()).events().forEach(event -> {
                    bytes.addAndGet(event.message().length());
                    reducer.add(event.message());
                });
                return group;
            } catch (ResourceNotFoundException e) {
                throw new UserError("there is no log group %s in %s; check its name, the Region and the account"
                        .formatted(Words.quote(group), connections.region()));
            }
        });
    }

    /** How much has been read. Any thread may ask. */
    public long bytes() {
        return bytes.get();
    }
}
