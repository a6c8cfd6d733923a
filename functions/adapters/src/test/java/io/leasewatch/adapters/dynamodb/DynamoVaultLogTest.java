package io.leasewatch.adapters.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.call.Workers;
import io.leasewatch.core.text.Json;
import io.leasewatch.core.vaultlog.KvHistory;
import io.leasewatch.core.vaultlog.LogActivity;
import io.leasewatch.core.vaultlog.LogReducer;
import io.leasewatch.core.vaultlog.Session;
import io.leasewatch.core.vaultlog.TaskKey;
import io.leasewatch.core.vaultlog.VaultLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.BatchGetItemRequest;
import software.amazon.awssdk.services.dynamodb.model.BatchGetItemResponse;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;
import software.amazon.awssdk.services.dynamodb.model.PutItemRequest;
import software.amazon.awssdk.services.dynamodb.model.PutItemResponse;

class DynamoVaultLogTest {
    private static final Clock CLOCK = Clock.fixed(Instant.parse("2026-12-26T00:00:00Z"), ZoneOffset.UTC);
    private static final TaskKey REFETCHED = new TaskKey("123456789012", "b".repeat(32));

    private final Revisions dynamo = new Revisions();
    private final DynamoVaultLog stored = over(dynamo);
    private final List<String> lines;
    private final VaultLog.Excerpt whole;

    DynamoVaultLogTest() throws IOException {
        lines = Files.readAllLines(Path.of(
                System.getProperty("leasewatch.root"), "functions/core/src/test/resources/vault-log/audit.jsonl"));
        whole = batch(lines);
    }

    private static DynamoVaultLog over(DynamoDbClient client) {
        return DynamoVaultLog.own(new Table(client, "table"), "/vault/audit", Workers.SERIAL, CLOCK);
    }

    private static VaultLog.Excerpt batch(List<String> some) {
        var reducer = new LogReducer("");
        some.forEach(reducer::add);
        return reducer.whole();
    }

    private void add(VaultLog.Excerpt batch) {
        stored.add("first", batch, LogActivity.NONE);
    }

    private static VaultLog.Excerpt nothingFrom(Instant time) {
        return new VaultLog.Excerpt(time, time, false, Map.of(), Map.of(), Set.of());
    }

    private Instant vouchedFrom() {
        return stored.about(List.of(REFETCHED), List.of())
                .tasks()
                .get(REFETCHED)
                .sessions()
                .get(0)
                .logBegins();
    }

    private void assertHasTheWholeLog(DynamoVaultLog log) {
        assertThat(log.about(whole.tasks().keySet(), List.of()))
                .isEqualTo(new VaultLog.Excerpt(whole.begins(), null, true, whole.tasks(), whole.secrets(), Set.of()));
    }

    @Test
    void entriesThatComeOneByOneInAnyOrderGiveTheWholeLogAndRepeatsWriteNothing() {
        List<String> shuffled = new ArrayList<>(lines);
        Collections.shuffle(shuffled, new Random(1));
        shuffled.forEach(line -> add(batch(List.of(line))));
        int writes = dynamo.writes;
        add(whole);

        assertHasTheWholeLog(stored);
        assertThat(dynamo.writes).isEqualTo(writes);
    }

    @Test
    void losesNothingWhenAnotherFunctionWritesBetweenItsReadAndItsWrite() {
        dynamo.beforeTaskWrite = () -> add(batch(lines.subList(0, lines.size() - 4)));

        add(batch(lines.subList(lines.size() - 4, lines.size())));

        assertHasTheWholeLog(stored);
    }

    @Test
    void aDamagedItemIsNeverStartedAgainAndHidesNoOtherTask() {
        add(whole);
        dynamo.items.forEach((key, item) -> {
            if (key.pk().endsWith(REFETCHED.taskId())) {
                item.put("doc", AttributeValue.fromS("{"));
            }
        });
        add(whole);

        VaultLog.Excerpt read = stored.about(whole.tasks().keySet(), List.of());

        assertThat(read.unreadable()).containsExactly(REFETCHED);
        assertThat(read.tasks()).hasSize(whole.tasks().size() - 1);
    }

    @Test
    void aWarmFunctionMakesNoCallForEntriesThatItHasStored() {
        add(whole);
        dynamo.reads = 0;

        add(whole);

        assertThat(dynamo.reads).isZero();
    }

    @Test
    void aNewSubscriptionBeginsAnewAndALateBatchOfTheOldOneDoesNotUndoThat() {
        add(whole);

        stored.add("second", nothingFrom(CLOCK.instant()), LogActivity.NONE);
        over(dynamo).add("first", whole, LogActivity.NONE);

        assertThat(stored.about(List.of(), List.of()).begins()).isEqualTo(CLOCK.instant());
    }

    @Test
    void aBackfillDoesNotVouchForTheGapBeforeALaterSubscription() {
        stored.backfill(whole.begins(), whole.tasks(), whole.secrets());
        add(nothingFrom(whole.ends()));
        assertThat(vouchedFrom()).isEqualTo(whole.begins());

        stored.add("second", nothingFrom(CLOCK.instant()), LogActivity.NONE);
        assertThat(vouchedFrom()).isEqualTo(CLOCK.instant());

        stored.backfill(whole.begins(), whole.tasks(), whole.secrets());
        assertThat(vouchedFrom()).isEqualTo(whole.begins());
    }

    @Test
    void aBeginningThatNamesNoSubscriptionIsKept() {
        var table = new SampleTable(Format1Test.sample("vault-log.json"));

        over(table).add("first", nothingFrom(CLOCK.instant()), LogActivity.NONE);

        assertThat(table.written.get(0).path("doc").toString())
                .contains(whole.begins().toString(), "first");
    }

