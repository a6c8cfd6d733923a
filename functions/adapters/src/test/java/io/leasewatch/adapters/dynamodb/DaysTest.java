package io.leasewatch.adapters.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.core.text.Json;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import org.junit.jupiter.api.Test;

class DaysTest {
    @Test
    void theSampleIsReadAndWrittenBackWhole() throws IOException {
        JsonNode items = Json.MAPPER.readTree(DaysTest.class.getResourceAsStream("/day-1/items.json"));
        var dynamo = new SampleTable(items);
        var eventStore = new DynamoEventStore(new Table(dynamo, "table"), Duration.ofDays(400));

        eventStore.days(LocalDate.of(2026, 1, 1)).forEach(eventStore::keepDay);

        assertThat((JsonNode) dynamo.written).isEqualTo(items);
    }

    @Test
    void aDayThatHasExpiredIsNotReportedEvenIfDynamoDbStillHasIt() throws IOException {
        JsonNode items = Json.MAPPER.readTree(DaysTest.class.getResourceAsStream("/day-1/items.json"));
        var eventStore = new DynamoEventStore(new Table(new SampleTable(items), "table"), Duration.ofDays(400));

        assertThat(eventStore.days(LocalDate.of(2026, 1, 1), Instant.parse("2027-02-04T00:00:00Z")))
                .hasSize(1);
        assertThat(eventStore.days(LocalDate.of(2026, 1, 1), Instant.parse("2027-02-06T00:00:00Z")))
                .isEmpty();
    }
}
