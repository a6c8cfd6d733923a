package io.leasewatch.core.sweep;

import static io.leasewatch.core.world.Delays.FOREVER;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.call.Workers;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.reload.Outcome;
import io.leasewatch.core.scan.FleetScanner;
import io.leasewatch.core.scan.Gap;
import io.leasewatch.core.scan.Observation;
import io.leasewatch.core.scan.Scope;
import io.leasewatch.core.scan.TermMemory;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.LeaseId;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.source.Sources;
import io.leasewatch.core.state.Bookmark;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.EcsTask;
import io.leasewatch.core.world.InAWorld;
import io.leasewatch.core.world.Secret;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How a sweep spends its time when outside calls are slow, hang or throw. */
class LookTest extends InAWorld {
    @ParameterizedTest
    @CsvSource({
        "Reader.ask, OfInjected, 120",
        "Reader.ask, OfInjected, 15",
        "Reader.ask, secret/, 120",
        "Fleet.taskPage, cluster=a, 120",
        "Fleet.taskPage, cluster=a, 15",
        "Fleet.tasks, [a, 120",
        "Fleet.services, other, 120"
    })
    void aSilentSystemDoesNotKeepAnUnrelatedDeadLeaseFromBeingRestarted(String call, String argument, int timeout) {
        world.watchdog.timeout = ofSeconds(timeout);
        for (int i = 0; i < 12; i++) {
            service("a/other" + i)
                    .reads(Secret.injected("key" + i), Secret.kv("file" + i))
                    .start();
        }
        var api = start(service("b/api").reads(DB));
        api.task(0).revoke();
        delay(call, argument, FOREVER);

        assertThat(world.watchdog.sweep()).as("it was not killed").isPresent();

        assertThat(acts()).containsExactly("REDEPLOY api");
    }

