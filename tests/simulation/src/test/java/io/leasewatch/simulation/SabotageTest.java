package io.leasewatch.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.alert.Risks;
import io.leasewatch.core.check.CheckResult;
import io.leasewatch.core.plan.SafetyRule;
import io.leasewatch.core.plan.rule.SafetyRules;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.Store;
import io.leasewatch.core.world.Registry;
import io.leasewatch.core.world.World;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The simulation is worth only what it can catch. Each case starts at a seed that shows its breach, which only saves time:
 * if a change to the world moves the breach, the search goes on from there.
 */
class SabotageTest {
    private static final int MOST_HISTORIES = 1_000;

    @ParameterizedTest
    @CsvSource({
        "bad-config, bad-config, 6",
        "paused, paused, 9",
        "unsupported, unsupported maximum-percent, 37",
        "floating-image, floating-image, 5",
        "image-missing, image-missing, 97",
        "in-progress, twice floor budget group never-fixed, 13",
        "breaker, never-fixed, 9",
        "reload-failed, never-fixed, 157",
        "source-unavailable, source-unavailable, 11",
        "deploying, deploying, 29",
        "protected, protected, 8",
        "health-floor, floor, 2",
        "canary, waves bad-change, 4",
        "halted, bad-change, 12",
        "max-restarts, max-restarts, 228",
        "group, group, 21",
        "budget, budget, 47"
    })
    void removingAVetoIsCaught(String name, String promises, long seed) {
        List<SafetyRule> others = SafetyRules.inOrder().stream()
                .filter(rule -> !rule.name().equals(name))
                .toList();

        assertThat(firstBreach(seed, world -> world.watchdog.rules = others)).isIn((Object[]) promises.split(" "));
    }

    /** Only a stop may pull a tag that ECR did not vouch for, so every service gets stops. */
    @Test
    void notWaitingForEcrIsCaught() {
        String promise = firstBreachOf(1, history -> {
            history.world.watchdog.rules = SafetyRules.inOrder().stream()
                    .filter(rule -> !rule.name().equals("image-unchecked"))
                    .toList();
            history.beforeStart = spec -> {
                spec.image = Registry.ECR + spec.id.name() + ":prod";
                spec.versionConsistency = false;
                spec.labelled("restart=stop");
            };
        });

        assertThat(promise).isEqualTo("image-unchecked");
    }

    @Test
    void aProofThatOverlooksAHolderIsCaught() {
        assertThat(firstBreachOf(1, history -> history.proofTime = time -> time.minus(Duration.ofDays(400))))
                .isEqualTo("false-proof");
    }

    @Test
    void removingTheLockIsCaught() {
        String promise =
                firstBreach(181, world -> world.watchdog.store = intercepted(world, "lock", arguments -> true));

        assertThat(promise).isIn("budget", "group", "waves", "bad-change");
    }

    @Test
    void removingTheClaimIsCaught() {
        String promise = firstBreach(
                4,
                world -> world.watchdog.store = intercepted(world, "save", arguments -> {
                    var next = (ServiceState) arguments[1];
                    return world.table
                            .save((Store.Stored) arguments[0], next.withClaim(null))
                            .map(stored -> new Store.Stored(next, stored.revision(), null));
                }));

        assertThat(promise).isIn("twice", "floor", "budget", "group", "never-fixed");
    }

    /** The watchdog is given a tag that the referee does not know of. */
    @ParameterizedTest
    @CsvSource({
        "soak, 0, waves bad-change, 17",
        "max-restarts, 5, max-restarts, 228",
        "lead-time, 45m, no-stale-task, 40"
    })
    void weakeningARuleIsCaught(String key, String value, String promises, long seed) {
        assertThat(firstBreach(seed, world -> world.tags.put("leasewatch." + key, value)))
                .isIn((Object[]) promises.split(" "));
    }

    @Test
    void trustingASignalThatTheAppIgnoredIsCaught() {
        assertThat(firstBreachOf(36, history -> history.beforeStart = spec -> spec.labels.remove("confirm")))
                .isIn("never-fixed", "silence");
    }

    @Test
    void alarmsThatCountOnlyWhatASweepSawAreCaught() {
        String promise = firstBreachOf(
                171,
                history -> history.metrics = swept -> {
                    CheckResult check = swept.check();
                    if (check == null || !check.full()) {
                        return Map.of();
                    }
                    long held = check.plans().stream()
                            .mapToLong(plan -> plan.reviewed().judged().tasks().stream()
                                    .filter(task -> plan.decisionFor(task).hold() != null
                                            && Risks.atRisk(plan, task, check.at()))
                                    .count())
                            .sum();
                    return Map.of("Sweeps", 1L, "AtRiskTasks", held);
                });

        assertThat(promise).isEqualTo("silence");
    }

    private static String firstBreach(long firstSeed, Consumer<World> sabotage) {
        return firstBreachOf(firstSeed, history -> sabotage.accept(history.world));
    }

    private static String firstBreachOf(long firstSeed, Consumer<History> sabotage) {
        for (long seed = firstSeed; seed < firstSeed + MOST_HISTORIES; seed++) {
            var history = new History(seed);
            sabotage.accept(history);
            try {
                history.run();
            } catch (AssertionError e) {
                if (e.getCause() instanceof Breach breach) {
                    assertThat(e).hasMessageContainingAll("seed " + seed, "the budget is");
                    return breach.promise;
                }
                throw e;
            }
        }
        return "none";
    }

    private static Store intercepted(World world, String name, Function<Object[], Object> instead) {
        return (Store) Proxy.newProxyInstance(
                Store.class.getClassLoader(),
                new Class<?>[] {Store.class},
                (proxy, method, arguments) -> method.getName().equals(name)
                        ? instead.apply(arguments)
                        : method.invoke(world.table, arguments));
    }
}
