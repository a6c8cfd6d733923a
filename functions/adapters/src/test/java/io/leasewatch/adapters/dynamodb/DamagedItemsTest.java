package io.leasewatch.adapters.dynamodb;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.sweep.Metrics;
import io.leasewatch.core.sweep.SweepResult;
import io.leasewatch.core.text.Json;
import io.leasewatch.core.world.Act;
import io.leasewatch.core.world.Secret;
import io.leasewatch.core.world.World;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One damaged item is named, counts as a fault, and hides or holds nothing else. */
class DamagedItemsTest {
    private static final List<String> DAMAGE = List.of(
            "{}", "{\"kind\":\"RES", "[]", "null", "7", "{\"trials\":{\"a\":{\"failure\":{}}},\"restarts\":[]}");

    private final World world = new World();

    static Stream<Arguments> damagedItems() {
        return Stream.of(
                        "service prod/idle",
                        "notes prod/idle",
                        "sighting kv/legacy",
                        "control reset#prod/api",
                        "control expedite#*",
                        "control reset-vault#*",
                        "control pause#prod/idle",
                        "control drain#*",
                        "replace secret/config",
                        "memory -",
                        "bookmark -",
                        "watch secret/config",
                        "lease-watch prod/api")
                .flatMap(key -> DAMAGE.stream().map(doc -> Arguments.of(key, doc)));
    }

    private static SampleTable tableWith(String key, String doc) {
        ArrayNode items = Json.MAPPER.createArrayNode();
        String[] parts = key.split(" ", 2);
        items.addObject().put("pk", parts[0]).put("sk", parts[1]).put("v", 1).put("doc", doc);
        return new SampleTable(items);
    }

    /** The service api is stale, idle is fresh, and only one may restart at a time. */
    private SweepResult sweepOver(SampleTable dynamo) {
        world.watchdog.settings = new Settings(List.of(), true, 1, Set.of(), List.of(), null);
        world.watchdog.store = new DynamoStore(dynamo.table());
        world.service("api")
                .reads(Secret.kv("config"), Secret.DB, Secret.kv1("legacy"))
                .start();
        world.service("idle").reads(Secret.kv("other")).start();
        world.time.pass(ofMinutes(2));
        world.vault.write(Secret.kv("config"));
        world.time.pass(ofSeconds(15));
        return world.watchdog.sweep().orElseThrow();
    }

    @ParameterizedTest
    @MethodSource("damagedItems")
    void theSweepNamesItAndGoesOn(String key, String doc) {
        SweepResult swept = sweepOver(tableWith(key, doc));

        assertThat(Metrics.faults(swept)).isNotEmpty().allMatch(fault -> fault.contains(key));
        assertThat(world.ecs.acts).extracting(Act::toString).containsExactly("REDEPLOY api");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "service prod/api",
                "notes prod/api",
                "control pause#*",
                "control pause#api",
                "control pause#prod/api"
            })
    void oneThatCouldBeAClaimOrAPauseOfTheServiceHoldsItAndIsNotWrittenOver(String key) {
        SampleTable dynamo = tableWith(key, "{}");
        JsonNode damaged = dynamo.items().get(0);

        SweepResult swept = sweepOver(dynamo);

        assertThat(Metrics.faults(swept)).singleElement().asString().contains(key, "is damaged");
        assertThat(world.ecs.acts).isEmpty();
        assertThat(dynamo.items()).contains(damaged);
    }

    @Test
    void aDamagedPauseCanBeResumed() {
        SampleTable dynamo = tableWith("control pause#prod/api", "{}");
        var controls = new DynamoControls(dynamo.table());

        controls.all().forEach(controls::remove);

        assertThat(dynamo.items()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"{}", "{\"type\":\"FIND", "{\"type\":\"NEW\"}"})
    void aDamagedEventOrDayHidesNoOther(String doc) {
        Instant then = Instant.parse("2026-01-01T00:00:00Z");
        var items = (ArrayNode) Format1Test.sample("items.json");
        items.addAll((ArrayNode) SampleTable.sample("day-1/items.json"));
        var whole = new DynamoEventStore(new SampleTable(items).table(), ofDays(400));
        for (String pk : List.of("history#2026-01", "outbox", "day")) {
            items.insertObject(0)
                    .put("pk", pk)
                    .put("sk", "2026-01-01")
                    .put("expiresAt", Integer.MAX_VALUE)
                    .put("doc", doc);
        }
        Table table = new SampleTable(items).table();
        var events = new DynamoEventStore(table, ofDays(400));

        assertThat(events.history(then, then)).isNotEmpty().isEqualTo(whole.history(then, then));
        assertThat(events.deferred()).isNotEmpty().isEqualTo(whole.deferred());
        assertThat(events.days(LocalDate.EPOCH)).isNotEmpty().isEqualTo(whole.days(LocalDate.EPOCH));
        assertThat(table.takeDamaged()).hasSize(3).allMatch(why -> why.contains("2026-01-01\" is damaged"));
    }
}
