package io.leasewatch.adapters.vaultlog;

import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import io.leasewatch.adapters.Connections;
import io.leasewatch.adapters.aws.AwsErrors;
import io.leasewatch.core.UserError;
import io.leasewatch.core.text.Words;
import io.leasewatch.core.vaultlog.LogReducer;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.services.cloudwatchlogs.CloudWatchLogsClient;
import software.amazon.awssdk.services.cloudwatchlogs.model.FilterLogEventsRequest;
import software.amazon.awssdk.services.cloudwatchlogs.model.FilterLogEventsResponse;
import software.amazon.awssdk.services.cloudwatchlogs.model.FilteredLogEvent;
import software.amazon.awssdk.services.cloudwatchlogs.model.ResourceNotFoundException;

/** Reads a log from a CloudWatch Logs group, a page at a time. */
public final class LogGroup {
    /**
     * As the subscription's, in template.yaml. It matches text, so that it works on lines that a shipper wrapped. The
     * exclusions come first because emulators that lack them then pass every line, and not none.
     */
    private static final String PATTERN =
            "-\"sys/leases/lookup\" -\"sys/leases/renew\" -\"auth/token/lookup\" -\"sys/internal/ui/\" -\"leasewatch-client/\" response";

    /** A read can take an hour, so a page is tried for minutes before all that was read is given up. */
    private static final RetryPolicy<FilterLogEventsResponse> RETRY = RetryPolicy.<FilterLogEventsResponse>builder()
            .handleIf((page, error) -> error instanceof SdkClientException
                    || error instanceof UncheckedIOException
                    || (error instanceof AwsServiceException refusal
                            && (refusal.isThrottlingException() || refusal.statusCode() >= 500)))
            .withBackoff(Duration.ofMillis(200), Duration.ofSeconds(30))
            .withMaxAttempts(-1)
            .withMaxDuration(Duration.ofMinutes(5))
            .build();

    private final Connections connections;
    private final LogReducer reducer;
    private final AtomicLong bytes = new AtomicLong();

    public LogGroup(Connections connections, LogReducer reducer) {
        this.connections = connections;
        this.reducer = reducer;
    }

    /**
     * Reads up to the present.
     *
     * @param group a name or an ARN
     * @param since absent for all that the group has
     */
    public void read(String group, @Nullable Instant since) {
        var request = FilterLogEventsRequest.builder().filterPattern(PATTERN);
        if (group.startsWith("arn:")) {
            request.logGroupIdentifier(group.replaceFirst(":\\*$", ""));
        } else {
            request.logGroupName(group);
        }
        AwsErrors.call("logs:FilterLogEvents", () -> {
            try (CloudWatchLogsClient client = connections.client(CloudWatchLogsClient.builder())) {
                if (since != null
                        && events(
                                        client,
                                        request.copy()
                                                .endTime(since.toEpochMilli())
                                                .limit(1)
                                                .build())
                                .findAny()
                                .isPresent()) {
                    reducer.wholeSince(since);
                }
                request.startTime(since == null ? null : since.toEpochMilli())
                        .endTime(connections.clock().millis());
                events(client, request.build()).forEach(event -> {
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

    /** The SDK's paginator can't go on after a page has failed. A failure of the first page loses nothing. */
    private static Stream<FilteredLogEvent> events(CloudWatchLogsClient client, FilterLogEventsRequest request) {
        return Stream.iterate(
                        client.filterLogEvents(request),
                        Objects::nonNull,
                        page -> page.nextToken() == null
                                ? null
                                : Failsafe.with(RETRY)
                                        .get(() -> client.filterLogEvents(request.toBuilder()
                                                .nextToken(page.nextToken())
                                                .build())))
                .flatMap(page -> page.events().stream());
    }

    /** How much has been read. Any thread may ask. */
    public long bytes() {
        return bytes.get();
    }
}
