package io.leasewatch.adapters.dynamodb;

import static io.leasewatch.adapters.dynamodb.SampleTable.sample;
import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.adapters.events.EventDetail;
import io.leasewatch.core.text.Json;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A service's item in format 2, and a notice. A stored field that is renamed, or loses its meaning, fails here. */
class Format2Test {
    private static final Instant THEN = Instant.parse("2026-01-01T00:00:00Z");

    private final JsonNode items = sample("service-2/items.json");
    private final SampleTable dynamo = new SampleTable(items);
    private final DynamoEventStore events = new DynamoEventStore(dynamo.table(), ofDays(400));

    @Test
    void everyItemIsReadAndWrittenBackWithNothingLost() {
        var store = new DynamoStore(dynamo.table());
        store.services().forEach(stored -> store.save(stored, stored.state()));
        events.history(THEN, THEN).forEach(events::keep);

        assertThat(dynamo.written)
                .zipSatisfy(
                        items,
                        (written, item) -> assertThat(Format1Test.holds(written.path("doc"), item.path("doc")))
                                .as(written.toString())
                                .isTrue());
    }

    @Test
    void aNoticeIsPublishedWithEveryFieldOfTheSample() {
        JsonNode published = Json.tree(
                        Json.write(EventDetail.of(events.history(THEN, THEN).get(0), "lw", "us-east-1")))
                .orElseThrow();

        assertThat(Format1Test.holds(published, sample("service-2/events.json").get(0)))
                .as(published.toString())
                .isTrue();
    }

    @Test
    void anOldEventShowsObserveModeByItsWording() {
        String old = sample("alerts-1/items.json").toString();
        String observing = old.replace("paused by ana: migration", "the stack is in observe mode");

        assertThat(Stream.of(old, observing)
                        .map(text -> new DynamoEventStore(
                                        new SampleTable(Json.tree(text).orElseThrow()).table(), ofDays(400))
                                .history(THEN, THEN)
                                .get(0)
                                .subject()
                                .observeMode()))
                .containsExactly(false, true);
    }
}
