package io.leasewatch.adapters.events;

import io.leasewatch.adapters.aws.AwsErrors;
import io.leasewatch.adapters.aws.Batches;
import io.leasewatch.core.Unavailable;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.sweep.EventPublisher;
import io.leasewatch.core.text.Json;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.eventbridge.EventBridgeClient;
import software.amazon.awssdk.services.eventbridge.model.PutEventsRequestEntry;
import software.amazon.awssdk.services.eventbridge.model.PutEventsResultEntry;

/** Publishes events, and all of one owner's notices as one. A call that succeeds can still refuse some of its entries. */
public final class EventBus implements EventPublisher {
    private static final int ENTRIES_A_CALL = 10;

    /** A call, and an event that invokes a function, may have 256 KB. */
    private static final int LARGEST_DETAIL = 200_000;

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
        Map<Boolean, List<Event>> byKind =
                events.stream().collect(Collectors.partitioningBy(event -> event.type() == Event.Type.NOTICE));
        Stream<List<Entry>> others = Batches.of(Objects.requireNonNull(byKind.get(false)), ENTRIES_A_CALL).stream()
                .map(batch -> batch.stream()
                        .map(event -> new Entry(List.of(event), EventDetail.of(event, stack, region)))
                        .toList());
        Stream<List<Entry>> notices = Objects.requireNonNull(byKind.get(true)).stream()
                .sorted(Comparator.comparing(
                        event -> Objects.requireNonNullElse(event.subject().deadline(), Instant.MAX)))
                .collect(Collectors.groupingBy(
                        event -> Objects.toString(event.subject().owner(), "").toLowerCase(Locale.ROOT),
                        TreeMap::new,
                        Collectors.toList()))
                .values()
                .stream()
                .flatMap(this::together)
                .map(List::of);
        return Stream.concat(others, notices)
                .flatMap(this::refusedOf)
                .flatMap(entry -> entry.events().stream())
                .toList();
    }

    private record Entry(List<Event> events, EventDetail detail) {}

    private Stream<Entry> together(List<Event> notices) {
        EventDetail detail = EventDetail.ofNotices(notices, stack, region);
        int half = notices.size() / 2;
        return half == 0 || Json.write(detail).getBytes(StandardCharsets.UTF_8).length <= LARGEST_DETAIL
                ? Stream.of(new Entry(notices, detail))
                : Stream.concat(together(notices.subList(0, half)), together(notices.subList(half, notices.size())));
    }

    private Stream<Entry> refusedOf(List<Entry> batch) {
        try {
            List<PutEventsResultEntry> results = AwsErrors.call(
                            "events:PutEvents",
                            () -> client.get()
                                    .putEvents(request -> request.entries(batch.stream()
                                            .map(entry -> request(entry.detail()))
                                            .toList())))
                    .entries();
            return IntStream.range(0, batch.size())
                    .filter(i -> i >= results.size() || results.get(i).errorCode() != null)
                    .mapToObj(batch::get);
        } catch (Unavailable e) {
            return batch.stream();
        }
    }

    private PutEventsRequestEntry request(EventDetail detail) {
        return PutEventsRequestEntry.builder()
                .eventBusName(bus)
                .source("leasewatch")
                .detailType(detail.type())
                .time(detail.at())
                .detail(Json.write(detail))
                .build();
    }
}
