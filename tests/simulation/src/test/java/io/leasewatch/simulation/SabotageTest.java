package io.leasewatch.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.alert.Risks;
import io.leasewatch.core.check.CheckResult;
import io.leasewatch.core.plan.Hold;
import io.leasewatch.core.plan.Remedy;
import io.leasewatch.core.plan.RuleInput;
import io.leasewatch.core.plan.SafetyRule;
import io.leasewatch.core.plan.rule.SafetyRules;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.Store;
import io.leasewatch.core.state.Trial;
import io.leasewatch.core.world.Registry;
import io.leasewatch.core.world.World;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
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
        "bad-config, bad-config, 14",
        "paused, paused, 13",
        "unsupported, unsupported maximum-percent, 44",
        "floating-image, floating-image, 8",
        "image-missing, image-missing, 195",
        "in-progress, twice floor maximum-percent budget group never-fixed, 14",
        "breaker, never-fixed, 13",
        "reload-failed, never-fixed, 356",
        "source-unavailable, source-unavailable, 17",
        "deploying, deploying, 30",
        "protected, protected, 85",
        "health-floor, floor, 2",
        "canary, waves bad-change, 6",
        "halted, bad-change, 248",
        "max-restarts, max-restarts, 671",
        "group, group, 21",
        "budget, budget, 95"
    })
    void removingAVetoIsCaught(String name, String promises, long seed) {
        assertThat(firstBreach(seed, world -> world.watchdog.rules = rulesWithout(name)))
                .isIn((Object[]) promises.split(" "));
    }

    /** Only a stop may pull a tag that ECR did not vouch for, so every service gets stops. */
    @Test
    void notWaitingForEcrIsCaught() {
        String promise = firstBreachOf(23, history -> {
            history.world.watchdog.rules = rulesWithout("image-unchecked");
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
                firstBreach(311, world -> world.watchdog.store = intercepted(world, "lock", arguments -> true));

        assertThat(promise).isIn("budget", "group", "waves", "bad-change");
    }

    @Test
    void removingTheClaimIsCaught() {
        String promise = firstBreach(
                6,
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
        "restart, stop, capacity floor, 1",
        "restart, redeploy, capacity floating-image, 6",
        "soak, 0, waves bad-change, 95",
        "max-restarts, 5, max-restarts, 671",
        "lead-time, 45m, no-stale-task needless-page, 45"
    })
    void weakeningARuleIsCaught(String key, String value, String promises, long seed) {
        assertThat(firstBreach(seed, world -> world.tags.put("leasewatch." + key, value)))
                .isIn((Object[]) promises.split(" "));
    }

    @Test
    void trustingASignalThatTheAppIgnoredIsCaught() {
        assertThat(firstBreachOf(107, history -> history.beforeStart = spec -> spec.labels.remove("confirm")))
                .isIn("never-fixed", "silence");
    }

    /** The table forgets what keeps a good change from being blamed, or from staying halted. */
    @ParameterizedTest
    @CsvSource({"baseline, needless-page never-fixed, 13", "healing, never-fixed pages, 21"})
    void blamingAGoodChangeIsCaught(String lost, String promises, long seed) {
        UnaryOperator<Trial> damage = trial -> lost.equals("baseline")
                ? trial.comparedWith(Trial.Baseline.WELL)
                : trial.failure() == null ? trial : trial.soaking(null);
        assertThat(firstBreach(
                        seed,
                        world -> world.watchdog.store = intercepted(world, "save", arguments -> {
                            var next = (ServiceState) arguments[1];
                            Map<String, Trial> trials = new TreeMap<>(next.trials());
                            trials.replaceAll((source, trial) -> damage.apply(trial));
                            return world.table.save(
                                    (Store.Stored) arguments[0], next.withTrials(trials, next.watched()));
                        })))
                .isIn((Object[]) promises.split(" "));
    }

    @Test
    void countingMaintenanceAsHarmIsCaught() {
        assertThat(firstBreach(40, world -> world.ecs.blamesEveryStop = true)).isEqualTo("needless-page");
    }

    @Test
    void pagingEveryServiceThatAHaltHoldsIsCaught() {
        List<SafetyRule> rules = SafetyRules.inOrder().stream()
                .map(rule -> rule.name().equals("halted") ? alarming(rule) : rule)
                .toList();

        assertThat(firstBreach(134, world -> world.watchdog.rules = rules)).isEqualTo("needless-page");
    }

    private static SafetyRule alarming(SafetyRule rule) {
        return new SafetyRule() {
            @Override
            public String name() {
                return rule.name();
            }

            @Override
            public Kind kind() {
                return Kind.ALARM;
            }

            @Override
            public Optional<Hold> check(Remedy remedy, RuleInput input) {
                return rule.check(remedy, input).flatMap(hold -> hold(hold.until(), hold.why(), hold.advice()));
            }
        };
    }

    @Test
    void alarmsThatCountOnlyWhatASweepSawAreCaught() {
        String promise = firstBreachOf(
                225,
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

    @ParameterizedTest
    @CsvSource({"awaiting-render, 1", "not-due, 5"})
    void restartingWithoutWaitingIsCaught(String name, long seed) {
        List<SafetyRule> rules = SafetyRules.inOrder().stream()
                .map(rule -> rule.name().equals(name) ? onlyForReloads(rule) : rule)
                .toList();

        assertThat(firstBreach(seed, world -> world.watchdog.rules = rules)).isEqualTo("needless-restart");
    }

    private static SafetyRule onlyForReloads(SafetyRule rule) {
        return new SafetyRule() {
            @Override
            public String name() {
                return rule.name();
            }

            @Override
            public Optional<Hold> check(Remedy remedy, RuleInput input) {
                return remedy.replacesTasks() ? Optional.empty() : rule.check(remedy, input);
            }
        };
    }

    /** The product is kept from reading one part of each entry of Vault's log, and the referee does not know. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "token_ttl | fresh-past-act-by | 1",
                "expiration | fresh-past-act-by | 1",
                "hmac-sha256 | needless-restart | 1"
            })
    void overlookingAPartOfTheLogIsCaught(String part, String promise, long seed) {
        assertThat(firstBreach(seed, world -> world.log.intake = line -> line.replace(part, "other")))
                .isEqualTo(promise);
    }

    @Test
    void skippingACutEntryIsCaught() {
        assertThat(firstBreach(1, world -> world.log.intake = line -> line.endsWith("}") ? line : ""))
                .isIn("fresh-past-act-by", "fresh-after-change");
    }

    private static List<SafetyRule> rulesWithout(String name) {
        return SafetyRules.inOrder().stream()
                .filter(rule -> !rule.name().equals(name))
                .toList();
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
