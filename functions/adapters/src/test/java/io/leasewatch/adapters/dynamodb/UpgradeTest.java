package io.leasewatch.adapters.dynamodb;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.state.Control;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.text.Json;
import io.leasewatch.core.text.Words;
import io.leasewatch.core.world.Act;
import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.World;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The sweeps of 0.1.0's jar wrote {@code upgrade-1} for a {@link BusyFleet}. This build carries on from there. */
class UpgradeTest {
    private final BusyFleet fleet = new BusyFleet();
    private final World world = fleet.world;
    private final SampleTable dynamo = new SampleTable(SampleTable.sample("upgrade-1/items.json"));
    private final DynamoStore store = new DynamoStore(dynamo.table());

    @ParameterizedTest
    @ValueSource(strings = {"nothing", "delete notes"})
    void aSoakAHaltAPageAPauseAndAReplacementCarryOnWithNothingLostOrRepeated(String failing) {
        Map<Integer, EcsService> redeployed = Map.of(0, fleet.harmed, 4, fleet.soaking, 6, fleet.leaked);
        fleet.play(
                new SampleTable(Json.MAPPER.createArrayNode()).table(),
                minute -> Optional.ofNullable(redeployed.get(minute)).ifPresent(EcsService::deploy));
        var events = new DynamoEventStore(dynamo.table(), ofDays(400));
        List<Event> deferred = events.deferred();
        deferred.forEach(world.table::defer);
        List<Event> alreadySent = events.history(world.time.now().minus(ofDays(1)), world.time.now()).stream()
                .filter(event -> !deferred.contains(event) && !event.service().equals(fleet.unannounced.spec.id))
                .toList();
        world.watchdog.store = store;
        dynamo.failing = failing::equals;
        world.time.pass(ofSeconds(15));

        watch(1);
        assertThat(acts()).as("the soak ends on time").containsExactly("REDEPLOY waiting");

        watch(15);
        assertThat(acts()).containsExactly("REDEPLOY waiting", "REDEPLOY queued");
        assertThat(pages()).containsExactly("at-risk unannounced");

        store.controls().forEach(new DynamoControls(dynamo.table())::remove);
        assertThat(store.controls()).extracting(Control::kind).isEmpty();
        world.vault.write(BusyFleet.BAD);
        watch(15);

        assertThat(world.ecs.all()).allMatch(EcsService::current);
        assertThat(acts()).hasSize(6).doesNotHaveDuplicates();
        assertThat(pages())
                .containsExactlyInAnyOrder(
                        "at-risk unannounced",
                        "at-risk-ended unannounced",
                        "at-risk-ended paged",
                        "at-risk-ended harmed",
                        "at-risk-ended spared");
        assertThat(world.watchdog.published)
                .containsAll(deferred)
                .doesNotHaveDuplicates()
                .doesNotContainAnyElementsOf(alreadySent)
                .filteredOn(event -> event.type() == Event.Type.FINDING_OPENED && !deferred.contains(event))
                .as("only the new version opens a finding")
                .allMatch(event -> event.subject().secret().equals("bad"));
    }

    private void watch(int minutes) {
        for (int i = 0; i < minutes; i++) {
            assertThat(world.watchdog.sweep().orElseThrow().errors()).isEmpty();
            world.time.pass(ofMinutes(1));
        }
    }

    private List<String> acts() {
        return world.ecs.acts.stream().map(Act::toString).toList();
    }

    private List<String> pages() {
        return world.watchdog.published.stream()
                .filter(event -> event.type() == Event.Type.AT_RISK || event.type() == Event.Type.AT_RISK_ENDED)
                .map(event -> Words.of(event.type()) + " " + event.service().name())
                .toList();
    }
}
