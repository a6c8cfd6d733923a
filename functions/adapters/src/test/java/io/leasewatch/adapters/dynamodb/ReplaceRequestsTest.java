package io.leasewatch.adapters.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.core.finding.FindingKey;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.leak.Issued;
import io.leasewatch.core.source.LeaseId;
import io.leasewatch.core.state.ReplaceRequest;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.Store;
import io.leasewatch.core.text.Json;
import java.io.IOException;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A request to replace, and the state that it leads to, are read whole. */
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

        assertThat(state.findings().get(0).reason()).isEqualTo(Reason.REPLACE_REQUESTED);
        assertThat(state.claim().goal().findingKeys())
                .containsExactly(new FindingKey("/secrets/db", Reason.REPLACE_REQUESTED));
        assertThat(state.unsent().get(0).subject().reason()).isEqualTo(Reason.REPLACE_REQUESTED);
        assertThat(dynamo.written.get(0)).isEqualTo(sample().get(0));
    }

    @Test
    void theSampleOfARequestWithACutoffAndOfItsHoldersLeasesIsReadWhole() throws IOException {
        Table table =
                new SampleTable(Json.MAPPER.readTree(getClass().getResourceAsStream("/replace-2/items.json"))).table();

        assertThat(new DynamoStore(table).contents().replaceRequests())
                .extracting(ReplaceRequest::cutoff)
                .containsExactly(Instant.parse("2025-12-31T23:58:00Z"));
        assertThat(new DynamoIssued(table).all())
                .extracting(Issued::source, Issued::lease, Issued::serial)
                .containsExactly(
                        tuple("database/creds/api", new LeaseId("database/creds/api/abc").digest(), null),
                        tuple("pki/issue/web", null, "0a:01"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"[", "{}", "{\"path\":\"*\",\"at\":\"2026-01-01T00:00:00Z\",\"until\":\"2026-01-31T00:00:00Z\"}"
            })
    void aDamagedRequestIsReportedAndStopsNoSweep(String doc) throws IOException {
        JsonNode items = sample();
        ((ObjectNode) items.get(0)).put("doc", doc);

        var store = new DynamoStore(new SampleTable(items).table());

        assertThat(store.contents().replaceRequests()).isEmpty();
        assertThat(store.takeDamaged()).singleElement().asString().contains("database/creds/api", "damaged");
    }
}
