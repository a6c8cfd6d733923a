package io.leasewatch.simulation;

import static java.time.Duration.ofSeconds;

import io.leasewatch.core.text.Times;
import io.leasewatch.core.world.Act;
import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.EcsTask;
import io.leasewatch.core.world.Spec;
import io.leasewatch.core.world.World;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** What goes wrong in any week, and has nothing to do with a secret: a service that is sick already, flaky tasks, and maintenance. */
final class OrdinaryTrouble {
    private final World world;
    private final Dice dice;
    private final List<EcsService> services;

    OrdinaryTrouble(World world, Dice dice, List<EcsService> services) {
        this.world = world;
        this.dice = dice;
        this.services = services;
    }

    /** Whether its tasks fail whatever they hold. */
    static boolean chronic(EcsService service) {
        return service.spec.chronicallySick || service.spec.crashesAfter != null;
    }

    /** Whether it can be told that no change made it fail. A dead lease would have explained its old trouble, and so hides that. */
    static boolean failsOnlyByItself(EcsService service, World world) {
        return chronic(service)
                && !world.lateFailures.anyHarmful(service)
                && service.history.stream()
                        .flatMap(task -> task.files.stream()
                                .filter(file ->
                                        file.loaded.dead(world.time.now()) || file.noted.dead(world.time.now())))
                        .findAny()
                        .isEmpty();
    }

    /** When the watchdog first set out to change the service, whether or not its call arrived. */
    static Instant firstAttempt(EcsService service, World world) {
        return Stream.concat(
                        world.ecs.acts.stream()
                                .filter(act -> act.service().equals(service))
                                .map(Act::at),
                        world.table.stateOf(service).trials().values().stream()
                                .map(trial -> trial.taking().at()))
                .reduce(Instant.MAX, Times::min);
    }

    /** It comes a while before the watchdog's first sweep. */
    void sickenOne() {
        EcsService service = dice.oneOf(services);
        int kind = dice.between(0, 99);
        if (kind < 3) {
            service.spec.crashesAfter = dice.seconds(60, 200);
        } else if (kind < 6 && service.spec.healthCheck) {
            service.spec.chronicallySick = true;
        } else if (kind < 12 && service.spec.healthCheck) {
            service.task(0).sicken();
        }
        service.tasks().stream().filter(task -> task.readyBy(world.time.now())).forEach(EcsTask::ail);
    }

    void storm(Duration length) {
        int seconds = (int) length.toSeconds();
        if (dice.percent(25)) {
            world.time.after(dice.seconds(seconds / 4, seconds - 120), this::flake);
        }
        if (dice.percent(15)) {
            world.time.after(dice.seconds(seconds / 4, seconds - 240), this::maintain);
        }
    }

    private void flake() {
        EcsService service = lastActedOn();
        service.tasks().stream()
                .filter(task -> service.spec.healthCheck && task.serving())
                .findFirst()
                .ifPresent(task -> {
                    task.sicken();
                    world.time.after(dice.seconds(30, 100), () -> {
                        if (world.lateFailures.failedAt(task) == null
                                && service.spec.reaction != Spec.Reaction.SICKENS) {
                            task.recover();
                        }
                    });
                });
        if (dice.percent(50)) {
            world.time.after(dice.seconds(300, 600), () -> {
                if (!service.deleted()) {
                    service.deploy();
                }
            });
        }
    }

    private void maintain() {
        EcsService service = lastActedOn();
        for (int i = 0; i < 4; i++) {
            world.time.after(
                    ofSeconds(70L * i),
                    () -> service.tasks().stream().findFirst().ifPresent(task -> task.replace("Fargate retires it")));
        }
    }

    /** Trouble in the service that has just taken a change is the easiest to blame on that change. */
    private EcsService lastActedOn() {
        return world.ecs.acts.isEmpty()
                ? dice.oneOf(services)
                : world.ecs.acts.get(world.ecs.acts.size() - 1).service();
    }
}
