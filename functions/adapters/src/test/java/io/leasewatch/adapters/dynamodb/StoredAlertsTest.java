package io.leasewatch.adapters.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.adapters.events.EventDetail;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.state.Store;
import io.leasewatch.core.text.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What is stored and published about a risk. None of it is in a partition that the first release reads. */
class StoredAlertsTest {
    private static final Instant THEN = Instant.parse("2026-01-01T00:00:00Z");

    private final JsonNode items = sample("items.json");
    private final SampleTable dynamo = new SampleTable(items);
    private final Table table = new Table(dynamo, "table");
    private final DynamoEventStore eventStore = new DynamoEventStore(table, Duration.ofDays(400));

    @Test
    void theSamplesAreReadAndWrittenBackWhole() {
        var store = new DynamoStore(table);
        var sentLog = new DynamoSentLog(table);

        store.services()
                .forEach(
                        stored -> store.save(Store.Stored.nothing(stored.state().id()), stored.state()));
        eventStore.history(THEN, THEN).forEach(eventStore::keep);
        sentLog.sent("prod/api").forEach((destination, at) -> sentLog.note("prod/api", destination, at));

        assertThat(dynamo.written.findValues("doc")).isEqualTo(items.findValues("doc"));
        assertThat(dynamo.written.findValuesAsText("pk"))
                .containsExactly("notes", "history#risks#2026-01", "history#risks#2026-01", "notified#prod/api");
    }

    @Test
    void theEventsArePublishedWithEveryFieldOfTheSamples() {
        List<Event> history = eventStore.history(THEN, THEN);

        assertThat(history).zipSatisfy(sample("events.json"), (event, sample) -> {
            JsonNode published = Json.tree(Json.write(EventDetail.of(event, "lw", "us-east-1")))
                    .orElseThrow();
            assertThat(published.properties()).containsAll(sample.properties());
        });
    }

    private static JsonNode sample(String name) {
        try (InputStream in = StoredAlertsTest.class.getResourceAsStream("/alerts-1/" + name)) {
            return Json.MAPPER.readTree(in);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
