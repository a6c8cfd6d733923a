package io.leasewatch.simulation;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;

import io.leasewatch.adapters.dynamodb.StoredCopy;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.sweep.Metrics;
import io.leasewatch.core.sweep.SweepResult;
import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.Spec;
import io.leasewatch.core.world.Watchdog;
import io.leasewatch.core.world.World;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** One seeded history: a fleet, a storm, and the calm after it. */
final class History {
    private static final Duration STORM = ofMinutes(15);
    private static final Duration LONGEST_CALM = ofHours(6);

    final World world = new World();

    /** What each sweep publishes. */
    Function<SweepResult, Map<String, Long>> metrics = Metrics::of;

    /** A last change to each service. */
    Consumer<Spec> beforeStart = spec -> {};

    /** The time that the proof of a replacement is given, from that of its request. */
    UnaryOperator<Instant> proofTime = time -> time;

    private final long seed;

    History(long seed) {
        this.seed = seed;
    }

    /** @throws AssertionError that gives the seed and the story, and has the breach as its cause */
    void run() {
        try {
            play(new Dice(seed));
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError(
                    "seed " + seed + ", " + e + "\nreplay it with -Dseed=" + seed + " -Dhistories=1\n"
                            + world.time.story(),
                    e);
        }
    }

    private void play(Dice dice) {
        Watchdog watchdog = world.watchdog;
        if (seed % 10 == 0) {
            world.table.readBack = StoredCopy::of;
        }
        watchdog.settings =
                new Settings(List.of(), true, dice.between(1, 3), watchdog.settings.routes(), List.of(), null);
        world.time.note("the budget", "is " + watchdog.settings.budget());
        world.vault.maxTtl = dice.percent(40) ? ofMinutes(100) : ofMinutes(1420);
        world.skew = () -> dice.seconds(-1, 1);
        world.ecs.runCommandDelay = dice.percent(30) ? dice.seconds(15, 60) : dice.seconds(1, 5);
        Memories.vary(world, dice);
        VaultUsers.vary(world, dice);
        LogMishaps.begin(world, dice);
        List<EcsService> services = Fleets.start(world, dice, beforeStart);
        var trouble = new OrdinaryTrouble(world, new Dice(seed + Integer.MAX_VALUE), services);
        trouble.sickenOne();
        world.time.pass(dice.seconds(700, 3000));

        var referee = new Referee(world);
        var silence = new Silence(world, metrics);
        watchdog.afterSweep = (began, swept) -> {
            Breach.unless(
                    swept == null || Metrics.faults(swept).stream().noneMatch(fault -> fault.contains("unexpected")),
                    "no-bug",
                    "a sweep met an exception");
            Memories.afterSweep(began, swept);
            referee.afterSweep(began, swept);
            silence.afterSweep(began, swept);
            Leaks.checkProofs(world, proofTime);
        };
        world.latency = ofMillis(15);
        watchdog.wakeUps = dice.percent(20);
        new Mishaps(world, dice, services).storm(STORM);
        ImageMishaps.storm(world, dice, services, STORM);
        trouble.storm(STORM);
        // With dice of its own, so that a seed with no leak tells the story that it would without this.
        Leaks.storm(world, new Dice(~seed), STORM);
        SurgeMishaps.storm(world, dice, STORM);
        Writes.storm(world, dice, services, STORM);
        LogMishaps.endAfter(world, STORM);
        for (int minute = 0; minute < STORM.toMinutes(); minute++) {
            world.time.after(ofMinutes(minute), watchdog::sweep);
            if (watchdog.wakeUps) {
                world.time.after(ofMinutes(minute).plusSeconds(30), watchdog::pulse);
            }
        }
        world.time.pass(STORM);
        Instant calmSince = world.time.now();
        calm();
        referee.afterTheCalm(calmSince);
        Pages.check(world);
    }

    private void calm() {
        Instant start = world.time.now();
        var outcomes = new Outcomes(world);
        Optional<String> unsettled = Optional.of("no sweep got through");
        while (unsettled.isPresent()) {
            if (world.time.reached(start.plus(LONGEST_CALM))) {
                throw new Breach("never-fixed", unsettled.get());
            }
            // Sweeps may come further apart, which only makes it harder.
            world.time.pass(world.time.reached(start.plus(ofMinutes(15))) ? ofMinutes(3) : ofMinutes(1));
            if (world.watchdog.sweep().map(SweepResult::check).isPresent()) {
                unsettled = outcomes.unsettled();
            }
        }
    }
}
