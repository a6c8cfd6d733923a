package io.leasewatch.core.leak;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.audit.HolderSearch;
import io.leasewatch.core.compare.SecretPath;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.fleet.Fleet;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.state.ReplaceRequest;
import io.leasewatch.core.world.Act;
import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.InAWorld;
import io.leasewatch.core.world.Secret;
import io.leasewatch.core.world.Spec;
import java.lang.reflect.Proxy;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A request to replace, through the real sweep. */
class ReplaceTest extends InAWorld {
    private Instant replace(String path, boolean urgent) {
        Instant at = now();
        request(path, at, urgent);
        pass(ofSeconds(11));
        return at;
    }

    private void request(String path, Instant at, boolean urgent) {
        world.table.replaceRequests.add(
                new ReplaceRequest(path, at, at.plus(ReplaceRequest.LIFE), urgent, "ada", "INC-1", null));
    }

    private HoldersReport holders(String path, Instant before) {
        return new HolderSearch(world.check(), world.ecs, world.vault, List::of)
                .run(
                        new Holders.Query(SecretPath.parse(path), before),
                        world.watchdog.settings,
                        false,
                        now().plusSeconds(60));
    }

    private List<EcsService> actedOn() {
        return world.ecs.acts.stream().map(Act::service).toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"change-mode=restart", "change-mode=signal", "restart=stop"})
    void replacesEachHolderOnceAndNoOtherTask(String label) {
        EcsService api = start(service("api").reads(DB, CONFIG).labelled(label));
        EcsService other = start(service("other").reads(CONFIG));

        Instant at = replace("database/roles/app", false);
        assertThat(holders(DB.path(), at).proof()).isOne();
        watch(ofHours(2));

        assertThat(api.history).hasSize(4);
        assertThat(api.tasks()).allMatch(task -> task.createdAt.isAfter(at));
        assertThat(other.history).hasSize(2);
        assertThat(holders(DB.path(), at).proof()).isZero();
        assertThat(events(Event.Type.FINDING_OPENED)).singleElement().satisfies(event -> {
            assertThat(event.subject().reason()).isEqualTo(Reason.REPLACE_REQUESTED);
            assertThat(event.detail()).contains("ada", "INC-1");
        });
        assertThat(events(Event.Type.FINDING_CLOSED))
                .extracting(event -> event.subject().outcome())
                .containsExactly(Event.Closure.FIXED);
        assertThat(events(Event.Type.ACTION_FAILED)).isEmpty();
    }

    @Test
    void aValueThatNobodyChangedIsStillReplacedOnlyOnce() {
        EcsService hooked = start(service("hooked").reads(CONFIG));
        EcsService labelled = start(service("labelled").reads(CONFIG).with(spec -> spec.receipts = false));
        EcsService injected = start(service("injected").reads(Secret.injected("key")));

        replace("secret", false);
        watch(ofHours(1));

        assertThat(actedOn()).containsExactlyInAnyOrder(hooked, labelled, injected);
    }

    @Test
    void aRequestFromAClockThatIsAheadWaitsForItsTime() {
        EcsService api = start(service("api").reads(DB));

        request(DB.path(), now().plus(ofMinutes(10)), true);
        watch(ofMinutes(30));

        assertThat(actedOn()).containsExactly(api);
    }

    @Test
    void goesOutInWaves() {
        EcsService first = start(service("a").reads(DB));
        EcsService second = start(service("b").reads(DB));

        replace(DB.path(), false);
        sweep();

        assertThat(actedOn()).containsExactly(first);
        assertThat(heldBy(second)).isEqualTo("canary");
    }

    @Test
    void anUrgentRequestExpeditesItsHoldersAlone() {
        budget(1);
        EcsService first = start(service("a").reads(DB));
        EcsService second = start(service("b").reads(DB));
        EcsService other = start(service("other").reads(CONFIG));

        world.vault.write(CONFIG);
        replace(DB.path(), true);
        sweep();

        assertThat(actedOn()).containsExactlyInAnyOrder(first, second);
        assertThat(heldBy(other)).isEqualTo("budget");
    }

    @Test
    void evenAnUrgentRequestWaitsUntilANewTaskCouldStart() {
        EcsService api = start(service("api").reads(DB));

        world.vault.seal();
        replace(DB.path(), true);
        watch(ofMinutes(3));

        assertThat(acts()).isEmpty();
        assertThat(heldBy(api)).isEqualTo("source-unavailable");
    }

    @Test
    void aCancelledRequestIsNotCalledFixed() {
        EcsService api = start(service("api").reads(DB));
        world.order(Control.Kind.PAUSE, api, ofMinutes(3));
        replace(DB.path(), true);
        watch(ofMinutes(2));

        world.table.replaceRequests.clear();
        watch(ofMinutes(5));

        assertThat(acts()).isEmpty();
        assertThat(events(Event.Type.FINDING_CLOSED))
                .extracting(event -> event.subject().outcome())
                .containsExactly(Event.Closure.UNWATCHED);
    }

    @Test
    void theProofFailsWhileAnOldTaskIsDraining() {
        EcsService api = start(service("api").reads(DB).with(spec -> spec.draining = ofMinutes(10)));

        Instant at = replace(DB.path(), false);
        watch(ofMinutes(5));

        assertThat(api.tasks()).allMatch(task -> task.createdAt.isAfter(at));
        assertThat(holders(DB.path(), at).holders())
                .extracting(HoldersReport.Holder::status)
                .containsExactly("draining", "draining");
        watch(ofMinutes(10));
        assertThat(holders(DB.path(), at).proof()).isZero();
    }

    @Test
    void aLeaseBecomesSafeWhenItsTaskHasStoppedAlsoIfEcsHasForgottenTheTask() {
        start(service("api").tasks(1).reads(DB));
        Instant at = replace(DB.path(), false);
        Issued held = holders(DB.path(), at).issued().get(0);
        assertThat(held.stopped()).isFalse();
        watch(ofMinutes(10));
        assertThat(holders(DB.path(), at).issued()).contains(held.afterItsTaskStopped());

        var forgotten = new Issued("prod", "task/forgotten", false, DB.path(), "one", null, null, at);
        var unlisted = new Issued("prod", "task/unlisted", false, DB.path(), "two", null, null, at);
        var elsewhere = new Issued("staging", "task/elsewhere", false, DB.path(), "three", null, null, at);
        Task running = new Task(
                "task/unlisted",
                null,
                "",
                Task.Status.RUNNING,
                Task.Health.HEALTHY,
                at,
                at,
                null,
                null,
                false,
                List.of(),
                Task.Addresses.NONE,
                null,
                Map.of());
        var ecs = (Fleet) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Fleet.class},
                (proxy, method, arguments) -> List.of(running));
        HoldersReport report = new HolderSearch(
                        world.check(), ecs, world.vault, () -> List.of(forgotten, unlisted, elsewhere))
                .run(
                        new Holders.Query(SecretPath.parse(DB.path()), at),
                        world.watchdog.settings,
                        false,
                        now().plusSeconds(60));

        assertThat(report.issued())
                .contains(forgotten.afterItsTaskStopped(), unlisted)
                .noneMatch(each -> each.cluster().equals("staging"));
    }

    @Test
    void theProofPassesOnceAServiceThatIgnoresTheSecretHasBeenRestartedByHand() {
        EcsService api = start(service("api").reads(CONFIG, DB).labelled("secret.config.ignore=true"));
        Instant at = replace(CONFIG.path(), false);
        write(CONFIG);
        pass(ofSeconds(11));
        assertThat(holders(CONFIG.path(), at).proof()).isOne();

        api.deploy();
        pass(ofMinutes(5));

        assertThat(holders(CONFIG.path(), at).possible()).isEmpty();
        assertThat(holders(CONFIG.path(), at).proof()).isZero();
    }

    @Test
    void aValueThatSweepsSawChangeIsNotCalledCurrent() {
        Secret legacy = Secret.kv1("legacy");
        world.order(Control.Kind.PAUSE, null, null);
        start(service("first").reads(legacy));
        sweep();
        pass(ofMinutes(1));
        start(service("second").reads(legacy));
        assertThat(holders(legacy.path(), null).holders())
                .flatMap(HoldersReport.Holder::holds)
                .anyMatch(HoldersReport.Held::current);

        write(legacy);
        sweep();

        assertThat(holders(legacy.path(), null).holders())
                .hasSize(4)
                .flatMap(HoldersReport.Holder::holds)
                .noneMatch(HoldersReport.Held::current);
    }

    @Test
    void theOwnerTagThatIsGivenWinsOverTheStacks() {
        start(service("api").reads(DB)).tags.put("squad", "payments");
        sweep();

        HoldersReport report = new HolderSearch(world.check(), world.ecs, world.vault, List::of)
                .run(
                        new Holders.Query(SecretPath.parse(DB.path()), null),
                        world.watchdog.settings.withOwnerTag("squad"),
                        true,
                        now().plusSeconds(60));

        assertThat(report.holders()).extracting(HoldersReport.Holder::owner).containsOnly("payments");
    }

    @Test
    void aReloadThatNobodyConfirmedProvesNothingAndItsTaskIsReplaced() {
        EcsService api = start(signalled(1).reads(CONFIG).with(spec -> {
            spec.receipts = false;
            spec.reaction = Spec.Reaction.IGNORES;
        }));
        write(CONFIG);
        Instant at = now().minusSeconds(11);
        watch(ofMinutes(10));
        assertThat(holders(CONFIG.path(), at).proof()).isOne();

        request(CONFIG.path(), at, false);
        watch(ofMinutes(10));

        assertThat(api.current()).isTrue();
        assertThat(holders(CONFIG.path(), at).proof()).isZero();
    }

    @Test
    void aTaskThatStartedBeforeTheNewValueStaysInDoubtAfterSuchAReload() {
        Instant at = now();
        pass(ofMinutes(1));
        start(signalled(1).reads(CONFIG).with(spec -> {
            spec.receipts = false;
            spec.reaction = Spec.Reaction.IGNORES;
        }));
        write(CONFIG);
        watch(ofMinutes(10));

        assertThat(holders(CONFIG.path(), at).proof()).isEqualTo(3);
    }

    @Test
    void aTaskWhoseReceiptIsStillToComeMayHoldTheOldVersion() {
        start(service("gone").tasks(0).reads(CONFIG));
        Instant at = now();
        write(CONFIG);
        world.watchdog.receiptDelays = List::of;
        start(service("api").reads(CONFIG).with(spec -> spec.staleAtBirth = true));

        assertThat(holders(CONFIG.path(), at).proof()).isEqualTo(3);
    }

    @Test
    void aSealedVaultWhoseClockIsAheadMakesNoOldVersionLookNew() {
        world.vault.clockAhead = ofHours(2);
        start(service("gone").tasks(0).reads(CONFIG));
        write(CONFIG);
        Instant at = now();
        pass(ofMinutes(1));
        start(service("api").reads(CONFIG));
        world.vault.seal();

        assertThat(holders(CONFIG.path(), at).proof()).isEqualTo(3);
    }
}
