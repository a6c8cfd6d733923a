package io.leasewatch.core.restart;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.EcsTask;
import io.leasewatch.core.world.Fault;
import io.leasewatch.core.world.Secret;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A surge that meets a crash, an operator, auto scaling, a deployment or the app's own protection halfway. */
class DisturbedSurgeTest extends Surging {
    private static final String COMMAND = "aws ecs update-service --cluster prod --service api --desired-count 1";

    /** Its new tasks are still starting when {@link #begin} returns. */
    private EcsService slow(int tasks) {
        var api = start(surged().tasks(tasks));
        api.spec.boot = ofMinutes(5);
        return api;
    }

    private void settings(List<String> clusters, boolean enforcing) {
        world.watchdog.settings =
                new Settings(clusters, enforcing, 5, world.watchdog.settings.routes(), List.of(), null);
    }

    private List<String> notices() {
        return details(Event.Type.ACTION_FAILED).stream()
                .filter(text -> text.contains("--desired-count"))
                .toList();
    }

    @ParameterizedTest
    @EnumSource(names = {"CRASH_BEFORE", "CRASH_AFTER", "LOST_REQUEST", "LOST_REPLY", "LANDS_LATE", "THROTTLED"})
    void aLaterSweepFinishesItWhicheverCallMeets(Fault fault) {
        int faulted = 0;
        while (new DisturbedSurgeTest().finishesAfter(fault, faulted)) {
            faulted++;
        }
        assertThat(faulted).as("the writes and the calls to ECS").isGreaterThan(15);
    }

    /** Returns whether the surge had that many calls. */
    private boolean finishesAfter(Fault fault, int index) {
        var api = start(surged().tasks(2));
        int[] calls = {0};
        world.faults = call ->
                (call.startsWith("Restarter") || call.endsWith(".save")) && calls[0]++ == index ? fault : Fault.NONE;
        begin(api);
        watch(ofMinutes(18));
        assertReplaced(api, 2);
        assertThat(counts).containsExactly(4, 2);
        return calls[0] > index;
    }

