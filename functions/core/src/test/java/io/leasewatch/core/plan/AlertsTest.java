package io.leasewatch.core.plan;

import static io.leasewatch.core.state.Control.Kind.PAUSE;
import static io.leasewatch.core.state.Event.Type.AT_RISK;
import static io.leasewatch.core.state.Event.Type.AT_RISK_ENDED;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.text.Words;
import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.EcsTask;
import io.leasewatch.core.world.Fault;
import io.leasewatch.core.world.InAWorld;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A service that needs a person gets one event when that starts, and one when it ends. */
class AlertsTest extends InAWorld {
    private EcsService pausedWithDeadLeases(String name, String... labels) {
        var service = start(service(name).reads(DB).labelled(labels));
        service.tags.put("team", name + "-team");
        world.order(PAUSE, service, ofHours(3));
        service.tasks().forEach(EcsTask::revoke);
        return service;
    }

    private List<String> alerts() {
        return world.watchdog.published.stream()
                .filter(event -> event.type() == AT_RISK || event.type() == AT_RISK_ENDED)
                .distinct()
                .map(event -> Words.of(event.type()) + " " + event.service().name()
                        + (event.subject().outcome() == null
                                ? ""
                                : " " + Words.of(event.subject().outcome())))
                .toList();
    }

    @Test
    void aHeldDeadLeaseIsAnnouncedOnceWithItsOwnerSecretDeadlineAndHold() {
        var api = pausedWithDeadLeases("api");
        watch(ofMinutes(2));
        int saves = world.table.saves;

        watch(ofMinutes(30));

        assertThat(world.table.saves).isEqualTo(saves);
        assertThat(events(AT_RISK)).singleElement().satisfies(event -> {
            assertThat(event.subject().owner()).isEqualTo("api-team");
            assertThat(event.subject().secret()).isEqualTo("db");
            assertThat(event.subject().sources()).singleElement().asString().startsWith("database/creds/");
            assertThat(event.subject().reason()).isEqualTo(Reason.LEASE_GONE);
            assertThat(event.subject().deadline()).isBeforeOrEqualTo(event.at());
            assertThat(event.subject().heldBy()).isEqualTo("paused");
            assertThat(event.subject().escalation().advice()).contains("leasewatch resume");
            assertThat(event.tasks()).containsExactlyInAnyOrder(api.task(0).arn, api.task(1).arn);
            assertThat(world.table.history).contains(event);
        });
    }

    @Test
    void oneParkedServiceDoesNotMaskTheNext() {
        pausedWithDeadLeases("api");
        watch(ofMinutes(2));
        pausedWithDeadLeases("web");
        watch(ofMinutes(2));

        assertThat(alerts()).containsExactly("at-risk api", "at-risk web");
    }

    @Test
    void aChangeThatIsRolledOutInTimePagesNobody() {
        var api = start(service("api").reads(CONFIG, DB));
        write(CONFIG);

        watch(ofHours(6));

        assertThat(api.current()).isTrue();
        assertThat(alerts()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"restart=redeploy", "restart=stop"})
    void itEndsOnceWhenTheTasksAreFreshAndGoesToTheOwnerWhoWasPaged(String label) {
        var api = pausedWithDeadLeases("api", label);
        watch(ofMinutes(2));
        api.tags.put("team", "another");
        world.table.controls.clear();

        sweep();
        assertThat(acts()).isNotEmpty();
        assertThat(alerts()).containsExactly("at-risk api");
        watch(ofMinutes(15));

        assertThat(alerts()).containsExactly("at-risk api", "at-risk-ended api fixed");
        assertThat(events(AT_RISK_ENDED).get(0).subject().owner()).isEqualTo("api-team");
        assertThat(state(api).alert()).isNull();
    }

