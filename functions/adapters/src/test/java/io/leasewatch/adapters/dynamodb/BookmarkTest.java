package io.leasewatch.adapters.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where the next sweep begins is stored in an item of its own. */
class BookmarkTest {
    @ParameterizedTest
    @ValueSource(strings = {"bookmark-1", "bookmark-2"})
    void theSampleIsReadWrittenBackWholeAndRemoved(String sample) {
        JsonNode items = SampleTable.sample(sample + "/items.json");
        var dynamo = new SampleTable(items);
        var store = new DynamoStore(new Table(dynamo, "table"));

        store.mark(store.contents().bookmark());
        assertThat(dynamo.written.findValues("doc")).isEqualTo(items.findValues("doc"));

        store.mark(null);
        assertThat(dynamo.deleted).containsExactly("bookmark");
    }

    @Test
    void aDamagedOneDoesNotStopTheSweep() {
        JsonNode items = SampleTable.sample("bookmark-1/items.json");
        ((ObjectNode) items.required(0).required("doc")).remove("task");

        assertThat(new DynamoStore(new Table(new SampleTable(items), "table"))
                        .contents()
                        .bookmark())
                .isNull();
    }
}
