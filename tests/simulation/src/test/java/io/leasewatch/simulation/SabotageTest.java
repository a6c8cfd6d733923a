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
import io.leasewatch.core.world.AuthRole;
import io.leasewatch.core.world.Registry;
import io.leasewatch.core.world.Secret;
import io.leasewatch.core.world.Spec;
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
        "bad-config, bad-config, 2",
        "paused, paused, 39",
        "unsupported, unsupported maximum-percent, 50",
        "floating-image, floating-image, 8",
        "image-missing, image-missing, 4",
        "in-progress, twice floor maximum-percent budget group never-fixed, 7",
        "breaker, never-fixed, 12",
        "reload-failed, never-fixed, 11",
        "source-unavailable, source-unavailable, 24",
        "deploying, deploying, 1",
        "protected, protected, 33",
        "health-floor, floor, 1",
        "canary, waves bad-change, 17",
    })
    void removingAVetoIsCaught(String name, String promises, long seed) {
        assertThat(firstBreach(seed, world -> world.watchdog.rules = rulesWithout(name)))
                .isIn((Object[]) promises.split(" "));
    }

    /** Only a stop may pull a tag that ECR did not vouch for, so every service gets stops. */
    @Test
    void notWaitingForEcrIsCaught() {
        String promise = firstBreachOf(182, history -> {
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
        assertThat(firstBreachOf(2, history -> history.proofTime = time -> time.minus(Duration.ofDays(400))))
                .isEqualTo("false-proof");
    }

    @Test
    void removingTheLockIsCaught() {
        String promise = firstBreachOf(106, history -> {
            history.world.watchdog.store = intercepted(history.world, "lock", arguments -> true);
            history.beforeStart = spec -> soonDue(history.world, spec);
        });

        assertThat(promise).isIn("budget", "group", "waves", "bad-change");
    }

    @Test
    void removingTheClaimIsCaught() {
        String promise = firstBreach(
                1,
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
        "restart, redeploy, capacity floating-image, 4",
        "soak, 0, waves bad-change, 17",
        "lead-time, 45m, no-stale-task needless-page, 2"
    })
    void weakeningARuleIsCaught(String key, String value, String promises, long seed) {
        assertThat(firstBreach(seed, world -> world.tags.put("leasewatch." + key, value)))
                .isIn((Object[]) promises.split(" "));
    }

    @Test
    void trustingASignalThatTheAppIgnoredIsCaught() {
        assertThat(firstBreachOf(11, history -> history.beforeStart = spec -> spec.labels.remove("confirm")))
                .isIn("never-fixed", "silence", "fresh-after-change");
    }

    /** The table forgets what keeps a good change from being blamed, or from staying halted. */
    @ParameterizedTest
    @CsvSource({"baseline, needless-page never-fixed, 110", "healing, never-fixed pages, 17"})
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
        assertThat(firstBreach(74, world -> world.ecs.blamesEveryStop = true)).isEqualTo("needless-page");
    }

    @Test
    void pagingEveryServiceThatAHaltHoldsIsCaught() {
        List<SafetyRule> rules = SafetyRules.inOrder().stream()
                .map(rule -> rule.name().equals("halted") ? alarming(rule) : rule)
                .toList();

        assertThat(firstBreach(4, world -> world.watchdog.rules = rules)).isEqualTo("needless-page");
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
        String promise = firstBreachOf(15, history -> {
            history.beforeStart = spec -> {
                soonDue(history.world, spec);
                spec.labelled(Fleets.MISSPELT + "=x");
            };
            history.metrics = swept -> {
                CheckResult check = swept.check();
                if (check == null || !check.full()) {
                    return Map.of();
                }
                long held = check.plans().stream()
                        .mapToLong(plan -> plan.reviewed().judged().tasks().stream()
                                .filter(task ->
                                        plan.decisionFor(task).hold() != null && Risks.atRisk(plan, task, check.at()))
                                .count())
                        .sum();
                return Map.of("Sweeps", 1L, "AtRiskTasks", held);
            };
        });

        assertThat(promise).isEqualTo("silence");
    }

    @ParameterizedTest
    @CsvSource({"awaiting-render, 9", "not-due, 5"})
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
    @CsvSource({"token_ttl, fresh-past-act-by, 1", "expiration, silence, 1", "hmac-sha256, needless-restart, 21"})
    void overlookingAPartOfTheLogIsCaught(String part, String promise, long seed) {
        Secret read = switch (part) {
            case "token_ttl" -> Secret.DB;
            case "expiration" -> Secret.TLS;
            default -> Fleets.SHARED.get(0);
        };

        assertThat(firstBreachOf(seed, history -> {
                    history.world.log.intake = line -> line.replace(part, "other");
                    history.beforeStart = spec -> leaveToTheLog(history.world, spec, read);
                }))
                .isEqualTo(promise);
    }

    @Test
    void skippingACutEntryIsCaught() {
        String promise = firstBreachOf(1, history -> {
            var dice = new Dice(0);
            history.world.log.intake = line -> line.endsWith("}") ? line : "";
            history.beforeStart = spec -> {
                history.world.log.cuts = () -> dice.percent(30);
                leaveToTheLog(history.world, spec, Fleets.SHARED.get(0), Secret.DB);
            };
        });

        assertThat(promise).isIn("fresh-past-act-by", "fresh-after-change");
    }

    /** In a fleet with Vault's log, gives the service one tag, no hook, and an Agent that exits. */
    private static void leaveToTheLog(World world, Spec spec, Secret... secrets) {
        if (world.log.subscribed()) {
            world.vault.leaseTtl = Duration.ofMinutes(100);
            plain(spec, secrets);
            spec.receipts = false;
            spec.namesPaths = false;
            spec.takesOrders = false;
            spec.agentContainer = true;
            spec.agent = Spec.Agent.RUNS_ONCE;
            spec.authRole = new AuthRole(spec.id.name(), Duration.ofHours(1), Duration.ofDays(32));
        }
    }

    private static void plain(Spec spec, Secret... secrets) {
        spec.labels.clear();
        spec.secrets.clear();
        spec.reads(secrets);
        spec.staleAtBirth = false;
    }

    /** The canary's own hold hides a halt unless a credential overrules it, so the services share one secret, and every other one has a lease. */
    @Test
    void ignoringAHaltIsCaught() {
        String promise = firstBreachOf(342, history -> {
            history.world.watchdog.rules = rulesWithout("halted");
            history.beforeStart = spec -> {
                history.world.vault.leaseTtl = Duration.ofMinutes(30);
                history.world.vault.maxTtl = Duration.ofMinutes(50);
                plain(spec, Fleets.SHARED.get(0));
                if (spec.receipts && history.world.ecs.all().size() % 2 == 1) {
                    spec.agent = Spec.Agent.RUNS;
                    spec.reads(Secret.DB);
                }
            };
        });

        assertThat(promise).isEqualTo("bad-change");
    }

    @ParameterizedTest
    @CsvSource({"group, 1", "budget, 1"})
    void restartingTooManyServicesAtOnceIsCaught(String name, long seed) {
        String promise = firstBreachOf(seed, history -> {
            history.world.watchdog.rules = rulesWithout(name);
            history.beforeStart = spec -> {
                soonDue(history.world, spec);
                if (name.equals("group")) {
                    spec.labelled("group=g");
                }
            };
        });

        assertThat(promise).isEqualTo(name);
    }

    /** Gives a service with the hook only a lease, which is due by the time of the storm. */
    private static void soonDue(World world, Spec spec) {
        world.vault.leaseTtl = Duration.ofMinutes(30);
        world.vault.maxTtl = Duration.ofMinutes(50);
        if (spec.receipts) {
            plain(spec, Secret.DB);
            spec.agent = Spec.Agent.RUNS;
        }
    }

    /** Only a file that keeps changing reaches the limit, so every service with the hook reads one. */
    @Test
    void restartingPastTheLimitIsCaught() {
        List<Consumer<World>> sabotages = List.of(
                world -> world.watchdog.rules = rulesWithout("max-restarts"),
                world -> world.tags.put("leasewatch.max-restarts", "5"));

        assertThat(sabotages)
                .allSatisfy(sabotage -> assertThat(firstBreachOf(7, history -> {
                            sabotage.accept(history.world);
                            history.beforeStart = spec -> {
                                if (spec.receipts) {
                                    plain(spec, Fleets.LOOPING);
                                    spec.agent = Spec.Agent.RUNS;
                                    spec.agentContainer = true;
                                }
                            };
                        }))
                        .isEqualTo("max-restarts"));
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