    @Test
    void aSilentIamHidesOnlyTheRolesThatAreNew() {
        var api = start(service("b/api").reads(DB));
        sweep();
        IntStream.range(0, 8).forEach(i -> start(service("a/new" + i).reads(DB).with(spec -> spec.role = "role/" + i)));
        api.task(0).revoke();
        delay("Fleet.roleId", "", FOREVER);

        sweep();

        assertThat(acts()).containsExactly("REDEPLOY api");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Fleet.",
                "Reader.",
                "Receipts.",
                "Restarter.",
                "EventStore.",
                "EventPublisher.",
                "Store.save",
                "Store.watch",
                "Waker."
            })
    void endsInTimeAndFreesTheLockWhateverHangs(String hanging) {
        world.watchdog.timeout = ofSeconds(40);
        fleet(10, 1).forEach(service -> service.task(0).revoke());
        world.delays.of =
                (call, arguments) -> call.startsWith(hanging) && !call.equals("Fleet.clusters") ? FOREVER : ZERO;

        assertThat(world.watchdog.sweep()).as("it was not killed").isPresent();

        assertThat(world.table.lock("another", now(), now())).isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "EventPublisher.publish, ''",
        "EventStore.keep, ''",
        "Restarter.redeploy, s00",
        "Fleet.protectedTasks, [a"
    })
    void aCallThatHangsWhileActingLeavesTimeForTheOtherRemedies(String call, String argument) {
        world.watchdog.timeout = ofSeconds(40);
        budget(10);
        List<EcsService> services = fleet(4, 2);
        services.forEach(service -> service.task(0).revoke());
        delay(call, argument, FOREVER);

        sweep();

        assertThat(acts()).contains("REDEPLOY s01", "REDEPLOY s03");
    }

    @Test
    void aRemedyThatIsCutOffIsRecordedAsOneThatMayHaveRun() {
        world.watchdog.timeout = ofSeconds(30);
        var api = start(service("api").reads(DB));
        api.task(0).revoke();
        delay("Restarter.redeploy", "", FOREVER);

        sweep();
        assertThat(state(api).claim().calls()).singleElement().matches(call -> call.is(Outcome.Status.UNKNOWN));

        watch(ofMinutes(5));
        assertThat(acts()).containsExactly("REDEPLOY api");
    }

    @Test
    void thePulseWakesForWhatItSawBeforeItsTimeRanOut() {
        var api = start(service("api").reads(Secret.kv("a")));
        IntStream.range(0, 40)
                .forEach(i -> service("s" + i).reads(Secret.kv("z" + i)).start());
        pass(ofMinutes(1));
        sweep();
        write(Secret.kv("a"));
        delay("Reader.ask", "secret/z", FOREVER);

        assertThat(world.watchdog.pulse()).containsExactly(api.spec.id);
    }

    /** 200 tasks, of which about 75 fit in a sweep: three sweeps, and one more because the first has no order to go by. */
    @ParameterizedTest
    @CsvSource({
        "Reader.ask, 1000, 1",
        "Reader.ask, 1000, 3",
        "Fleet.tasks, 5000, 1",
        "Fleet.taskPage, 5000, 1",
        "Fleet.taskPage, 5000, 3",
        "Fleet.tasks, 5000, 3"
    })
    void judgesEveryTaskInAnyFourSweepsWhenOneIsTooShort(String call, int millis, int clusters) {
        List<String> all = fleet(50, clusters).stream()
                .flatMap(service -> service.tasks().stream())
                .map(task -> task.arn)
                .toList();
        delay(call, "", ofMillis(millis));
        List<Set<String>> judged = new ArrayList<>();

        for (int i = 0; i < 8; i++) {
            sweep();
            judged.add(judged());
        }

        assertThat(judged).allMatch(tasks -> tasks.size() < all.size());
        for (int from = 0; from + 4 <= judged.size(); from++) {
            assertThat(judged.subList(from, from + 4).stream().flatMap(Set::stream))
                    .as("from sweep %d", from)
                    .containsAll(all);
        }
    }

    @Test
    void whatAQuotaRefusedGoesFirstNextTime() {
        fleet(10, 1);
        Sources fifteenAnswers = () -> new Sources.Reader() {
            private int asked;

            @Override
            public void expect(Collection<Question> questions) {}

            @Override
            public Optional<Set<LeaseId>> leasesFrom(String path) {
                return Optional.empty();
            }

            @Override
            public Optional<String> vaultIdentity() {
                return world.vault.vaultIdentity();
            }

            @Override
            public Answer ask(Question question) {
                return question instanceof Question.OfLease && ++asked > 15
                        ? new Answer.Unreachable("over the quota", false, true)
                        : world.vault.ask(question);
            }
        };
        var observer = new FleetScanner(new FleetScanner.Inputs(
                world.ecs, world.table, null, fifteenAnswers, Workers.SERIAL, world.time.clock(() -> ZERO)));
        Set<Question> answered = new HashSet<>();
        Bookmark next = null;

        for (int i = 0; i < 4; i++) {
            var scope = new Scope(Scope.Purpose.SWEEP, List.of("a"), null, Set.of(), next, List.of());
            Observation seen = observer.scan(
                            scope, world.watchdog.settings, null, now().plusSeconds(60), new TermMemory())
                    .observation();
            seen.answers().keySet().stream()
                    .filter(question -> seen.answers().get(question) instanceof Answer.Term)
                    .forEach(answered::add);
            next = seen.next();
        }

        assertThat(answered).filteredOn(Question.OfLease.class::isInstance).hasSize(40);
    }

    @Test
    void aSlowVaultLeavesTimeForTheInjectedSecrets() {
        fleet(50, 1);
        var web = start(service("a/web").reads(Secret.injected("key")));
        delay("Reader.ask", "OfLease", ofSeconds(1));

        sweep();

        assertThat(judged()).contains(web.task(0).arn);
    }

    @ParameterizedTest
    @CsvSource({"Reader.ask, 1000", "Fleet.tasks, 5000"})
    void looksAtAStaleServiceInEverySweepUntilItIsFixed(String call, int millis) {
        EcsService last = fleet(50, 1).get(49);
        last.task(0).revoke();
        delay(call, "", ofMillis(millis));
        for (int i = 0;
                i < 4 && state(last).findings().stream().noneMatch(open -> open.reason() == Reason.LEASE_GONE);
                i++) {
            sweep();
        }

        sweep();
        assertThat(acts()).containsExactly("REDEPLOY s49");

        for (int i = 0; i < 3 && state(last).claim() != null; i++) {
            sweep();
            assertThat(plan(last).reviewed().judged().observed().complete()).isTrue();
        }
        assertThat(state(last).claim()).isNull();
    }

    @Test
    void staleServicesTakeTurnsAndLeaveTimeForTheRest() {
        List<EcsService> services = fleet(50, 1);
        world.order(Control.Kind.PAUSE, null, null);
        services.subList(0, 25).forEach(service -> service.task(0).revoke());
        sweep();
        delay("Reader.ask", "", ofSeconds(1));
        Set<String> judged = new HashSet<>();

        for (int i = 0; i < 5; i++) {
            sweep();
            judged.addAll(judged());
        }

        assertThat(judged).hasSize(200);
    }

    @Test
    void storesItsPlaceOnlyWhileSweepsAreTooShort() {
        fleet(50, 1);
        List<String> writes = new ArrayList<>();
        Duration[] lookUp = {ZERO};
        world.delays.of = (call, arguments) -> {
            if (call.equals("Store.mark")) {
                writes.add(arguments.get(0) == null ? "remove" : "put");
            }
            return call.equals("Reader.ask") ? lookUp[0] : ZERO;
        };

        for (Duration each : List.of(ZERO, ofSeconds(1), ofSeconds(1), ZERO, ZERO)) {
            lookUp[0] = each;
            sweep();
        }

        assertThat(writes).containsExactly("put", "put", "remove");
    }

    @ParameterizedTest
    @CsvSource({
        "Fleet.taskPage, cluster=a",
        "Fleet.tasks, TASK",
        "Fleet.services, web",
        "Fleet.definition, web",
        "Fleet.roleId, role/web",
        "Receipts.receiptStatuses, TASK",
        "Reader.ask, secret/config"
    })
    void anUnexpectedExceptionIsAGapAndHidesNothingElse(String throwing, String argument) {
        start(service("a/first").reads(DB));
        EcsTask task = start(service("b/web").reads(CONFIG).with(spec -> spec.role = "role/web"))
                .task(0);
        var api = start(service("b/api").reads(DB));
        api.task(0).revoke();
        world.delays.of = (call, arguments) -> {
            if (call.equals(throwing) && arguments.toString().contains(argument.replace("TASK", task.id))) {
                throw new IllegalStateException("hunter2");
            }
            return ZERO;
        };

        sweep();

        assertThat(acts()).containsExactly("REDEPLOY api");
        assertThat(world.watchdog.last.check().gaps())
                .extracting(Gap::detail)
                .anyMatch(detail -> detail.contains("IllegalStateException at LookTest.java:"))
                .noneMatch(detail -> detail.contains("hunter2"));
    }

    /** Services of four tasks, each with a lease of its own, spread over the clusters a, b and so on. */
    private List<EcsService> fleet(int services, int clusters) {
        List<EcsService> fleet = IntStream.range(0, services)
                .mapToObj(i -> service("%c/s%02d".formatted('a' + i % clusters, i))
                        .tasks(4)
                        .reads(DB)
                        .start())
                .toList();
        pass(ofMinutes(1));
        return fleet;
    }

    private void delay(String slow, String argument, Duration time) {
        world.delays.of =
                (call, arguments) -> call.equals(slow) && arguments.toString().contains(argument) ? time : ZERO;
    }

    /** The tasks of which the last sweep could tell whether they are stale. */
    private Set<String> judged() {
        Set<String> judged = new HashSet<>();
        for (JudgedTask task : world.watchdog.last.check().tasks().toList()) {
            if (task.findings().stream().allMatch(finding -> finding.stale())) {
                judged.add(task.task().arn());
            }
        }
        return judged;
    }
}