    @Test
    void theNewestEntrysTimeIsWrittenNowAndThenAndAChangeAtOnce() {
        Instant start = CLOCK.instant();
        for (int second = 0; second < 60; second++) {
            stored.add("first", nothingFrom(start), new LogActivity(start.plusSeconds(second), null, Map.of()));
        }
        assertThat(dynamo.writes).isLessThan(10);
        assertThat(stored.activity().mayHaveRevoked(start, start.plusSeconds(75)))
                .isFalse();

        stored.add("first", nothingFrom(start), new LogActivity(start, start.plusSeconds(60), Map.of()));

        assertThat(stored.activity().mayHaveRevoked(start, start.plusSeconds(75)))
                .isTrue();
    }

    @Test
    void readsTheSampleOfASharedTableWhole() throws IOException {
        var table = new SampleTable(Json.MAPPER.readTree(getClass().getResourceAsStream("/shared-log-1/items.json")));
        DynamoVaultLog shared = DynamoVaultLog.shared(new Table(table, "table"), Workers.SERIAL, CLOCK);

        VaultLog.Excerpt read = shared.about(List.of(REFETCHED), List.of());

        assertThat(read.begins()).isEqualTo(Instant.parse("2026-12-25T17:00:00Z"));
        assertThat(read.tasks()).containsOnlyKeys(REFETCHED);
        assertThat(shared.activity())
                .isEqualTo(new LogActivity(
                        CLOCK.instant(),
                        CLOCK.instant().minusSeconds(60),
                        Map.of("5f3a9c01", CLOCK.instant().minusSeconds(10))));
    }

    /** The samples never change; every later build must read them whole. */
    @Test
    void readsTheSampleItemsWhole() {
        VaultLog.Excerpt read = over(new SampleTable(Format1Test.sample("vault-log.json")))
                .about(whole.tasks().keySet(), List.of());

        // Format 1 has no tokens and no missed secrets, and does not tell certificates apart by their names or serials.
        assertThat(read)
                .usingRecursiveComparison()
                .ignoringFieldsMatchingRegexes(".*\\.(tokens?|subject|numbers|serialDigest|missed)")
                .isEqualTo(new VaultLog.Excerpt(whole.begins(), null, true, whole.tasks(), whole.secrets(), Set.of()));
    }

    @Test
    void whatIsStoredOfTasksAndSecretsExpires() {
        var table = new SampleTable(Json.MAPPER.createArrayNode());
        over(table).backfill(whole.begins(), whole.tasks(), whole.secrets());

        assertThat(table.written).isNotEmpty().allSatisfy(item -> {
            assertThat(item.path("expiresAt").asLong())
                    .isEqualTo(CLOCK.instant().plus(Duration.ofDays(400)).getEpochSecond());
            assertThat(item.toString()).doesNotContain("hmac");
        });
    }

    /** A table that refuses a write whose expected revision is not the stored one. */
    private static final class Revisions implements DynamoDbClient {
        final Map<Item, Map<String, AttributeValue>> items = new HashMap<>();
        Runnable beforeTaskWrite = () -> {};
        int writes;
        int reads;

        @Override
        public BatchGetItemResponse batchGetItem(BatchGetItemRequest request) {
            reads++;
            var found = request.requestItems().get("table").keys().stream()
                    .map(key -> items.get(new Item(key)))
                    .filter(Objects::nonNull)
                    .toList();
            return BatchGetItemResponse.builder()
                    .responses(Map.of("table", found))
                    .build();
        }

        @Override
        public PutItemResponse putItem(PutItemRequest request) {
            var item = new Item(request.item());
            if (item.pk().contains("#task#")) {
                Runnable once = beforeTaskWrite;
                beforeTaskWrite = () -> {};
                once.run();
            }
            Item key = Item.key(item.pk(), item.sk());
            if (items.containsKey(key)
                    && !items.get(key)
                            .get("revision")
                            .equals(request.expressionAttributeValues().get(":revision"))) {
                throw ConditionalCheckFailedException.builder().build();
            }
            writes++;
            items.put(key, new HashMap<>(request.item()));
            return PutItemResponse.builder().build();
        }

        @Override
        public String serviceName() {
            return SERVICE_NAME;
        }

        @Override
        public void close() {}
    }

    @Test
    void readsTheSampleWithTokensWhole() {
        assertThat(over(new SampleTable(SampleTable.sample("vault-log-2/items.json")))
                        .about(whole.tasks().keySet(), List.of()))
                .usingRecursiveComparison()
                .ignoringFieldsMatchingRegexes(".*\\.(serialDigest|missed)")
                .isEqualTo(new VaultLog.Excerpt(whole.begins(), null, true, whole.tasks(), whole.secrets(), Set.of()));
    }

    @Test
    void readsTheSampleWithAMissedSecretAndARevocationWhole() {
        var key = new TaskKey(REFETCHED.account(), "e".repeat(32));

        VaultLog.Excerpt read = over(new SampleTable(SampleTable.sample("vault-log-3/items.json")))
                .about(List.of(key), List.of());

        Session session = read.tasks().get(key).sessions().get(0);
        assertThat(session.missed()).containsExactly(Map.entry("kv/app", Instant.parse("2026-12-25T17:27:13Z")));
        assertThat(read.secrets().get("kv/app").versions()).hasSize(1);
        assertThat(read.secrets().get("revoked#5").versions())
                .extracting(KvHistory.Seen::digest)
                .containsExactly(session.paths().get("pki/issue/web").latest().serialDigest());
    }
}