    @Test
    void aLoweringThatMayStillLandIsNotRepeatedUntilItCannot() {
        var api = start(surged());
        begin(api);
        fail("Restarter.scale", Fault.LOST_REQUEST);
        watch(ofMinutes(1));
        mend();

        watch(ofSeconds(60));
        pass(ofSeconds(29));
        sweep();
        assertThat(counts).containsExactly(2);

        pass(ofSeconds(1));
        sweep();
        assertThat(counts).containsExactly(2, 1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a pause", "has opted out", "has opted out by noop"})
    void isUndoneWithNoAttemptCountedAfter(String cause) {
        world.tags.put("leasewatch.restart", "surge");
        var api = start(service("api").tasks(2).reads(Secret.injected("config")).with(spec -> {
            spec.labelsItsSecrets = false;
            spec.receipts = false;
        }));
        List<EcsTask> old = api.tasks();
        world.vault.write(api.spec.secrets.get(0));
        world.vault.sync(api.spec.secrets.get(0));
        pass(ofSeconds(11));
        watch(ofMinutes(1));
        assertThat(counts).containsExactly(4);

        switch (cause) {
            case "a pause" -> world.order(Control.Kind.PAUSE, api, ofHours(1));
            case "has opted out" -> api.tags.clear();
            default -> api.tags.put("leasewatch.change-mode", "noop");
        }
        watch(ofMinutes(3));

        assertUndone(api, old);
        assertThat(failedRemedies()).singleElement().asString().endsWith(cause.replace(" by noop", ""));
        assertThat(attempts(api)).isZero();
    }

    @ParameterizedTest
    @CsvSource({"1, 0", "2, 1", "3, 0", "5, 0"})
    void leavesTheCountThatAutoScalingSetsAndKeepsTheTasksThatServe(int count, int attempts) {
        var api = slow(2);
        begin(api);

        api.scale(count);
        world.order(Control.Kind.PAUSE, api, ofHours(1));
        watch(ofMinutes(6));

        assertLeftAt(api, count);
        assertThat(counts).containsExactly(4);
        assertThat(fewestServing).isEqualTo(Math.min(count, 2));
        assertThat(failedRemedies())
                .singleElement()
                .asString()
                .endsWith(attempts == 0 ? "set the desired count to " + count : "or deploy the service yourself");
        assertThat(attempts(api)).isEqualTo(attempts);
    }

    @ParameterizedTest
    @CsvSource({"Restarter.scale, LOST_REPLY, 2", "Restarter.release, LOST_REQUEST, 2", "Restarter.release, ERROR, 4"})
    void liftsItsProtectionSoonAfter(String call, Fault fault, int sweeps) {
        var api = start(surged());
        begin(api);
        if (call.endsWith("release")) {
            watch(ofMinutes(1));
        }
        fail(call, fault);
        watch(ofMinutes(1));
        mend();

        watch(ofMinutes(sweeps - 2));
        assertThat(api.task(0).isProtected()).isTrue();
        sweep();

        assertThat(api.task(0).isProtected()).isFalse();
        assertThat(notices()).isEmpty();
    }

    @Test
    void aRenewalWhoseReplyIsLostDoesNotDelayTheLowering() {
        var api = start(surged());
        api.spec.boot = ofMinutes(2);
        begin(api);
        fail("Restarter.protect", Fault.LOST_REPLY);
        watch(ofMinutes(2));
        mend();

        sweep();

        assertThat(counts).containsExactly(2, 1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Fleet.tasks", "Fleet.services", "Restarter.protections"})
    void decidesNothingWhileItCannotSee(String call) {
        var api = start(surged().labelled("rollout-timeout=3m"));
        begin(api);
        fail(call, call.startsWith("Fleet") ? Fault.MISSING : Fault.ERROR);

        watch(ofMinutes(8));
        assertThat(counts).containsExactly(2);
        assertThat(world.watchdog.last.errors().isEmpty()).isEqualTo(call.startsWith("Fleet"));
        mend();
        watch(ofMinutes(3));

        assertReplaced(api, 1);
    }

    @Test
    void retiresAnotherStaleTaskInPlaceOfOneThatHasGone() {
        var api = start(surged().tasks(2).with(spec -> spec.maximumPercent = 150));
        begin(api);
        List<String> targets = state(api).claim().goal().targets();
        api.tasks().stream().filter(task -> targets.contains(task.arn)).forEach(EcsTask::loseHost);

        watch(ofMinutes(5));

        assertThat(counts).containsExactly(3, 2);
        assertThat(api.current()).isTrue();
    }

    @Test
    void doesNotLowerAgainACountThatAutoScalingRaisesAfterwards() {
        var api = start(surged());
        begin(api);
        watch(ofMinutes(1));

        api.scale(2);
        watch(ofMinutes(4));

        assertLeftAt(api, 2);
        assertThat(counts).containsExactly(2, 1);
        assertThat(events(Event.Type.ACTION_VERIFIED)).hasSize(1);
    }

    @Test
    void doesNotLowerACountThatChangesBetweenTheLookAndTheCall() {
        var api = start(surged());
        begin(api);
        world.beforeProtection = task -> api.scale(3);

        watch(ofMinutes(1));

        assertThat(counts).containsExactly(2);
    }

    @Test
    void setsTheCountBackForADeploymentAndLetsItFinish() {
        var api = slow(2);
        begin(api);
        api.spec.boot = ofSeconds(20);

        api.deploy();
        watch(ofMinutes(4));

        assertLeftAt(api, 2);
        assertThat(api.current()).isTrue();
        assertThat(fewestServing).isEqualTo(2);
        assertThat(failedRemedies()).containsExactly("the surge was called off for a deployment");
    }

    @Test
    void keepsTheHealthyTasksWhenItSetsTheCountBackAfterADeployment() {
        var api = slow(2);
        begin(api);
        api.spec.boot = ofSeconds(20);
        api.deploy();
        pass(ofMinutes(6));
        List<EcsTask> deployed = api.tasks();
        deployed.subList(0, 2).forEach(EcsTask::sicken);

        watch(ofMinutes(3));

        assertLeftAt(api, 2);
        assertThat(api.tasks()).isEqualTo(deployed.subList(2, 4));
    }

    @Test
    void neverTouchesAProtectionThatTheAppSet() {
        var api = start(surged().tasks(2));
        List<EcsTask> old = begin(api);
        List<EcsTask> busy = List.of(old.get(0), api.task(2));
        busy.forEach(task -> task.scaleInProtected = true);

        watch(ofMinutes(10));
        assertThat(busy).allMatch(task -> task.scaleInProtected && !task.stopped());
        assertThat(api.tasks()).hasSize(3).doesNotContain(old.get(1));

        old.get(0).scaleInProtected = false;
        watch(ofMinutes(6));
        assertThat(api.tasks())
                .hasSize(2)
                .allMatch(EcsTask::current)
                .filteredOn(EcsTask::isProtected)
                .containsExactly(busy.get(1));
        assertThat(failedRemedies()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"10m, 9", "3m, 5"})
    void liftsItsProtectionWhenAnOldTaskOutstaysTheClaimAndFiveMinutes(String timeout, int minutes) {
        var api = start(surged().labelled("rollout-timeout=" + timeout));
        EcsTask old = begin(api).get(0);
        old.scaleInProtected = true;

        watch(ofMinutes(minutes));
        assertThat(api.tasks()).hasSize(2);
        watch(ofMinutes(1));
        assertThat(api.tasks()).hasSize(1);
        sweep();

        assertThat(api.tasks()).containsExactly(old);
        assertThat(failedRemedies()).singleElement().asString().startsWith("an old task is still running");
    }

    @Test
    void endsAtOnceIfAutoScalingSparesTheTaskThatWasToGo() {
        var api = start(surged());
        begin(api).get(0).scaleInProtected = true;
        sweep();

        api.scale(2);
        pass(ofSeconds(59));
        sweep();
        assertThat(api.task(1).isProtected())
                .as("ECS may only be showing the count from before")
                .isTrue();
        pass(ofSeconds(1));
        watch(ofMinutes(2));

        assertThat(failedRemedies()).singleElement().asString().endsWith("set the desired count to 2");
        assertThat(attempts(api)).isZero();
        assertThat(api.task(1).isProtected()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"Restarter.protect", "Restarter.scale"})
    void aRefusalAtTheStartChangesNothingAndCountsAnAttempt(String call) {
        var api = start(surged());
        fail(call, Fault.ERROR);
        List<EcsTask> old = begin(api);

        world.order(Control.Kind.PAUSE, api, ofHours(1));
        watch(ofMinutes(2));

        assertUndone(api, old);
        assertThat(attempts(api)).isOne();
    }

    @ParameterizedTest
    @CsvSource({"1, true", "2, true", "3, false"})
    void aLeaseThatIsDueIsAtRiskWhileItsSurgeIsStuck(int firstRefused, boolean atRisk) {
        var api = start(service("api").tasks(1).reads(DB).labelled("restart=surge"));
        api.task(0).restartAgent();
        int[] calls = {0};
        world.faults = call -> (call.equals("Restarter.scale") && ++calls[0] >= firstRefused)
                        || (call.equals("Restarter.release") && firstRefused == 1)
                ? Fault.ERROR
                : Fault.NONE;
        while (calls[0] == 0) {
            watch(ofMinutes(1));
        }

        watch(ofMinutes(2));

        assertThat(metric("AtRiskTasks")).isEqualTo(atRisk ? 1 : 0);
    }

    @Test
    void inObserveModeItMakesNoCallAndTellsTheOwnerTheCommandOnce() {
        world.tags.put("team", "payments");
        var api = start(surged());
        begin(api);
        settings(List.of(), false);
        List<String> calls = new ArrayList<>();
        world.faults = call -> {
            calls.add(call);
            return Fault.NONE;
        };

        watch(ofMinutes(10));
        assertThat(notices()).singleElement().asString().contains("from 1 to 2", "observe mode", COMMAND);
        assertThat(world.watchdog.last.lookAgain()).isEmpty();
        assertThat(events(Event.Type.NOTICE))
                .filteredOn(notice -> notice.detail().contains("from 1 to 2"))
                .singleElement()
                .matches(notice -> notice.subject().owner().equals("payments")
                        && notice.subject().escalation().fix().endsWith("--desired-count 1"));

        api.scale(1);
        watch(ofMinutes(2));
        assertLeftAt(api, 1);
        assertThat(attempts(api)).isZero();
        assertThat(calls).noneMatch(call -> call.startsWith("Restarter"));
    }

    @Test
    void aSweepThatEnforcesFinishesWhatObserveModeLeft() {
        var api = start(surged());
        begin(api);
        settings(List.of(), false);
        watch(ofMinutes(10));

        settings(List.of(), true);
        watch(ofMinutes(3));

        assertReplaced(api, 1);
    }

    @Test
    void aRefusedLoweringIsToldOnceAndTriedAgainEveryFewMinutes() {
        var api = start(surged());
        begin(api);
        int[] tries = {0};
        world.faults = call -> call.equals("Restarter.scale") && ++tries[0] <= 3 ? Fault.ERROR : Fault.NONE;

        watch(ofMinutes(9));
        assertThat(tries[0]).isEqualTo(3);
        assertThat(notices()).singleElement().asString().contains("was refused", COMMAND);

        watch(ofMinutes(3));
        assertReplaced(api, 1);
    }

    @ParameterizedTest
    @CsvSource({"0, 1", "1, 0"})
    void theOwnerIsToldOfARaisedCountWhenTheStackStopsWatchingTheCluster(int sweeps, int told) {
        var api = start(surged().labelled("rollout-timeout=5m"));
        begin(api);
        watch(ofMinutes(sweeps));
        settings(List.of("edge"), true);

        watch(ofMinutes(7));

        assertThat(notices()).hasSize(told).allMatch(text -> text.contains("does not watch") && text.contains(COMMAND));
        assertThat(events(Event.Type.NOTICE))
                .hasSize(told)
                .allMatch(notice -> notice.subject().escalation().fix().endsWith("--desired-count 1"));
    }

    @Test
    void keepsItsPlaceInTheBudgetBetweenItsRounds() {
        budget(1);
        var api = start(surged().tasks(3).with(spec -> spec.maximumPercent = 150));
        start(service("web").reads(OTHER));
        begin(api);
        write(OTHER);

        watch(ofMinutes(20));

        assertThat(acts()).containsExactly("SURGE api", "SURGE api", "SURGE api", "REDEPLOY web");
    }
}
