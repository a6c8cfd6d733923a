package io.leasewatch.adapters.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.adapters.events.EventDetail;
import io.leasewatch.core.audit.Report;
import io.leasewatch.core.receipt.Receipt;
import io.leasewatch.core.receipt.ReceiptStatus;
import io.leasewatch.core.receipt.Sender;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.text.Json;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What 0.1.0 stored and published. {@link MigrationTest} has its services. The samples never change; every later build must read them whole. */
class Format1Test {
    private static final Instant THEN = Instant.parse("2026-01-01T00:00:00Z");
    private static final String TASK = "0123456789abcdef0123456789abcdef";
    private static final Sender SENDER = new Sender("AROAEXAMPLE", TASK);

    private final JsonNode items = sample("items.json");
    private final SampleTable dynamo = new SampleTable(items);
    private final Table table = new Table(dynamo, "table");
    private final DynamoStore store = new DynamoStore(table);
    private final DynamoEventStore eventStore = new DynamoEventStore(table, Duration.ofDays(400));

    @Test
    void everyItemIsReadAndWrittenBackWithNothingLost() {

        store.controls().forEach(new DynamoControls(table)::put);
        store.remember(store.memory());
        store.changeRecords().values().forEach(store::keepChangeRecord);
        store.watches().forEach(store::watch);
        eventStore.history(THEN, THEN).forEach(eventStore::keep);
        eventStore.deferred().forEach(eventStore::defer);
        var receipts = new DynamoReceipts(table, Clock.systemUTC());
        receipts.deliveries(List.of(TASK)).forEach(receipts::deliver);

        assertThat(items.valueStream()
                        .filter(item ->
                                item.has("doc") && !item.path("pk").asText().equals("service")))
                .hasSameSizeAs(dynamo.written)
                .allSatisfy(item -> assertThat(dynamo.written)
                        .as(item.path("pk") + " " + item.path("sk"))
                        .anyMatch(written -> written.path("pk").equals(item.path("pk"))
                                && written.path("sk").equals(item.path("sk"))
                                && holds(written.path("doc"), item.path("doc"))));
    }

    @Test
    void aStoredReceiptOfTheFirstHookIsReadWithEveryKindOfSource() {
        var filed = (ReceiptStatus.Filed) new DynamoReceipts(table, Clock.systemUTC())
                .receiptStatuses(List.of(SENDER))
                .get(SENDER);
        Receipt.File file = filed.receipt().files().get(0);

        assertThat(filed.sentAt()).isEqualTo(THEN);
        assertThat(filed.problem()).isNull();
        assertThat(filed.receipt().sequence()).isEqualTo(17);
        assertThat(filed.receipt().showsDrift()).isTrue();
        assertThat(file.loads()).singleElement().matches(load -> load.by().equals("app") && load.changed());
        assertThat(file.rendered().origins())
                .extracting(origin -> origin.getClass().getSimpleName() + " " + origin.path())
                .containsExactly(
                        "Lease database/creds/app",
                        "Lease aws/creds/app",
                        "Kv2 secret/data/my app",
                        "Kv1 kv/app",
                        "StaticRole database/static-creds/app",
                        "Certificate pki/issue/app",
                        "Certificate pki/issue/web");
    }

    @Test
    void eventsArePublishedWithEveryFieldThatTheyHad() {
        List<JsonNode> published = eventStore.history(THEN, THEN).stream()
                .map(event -> tree(EventDetail.of(event, "leasewatch", null)))
                .toList();

        assertThat(sample("events.json"))
                .isNotEmpty()
                .allSatisfy(event -> assertThat(published).anyMatch(now -> holds(now, event)));
    }

    @Test
    void anAuditIsReadAndWrittenWithEveryFieldThatItHad() throws JsonProcessingException {
        JsonNode audit = sample("audit.json");

        JsonNode now = tree(Json.MAPPER.treeToValue(audit, Report.class));

        assertThat(holds(now, audit)).as(now.toString()).isTrue();
    }

    @Test
    void anItemOfANewerFormatIsRefusedWithTheFix() {
        JsonNode newer = sample("items.json");
        newer.forEach(item -> ((ObjectNode) item).put("v", 3));
        var future = new Table(new SampleTable(newer), "table");

        assertThat(new DynamoStore(future).services())
                .isNotEmpty()
                .allSatisfy(stored -> assertThat(stored.problem()).contains("format 3", "upgrade"));
        assertThat(new DynamoReceipts(future, Clock.systemUTC())
                        .receiptStatuses(List.of(SENDER))
                        .get(SENDER))
                .isInstanceOf(ReceiptStatus.Unread.class);
        assertThat(new DynamoStore(future).controls()).extracting(Control::kind).containsExactly(Control.Kind.PAUSE);
        assertThat(future.takeDamaged()).isNotEmpty().allMatch(why -> why.contains("format 3"));
    }

    /** Whether all of the old value is in the new one, which may have more fields. The bookmark says what {@code nextCluster} did. */
    static boolean holds(JsonNode now, JsonNode old) {
        if (old.isObject()) {
            return old.propertyStream()
                    .filter(field -> !field.getKey().equals("nextCluster"))
                    .allMatch(field -> holds(now.path(field.getKey()), field.getValue()));
        }
        if (old.isArray()) {
            return now.size() == old.size()
                    && old.valueStream().allMatch(each -> now.valueStream().anyMatch(other -> holds(other, each)));
        }
        return now.equals(old);
    }

    private static JsonNode tree(Object value) {
        return Json.tree(Json.write(value)).orElseThrow();
    }

    static JsonNode sample(String name) {
        return SampleTable.sample("format-1/" + name);
    }
}
