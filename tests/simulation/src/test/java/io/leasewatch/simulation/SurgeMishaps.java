package io.leasewatch.simulation;

import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.EcsTask;
import io.leasewatch.core.world.Fault;
import io.leasewatch.core.world.World;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;

/** What happens between the steps of a surge. Left to chance alone, few mishaps would fall into those minutes. */
record SurgeMishaps(World world, Dice dice, Instant end) {
    static void storm(World world, Dice dice, Duration length) {
        var mishaps = new SurgeMishaps(world, dice, world.time.now().plus(length));
        world.afterScale = world.afterScale.andThen(service -> {
            if (dice.percent(40)) {
                world.time.after(dice.seconds(0, 100), () -> mishaps.strike(service));
            }
        });
    }

    private void strike(EcsService service) {
        Duration length = dice.seconds(60, 400);
        if (service.deleted()
                || service.tasks().isEmpty()
                || world.time.now().plus(length).isAfter(end)) {
            return;
        }
        int kind = dice.between(0, 99);
        if (kind < 35) {
            service.scale(Math.max(0, service.spec.tasks + dice.between(-3, 1)));
        } else if (kind < 55) {
            crashAtTheNext(dice.oneOf(List.of("Restarter.protect", "Restarter.release", "Restarter.scale")));
        } else if (kind < 65) {
            service.deploy();
        } else if (kind < 75) {
            world.order(Control.Kind.PAUSE, service, length);
        } else if (kind < 85) {
            protect(dice.oneOf(service.tasks()), length);
        } else if (kind < 93) {
            dice.oneOf(service.tasks()).loseHost();
        } else {
            enforce(false);
            world.time.after(length, () -> enforce(true));
        }
    }

    private void protect(EcsTask task, Duration length) {
        world.time.note(task, "gets scale-in protection for " + length);
        task.scaleInProtected = true;
        world.time.after(length, () -> {
            task.scaleInProtected = false;
            task.protectedUntil = world.time.now();
            task.service.schedule();
        });
    }

    private void crashAtTheNext(String call) {
        Function<String, Fault> others = world.faults;
        Fault crash = dice.oneOf(List.of(Fault.CRASH_BEFORE, Fault.CRASH_AFTER));
        boolean[] done = {false};
        world.faults = made -> {
            if (done[0] || !made.equals(call)) {
                return others.apply(made);
            }
            done[0] = true;
            return crash;
        };
    }

    private void enforce(boolean on) {
        world.time.note("the stack", on ? "enforces" : "observes");
        Settings was = world.watchdog.settings;
        world.watchdog.settings =
                new Settings(was.clusters(), on, was.budget(), was.routes(), was.ignoredSecrets(), was.ownerTag());
    }
}
