package io.leasewatch.adapters.dynamodb;

import static io.leasewatch.adapters.dynamodb.SampleTable.sample;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.adapters.events.EventDetail;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.text.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What is stored and published about a risk.  */
class StoredAlertsTest {
    private static final Instant THEN = Instant.parse("2026-01-01T00:00:00Z");

    private final JsonNode items = sample("alerts-1/items.json");
    private final SampleTable dynamo = new SampleTable(items);
    private final Table table = new Table(dynamo, "table");
    private final DynamoEventStore eventStore = new DynamoEventStore(table, Duration.ofDays(400));

    @Test
    void theSamplesAreReadAndWrittenBackWhole() {

        var sentLog = new DynamoSentLog(table);

        eventStore.history(THEN, THEN).forEach(eventStore::keep);
        sentLog.sent("prod/api").forEach((destination, at) -> sentLog.note("prod/api", destination, at));

        assertThat(dynamo.written.findValues("doc"))
                .isEqualTo(items.findValues("doc").subList(1, 4));
        assertThat(eventStore.history(THEN, THEN))
                .as("an event that is in both partitions is listed once")
                .hasSize(2);
        assertThat(dynamo.written.findValuesAsText("pk"))
                .containsExactly("history#2026-01", "history#2026-01", "notified#prod/api");
    }

    @Test
    void theEventsArePublishedWithEveryFieldOfTheSamples() {
        List<Event> history = eventStore.history(THEN, THEN);

        assertThat(history).zipSatisfy(sample("alerts-1/events.json"), (event, sample) -> {
            JsonNode published = Json.tree(Json.write(EventDetail.of(event, "lw", "us-east-1")))
                    .orElseThrow();
            assertThat(published.properties()).containsAll(sample.properties());
        });
    }
}
