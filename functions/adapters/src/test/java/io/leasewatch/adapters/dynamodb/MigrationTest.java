package io.leasewatch.adapters.dynamodb;

import static io.leasewatch.adapters.dynamodb.SampleTable.sample;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.core.Unavailable;
import io.leasewatch.core.finding.FindingKey;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.Store.Stored;
import io.leasewatch.core.state.Trial;
import io.leasewatch.core.text.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A service's {@code service} and {@code notes} items of format 1 become one item of format 2. */
class MigrationTest {
    private static final Instant THEN = Instant.parse("2026-01-01T00:00:00Z");

    private SampleTable dynamo;
    private DynamoStore store;

    static Stream<String> oldSamples() {
        return Stream.of("format-1", "notes-1", "alerts-1", "replace-1", "upgrade-1");
    }

    private List<Stored> open(String folder) {
        return open(sample(folder + "/items.json"));
    }

    private List<Stored> open(JsonNode items) {
        dynamo = new SampleTable(items);
        store = new DynamoStore(dynamo.table());
        assertThat(store.services()).isNotEmpty().allMatch(stored -> stored.problem() == null);
        return store.services();
    }

    private List<JsonNode> items(String pk) {
        return dynamo.items().stream()
                .filter(item -> item.path("pk").asText().equals(pk))
                .toList();
    }

    private static List<ServiceState> states(List<Stored> all) {
        return all.stream().map(Stored::state).toList();
    }

    @ParameterizedTest
    @MethodSource("oldSamples")
    void everyValueOfTheOldItemsIsInTheNewOne(String folder) {
        List<Stored> before = open(folder);
        List<JsonNode> old = Stream.concat(items("service").stream(), items("notes").stream())
                .toList();

        before.forEach(stored -> assertThat(store.save(stored, stored.state())).isPresent());

        assertThat(states(store.services())).isEqualTo(states(before));
        assertThat(items("notes")).isEmpty();
        assertThat(items("service"))
                .hasSameSizeAs(before)
                .allMatch(item -> item.path("v").asInt() == 2);
        for (JsonNode item : old) {
            JsonNode migrated = items("service").stream()
                    .filter(each -> each.path("sk").equals(item.path("sk")))
                    .findFirst()
                    .orElseThrow();
            var document =
                    (ObjectNode) StoredJson.tree(item.path("doc").toString()).orElseThrow();
            if (!migrated.path("doc").has("held")) {
                // A place in a queue means nothing without a hold.
                document.remove("place");
            }
            assertThat(values(migrated.path("doc")).toList())
                    .containsAll(values(document).toList());
        }
    }

    /** Every text and number in it. */
    private static Stream<String> values(JsonNode node) {
        return node.isContainerNode()
                ? node.valueStream().flatMap(MigrationTest::values)
                : Stream.of(node).filter(value -> !value.isBoolean()).map(JsonNode::asText);
    }

    @ParameterizedTest
    @MethodSource("oldSamples")
    void notesThatCouldNotBeDeletedAreIgnoredAndGoWithTheNextWrite(String folder) {
        List<Stored> before = open(folder);
        dynamo.failing = "delete notes"::equals;

        List<ServiceState> changed = before.stream()
                .map(stored -> store.save(
                                stored, stored.state().withUnsent(List.of()).withResetAt(THEN))
                        .orElseThrow()
                        .state())
                .toList();

        assertThat(states(store.services())).isEqualTo(changed);
        dynamo.failing = write -> false;
        store.services()
                .forEach(
                        stored -> assertThat(store.save(stored, stored.state())).isPresent());
        assertThat(items("notes")).isEmpty();
        assertThat(states(store.services())).isEqualTo(changed);
    }

    @ParameterizedTest
    @MethodSource("oldSamples")
    void aWriteThatFailsLeavesBothOldItems(String folder) {
        List<Stored> before = open(folder);
        dynamo.failing = "put service"::equals;

        before.forEach(stored ->
                assertThatThrownBy(() -> store.save(stored, stored.state())).isInstanceOf(Unavailable.class));

        assertThat(store.services()).isEqualTo(before);
    }

    @ParameterizedTest
    @MethodSource("oldSamples")
    void aForgottenServiceDoesNotComeBackFromItsNotes(String folder) {
        List<Stored> before = open(folder);
        dynamo.failing = "delete notes"::equals;

        before.forEach(
                stored -> store.save(stored, ServiceState.empty(stored.state().id())));

        assertThat(states(store.services())).allMatch(state -> state.equals(ServiceState.empty(state.id())));
        dynamo.failing = write -> false;
        store.services().forEach(stored -> store.save(stored, stored.state()));
        assertThat(store.services()).isEmpty();
    }

    @Test
    void aClaimAndItsTrialAreStoredByOneCall() {
        ServiceState state = open("notes-1").get(0).state();
        var empty = new SampleTable(Json.MAPPER.createArrayNode());

        new DynamoStore(empty.table()).save(Stored.nothing(state.id()), state);

        assertThat(empty.written).hasSize(1);
        assertThat(empty.deleted).isEmpty();
    }

    @Test
    void aWriteOverAnotherSweepsMigrationIsRefused() {
        for (Stored stored : open("notes-1")) {
            assertThat(store.save(stored, stored.state())).isPresent();
            assertThat(store.save(stored, stored.state().withResetAt(THEN))).isEmpty();
        }
    }

    @Test
    void eachPartOfTheOldItemsKeepsItsMeaning() {
        ServiceState api = open("format-1").get(0).state();
        assertThat(api.failures().attempts()).isEqualTo(Map.of(new FindingKey("db", Reason.RENDER_DRIFT), 1));
        assertThat(api.failures().unsettled()).isTrue();
        assertThat(api.failures().reloads().values()).singleElement().matches(reload -> reload.failed());
        assertThat(api.restarts().rollout()).isEqualTo(Duration.ofSeconds(210));
        assertThat(api.restarts().groups()).containsExactly("brokers");
        assertThat(api.trustedReloads()).containsExactly("f");
        assertThat(api.leaseTtls()).isEqualTo(Map.of("database/creds/app", 3600L));
        assertThat(api.trials().get("secret/app").proven()).isTrue();

        List<ServiceState> noted = states(open("notes-1"));
        assertThat(noted.get(0).trials().get("secret/app").soakingSince()).isEqualTo(THEN.plusSeconds(60));
        assertThat(noted.get(0).watched().losses()).containsExactly(THEN.plusSeconds(30));
        assertThat(noted.get(0).restarts().rounds()).containsExactly(THEN);
        assertThat(noted.get(0).risk().notIssued()).isTrue();
        assertThat(noted.get(1).trials().values()).singleElement().matches(Trial::detached);

        ServiceState paged = open("alerts-1").get(0).state();
        assertThat(paged.alert().subject().owner()).isEqualTo("payments");
        assertThat(paged.unsent()).extracting(Event::type).containsExactly(Event.Type.AT_RISK);
    }

    @Test
    void aTrialWhoseNoteWasLostDatesFromItsClaim() {
        ArrayNode items = Json.MAPPER.createArrayNode();
        sample("upgrade-1/items.json")
                .valueStream()
                .filter(item -> item.path("pk").asText().equals("service")
                        && item.path("sk").asText().equals("prod/leaked"))
                .forEach(items::add);

        ServiceState state = open(items).get(0).state();

        assertThat(state.trials().values())
                .singleElement()
                .matches(trial -> !trial.proven()
                        && trial.taking().at().equals(state.claim().at()));
    }
}
