package io.leasewatch.adapters.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.core.source.LeaseId;
import io.leasewatch.core.state.LeaseWatch;
import io.leasewatch.core.text.Json;
import java.io.IOException;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The pulse's leases and the notes of changed receipts. */
class LeaseWatchTest {
    private final JsonNode items =
            Json.MAPPER.readTree(LeaseWatchTest.class.getResourceAsStream("/lease-watch-1/items.json"));
    private final SampleTable dynamo = new SampleTable(items);
    private final Table table = new Table(dynamo, "table");

    LeaseWatchTest() throws IOException {}

    @Test
    void theSampleIsReadWrittenBackWholeAndRemoved() {
        var store = new DynamoStore(table);
        var lease = new LeaseId("database/creds/app/x3Fq8ZkLm2VbN7cRt5YwHd1A");

        LeaseWatch watch = store.leaseWatches().get(0);
        assertThat(watch.leases()).isEqualTo(Map.of(lease.path(), Set.of(lease.fingerprint())));

        store.watchLeases(watch);
        assertThat(dynamo.written.get(0)).isEqualTo(items.get(0));

        store.watchLeases(new LeaseWatch(watch.service(), Map.of()));
        assertThat(dynamo.deleted).containsExactly("lease-watch");
    }

    @Test
    void theSampleOfANoteNamesItsTask() {
        assertThat(new ReceiptChanges(table).since(Instant.ofEpochSecond(1_798_275_600)))
                .contains(Set.of("0123456789abcdef0123456789abcdef"));
    }
}
