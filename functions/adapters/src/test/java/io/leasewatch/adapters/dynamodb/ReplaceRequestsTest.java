package io.leasewatch.adapters.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.Store;
import io.leasewatch.core.text.Json;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A request to replace, and the state that it leads to, are stored in words that the first release can read. */
class ReplaceRequestsTest {
    private static JsonNode sample() throws IOException {
        return Json.MAPPER.readTree(ReplaceRequestsTest.class.getResourceAsStream("/replace-1/items.json"));
    }

    @Test
    void theSamplesAreReadAndWrittenBackWhole() throws IOException {
        var dynamo = new SampleTable(sample());
        var table = new Table(dynamo, "table");
        var store = new DynamoStore(table);
        Store.Contents contents = store.contents();
        ServiceState state = contents.services().get(0).state();

        contents.replaceRequests().forEach(new DynamoReplaceRequests(table)::put);
        store.save(Store.Stored.nothing(state.id()), state);

        assertThat(state.findings().get(0).reason()).isEqualTo(Reason.REPLACE_REQUESTED);
        assertThat(state.claim().aim().findingKeys()).containsExactly("/secrets/db replace-requested");
        assertThat(state.unsent().get(0).subject().reason()).isEqualTo(Reason.REPLACE_REQUESTED);
        assertThat(dynamo.written.get(0)).isEqualTo(sample().get(0));
        assertThat(dynamo.written.findValues("doc")).isEqualTo(sample().findValues("doc"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"[", "{}", "{\"path\":\"*\",\"at\":\"2026-01-01T00:00:00Z\",\"until\":\"2026-01-31T00:00:00Z\"}"
            })
    void aDamagedRequestIsReportedAndStopsNoSweep(String doc) throws IOException {
        JsonNode items = sample();
        ((ObjectNode) items.get(0)).put("doc", doc);

        Store.Contents contents = new DynamoStore(new Table(new SampleTable(items), "table")).contents();

        assertThat(contents.replaceRequests()).isEmpty();
        assertThat(contents.unknown()).singleElement().asString().contains("database/creds/api", "damaged");
    }
}
