package io.leasewatch.adapters.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.core.reload.Outcome;
import io.leasewatch.core.state.Store;
import io.leasewatch.core.state.SurgeState;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class StoredPartsTest {
    @Test
    void theSampleIsReadWholeAndWrittenBackWithItsTimesExact() {
        JsonNode items = SampleTable.sample("surge-2/items.json");
        var dynamo = new SampleTable(items);
        var store = new DynamoStore(dynamo.table());

        Store.Stored stored = store.services().get(0);
        store.save(stored, stored.state());

        assertThat(stored.state().claim().surge())
                .isEqualTo(new SurgeState(
                        1,
                        2,
                        Map.of("app", Set.of("sha256:0a1b")),
                        Set.of(Instant.parse("2027-01-01T00:06:00.123Z")),
                        new SurgeState.Step(Instant.parse("2027-01-01T00:03:30Z"), true, Outcome.exited(0, "")),
                        Instant.parse("2027-01-01T00:01:01Z"),
                        List.of("arn:aws:ecs:us-east-1:123456789012:task/prod/2"),
                        new SurgeState.Undo("the surge was called off by a pause", false),
                        true));
        assertThat(dynamo.written.findValues("claim")).isEqualTo(items.findValues("claim"));
    }

    @Test
    void theSampleWithARenewalHabitIsReadAndWrittenBack() {
        var dynamo = new SampleTable(SampleTable.sample("habits-2/items.json"));
        var store = new DynamoStore(dynamo.table());

        Store.Stored stored = store.services().get(0);
        store.save(stored, stored.state());

        assertThat(stored.state().renewMargins()).isEqualTo(Map.of("database/creds/app", 60L));
        assertThat(dynamo.written
                        .findPath("renewMargins")
                        .path("database/creds/app")
                        .asInt())
                .isEqualTo(60);
    }
}
