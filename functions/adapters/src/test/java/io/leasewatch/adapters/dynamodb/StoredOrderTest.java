package io.leasewatch.adapters.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.core.reload.Command;
import io.leasewatch.core.reload.Outcome;
import io.leasewatch.core.state.Call;
import io.leasewatch.core.state.Store;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class StoredOrderTest {
    @Test
    void aClaimThatWaitsForAnOrderIsReadWholeAndWrittenBack() {
        JsonNode items = SampleTable.sample("order-2/items.json");
        var dynamo = new SampleTable(items);
        var store = new DynamoStore(dynamo.table());

        Store.Stored stored = store.services().get(0);
        store.save(stored, stored.state());

        Call call = stored.state().claim().calls().get(0);
        assertThat(call.reload().command()).isEqualTo(new Command.Post(":9090/-/reload", Duration.ofSeconds(30)));
        assertThat(call.reload().destination().address()).endsWith(":role/api");
        assertThat(call.outcome()).isEqualTo(Outcome.pending("1798761670"));
        assertThat(dynamo.written.findValues("claim")).isEqualTo(items.findValues("claim"));
    }
}