    @Test
    void remediesThatFailDoNotEndItAndStartItAgain() {
        var api = pausedWithDeadLeases("api");
        api.ignoresRestarts = true;
        watch(ofMinutes(1));
        world.table.controls.clear();

        watch(ofHours(3));

        assertThat(acts()).hasSizeGreaterThan(1);
        assertThat(alerts()).containsExactly("at-risk api");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Fleet.taskPage",
                "Fleet.tasks",
                "Fleet.services",
                "Fleet.definition",
                "Fleet.roleId",
                "Fleet.clusters",
                "Receipts.receiptStatuses",
                "Reader.ask",
                "Reader.vaultIdentity"
            })
    void notBeingAbleToLookNeverEndsIt(String call) {
        pausedWithDeadLeases("api");
        watch(ofMinutes(1));

        fail(call, Fault.ERROR);
        watch(ofMinutes(5));
        mend();
        watch(ofMinutes(2));

        assertThat(alerts()).containsExactly("at-risk api");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Fleet.taskPage", "Fleet.services", "Reader.ask"})
    void aRiskThatFallsDueWhileNobodyCanLookIsAnnounced(String call) {
        var api = start(service("api").reads(CONFIG));
        api.tags.put("team", "payments");
        world.order(PAUSE, api, ofHours(2));
        write(CONFIG);
        sweep();
        fail(call, Fault.ERROR);

        watch(ofMinutes(59));
        assertThat(alerts()).isEmpty();
        watch(ofMinutes(5));

        assertThat(events(AT_RISK)).singleElement().satisfies(event -> {
            assertThat(event.subject().owner()).isEqualTo("payments");
            assertThat(event.subject().sources()).containsExactly("secret/config");
        });
    }

    @ParameterizedTest
    @CsvSource({
        "delete, gone",
        "scale to zero, gone",
        "opt out, unwatched",
        "ignore the secret, unwatched",
        "drop the cluster, unwatched"
    })
    void itEndsWithItsServiceOrItsWatching(String how, String outcome) {
        var api = pausedWithDeadLeases("api");
        watch(ofMinutes(1));

        switch (how) {
            case "delete" -> api.delete();
            case "scale to zero" -> api.scale(0);
            case "opt out" -> api.tags.put("leasewatch.ignore", "true");
            case "ignore the secret" -> api.tags.put("leasewatch.secret.db.ignore", "true");
            default -> world.watchdog.settings = new Settings(List.of("other"), true, 5, Set.of(), List.of(), null);
        }
        watch(ofMinutes(4));

        assertThat(alerts()).containsExactly("at-risk api", "at-risk-ended api " + outcome);
        assertThat(metric("AtRiskTasks")).isZero();
    }

    @Test
    void itDoesNotEndBecauseEveryTaskHasDied() {
        var api = pausedWithDeadLeases("api");
        watch(ofMinutes(1));
        api.spec.boot = ofHours(1);

        api.tasks().forEach(task -> task.crash("its login failed"));
        watch(ofMinutes(5));
        assertThat(alerts()).containsExactly("at-risk api");

        watch(ofHours(1));
        assertThat(alerts()).containsExactly("at-risk api", "at-risk-ended api fixed");
    }

    @Test
    void itEndsWhenAllThatIsLeftIsToWaitForTheWindow() {
        var api = start(service("api").reads(CONFIG).labelled("window=20:00-21:00"));
        world.order(PAUSE, api, ofHours(2));
        write(CONFIG);

        watch(ofMinutes(125));

        assertThat(heldBy(api)).isEqualTo("window");
        assertThat(alerts()).containsExactly("at-risk api", "at-risk-ended api");
    }

    @ParameterizedTest
    @CsvSource({
        "EventPublisher.publish, ERROR",
        "EventStore.keep, ERROR",
        "EventPublisher.publish, CRASH_BEFORE",
        "EventPublisher.publish, CRASH_AFTER"
    })
    void bothEventsOutlastAnOutageAndTheirService(String call, Fault fault) {
        var api = pausedWithDeadLeases("api");
        fail(call, fault);
        watch(ofMinutes(4));
        api.delete();
        watch(ofMinutes(4));

        mend();
        watch(ofMinutes(4));

        assertThat(alerts()).containsExactly("at-risk api", "at-risk-ended api gone");
        assertThat(world.table.states).isEmpty();
    }

    @Test
    void aChangeThatDoesHarmPagesTheServiceThatTookItAndNotThoseThatItHolds() {
        start(service("api").reads(CONFIG));
        start(service("web").reads(CONFIG));
        world.lateFailures.write(CONFIG, ofSeconds(75), false);
        pass(ofSeconds(11));

        watch(ofMinutes(20));

        assertThat(alerts()).containsExactly("at-risk api");
        assertThat(events(AT_RISK)).allMatch(event -> event.subject().heldBy().equals("halted"));
        assertThat(world.watchdog.published)
                .filteredOn(event -> event.type() == AT_RISK || event.type() == Event.Type.ACTION_FAILED)
                .hasSize(2)
                .allSatisfy(event -> {
                    assertThat(event.subject().secretNames()).containsExactly("config");
                    assertThat(event.subject().sources()).containsExactly("secret/config");
                });
    }

    @Test
    void everyEventAboutAnActionNamesItsSecretsAndSources() {
        var api = start(service("api").reads(CONFIG, OTHER));
        write(CONFIG);
        watch(ofMinutes(10));
        api.ignoresRestarts = true;
        write(CONFIG);
        watch(ofHours(3));

        List<Event> ofActions = world.watchdog.published.stream()
                .filter(event -> event.subject().action() != null)
                .toList();
        assertThat(ofActions)
                .extracting(Event::type)
                .contains(
                        Event.Type.ACTION_TAKEN,
                        Event.Type.ACTION_VERIFIED,
                        Event.Type.ACTION_FAILED,
                        Event.Type.ACTION_HELD,
                        Event.Type.BREAKER_OPENED);
        assertThat(ofActions).allSatisfy(event -> {
            assertThat(event.subject().secretNames()).containsExactly("config");
            assertThat(event.subject().sources()).containsExactly("secret/config");
        });
    }

    @Test
    void itDoesNotEndWhileASecretThatCameToBeAtRiskLaterIsStale() {
        var api = start(service("api").reads(CONFIG, DB).with(spec -> spec.confirms = true));
        world.order(PAUSE, api, ofHours(3));
        write(CONFIG);
        watch(ofMinutes(65));
        api.task(0).revoke();
        watch(ofMinutes(2));
        api.tasks().forEach(EcsTask::reload);
        watch(ofMinutes(2));
        assertThat(state(api).findings())
                .extracting(ServiceState.OpenFinding::secret)
                .containsExactly("db");

        world.table.controls.clear();
        sweep();

        assertThat(acts()).hasSize(1);
        assertThat(alerts()).containsExactly("at-risk api");
        watch(ofMinutes(15));
        assertThat(alerts()).containsExactly("at-risk api", "at-risk-ended api fixed");
    }
}
