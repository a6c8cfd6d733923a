package io.leasewatch.adapters.events;

import io.leasewatch.adapters.aws.AwsErrors;
import io.leasewatch.adapters.aws.Batches;
import io.leasewatch.core.Unavailable;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.sweep.EventPublisher;
import io.leasewatch.core.text.Json;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.eventbridge.EventBridgeClient;
import software.amazon.awssdk.services.eventbridge.model.PutEventsRequestEntry;
import software.amazon.awssdk.services.eventbridge.model.PutEventsResultEntry;

/** Publishes events. A call that succeeds can still refuse some of its entries. */
public final class EventBus implements EventPublisher {
    private static final int ENTRIES_A_CALL = 10;

    private final Supplier<EventBridgeClient> client;
    private final String bus;
    private final @Nullable String stack;
    private final @Nullable String region;

    public EventBus(Supplier<EventBridgeClient> client, String bus, @Nullable String stack, @Nullable String region) {
        this.client = client;
        this.bus = bus;
        this.stack = stack;
        this.region = region;
    }

    @Override
    public List<Event> publish(List<Event> events) {
        return Batches.of(events, ENTRIES_A_CALL).stream()
                .flatMap(batch -> refusedOf(batch).stream())
                .toList();
    }

    private List<Event> refusedOf(List<Event> batch) {
        try {
            List<PutEventsResultEntry> results = AwsErrors.call(
                            "events:PutEvents",
                            () -> client.get()
                                    .putEvents(request -> request.entries(
                                            batch.stream().map(this::entry).toList())))
                    .entries();
            return IntStream.range(0, batch.size())
                    .filter(i -> i >= results.size() || results.get(i).errorCode() != null)
                    .mapToObj(batch::get)
                    .toList();
        } catch (Unavailable e) {
            return batch;
        }
    }

    private PutEventsRequestEntry entry(Event event) {
        EventDetail detail = EventDetail.of(event, stack, region);
        return PutEventsRequestEntry.builder()
                .eventBusName(bus)
                .source("leasewatch")
                .detailType(detail.type())
                .time(event.at())
                .detail(Json.write(detail))
                .build();
    }
}
