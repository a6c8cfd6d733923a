package io.leasewatch.simulation;

import static java.time.Duration.ofMinutes;

import io.leasewatch.core.state.Action;
import io.leasewatch.core.state.Claim;
import io.leasewatch.core.world.Act;
import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.EcsTask;
import io.leasewatch.core.world.Spec;
import io.leasewatch.core.world.World;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Checks that no restart lowers capacity unasked, and that a surge leaves others' counts and protections as they set them. */
final class Capacity {
    private final World world;
    private final Map<EcsTask, Instant> protectedSince;

    /** The services whose count the watchdog has raised, and nobody has changed since. */
    private final Set<EcsService> raised = new HashSet<>();

    private final Map<EcsService, Instant> scaledByOthers = new HashMap<>();
    private final Map<EcsTask, Instant> touched = new HashMap<>();
    private long servingBeforeLowering;

    /** @param protectedSince when a sweep first began with the app's protection on each task */
    Capacity(World world, Map<EcsTask, Instant> protectedSince) {
        this.world = world;
        this.protectedSince = protectedSince;
        world.beforeOwnerScales = this::beforeOwnerScales;
        world.beforeScale = this::beforeScale;
        world.afterScale = this::afterScale;
        world.beforeProtection = this::checkProtection;
    }

    boolean raised(EcsService service) {
        return raised.contains(service) && !service.deleted();
    }

    /** A service with no room for another task, or whose deployment has failed, can be restarted in no other way. */
    void check(Act act, Instant began) {
        EcsService service = act.service();
        Spec spec = service.spec;
        boolean lowers = act.action() == Action.STOP
                || (act.action() == Action.REDEPLOY && (spec.tasks * spec.minimumPercent + 99) / 100 < spec.tasks);
        boolean noOtherWay = spec.tasks * spec.maximumPercent / 100 <= spec.tasks
                || service.halted()
                || service.deployingSince() != null;
        boolean asked = List.of("stop", "redeploy").contains(spec.labels.getOrDefault("restart", ""));
        Breach.unless(
                !lowers || asked || noOtherWay || changedSince(service, began),
                "capacity",
                act + ", which takes tasks down before it replaces them");
    }

    /** A count that is set to what it already was leaves no trace. */
    private void beforeOwnerScales(EcsService service, int count) {
        if (count != service.spec.tasks) {
            scaledByOthers.put(service, world.time.now());
            raised.remove(service);
        }
    }

    private void beforeScale(EcsService service, int count) {
        Claim claim = world.table.stateOf(service).claim();
        Breach.unless(claim != null, "twice", service + " is scaled with no claim");
        Instant began = world.caller.start;
        int from = claim.surge().from();
        int to = claim.surge().to();
        int now = service.spec.tasks;
        Breach.unless(
                changedSince(service, began) || (count == to && now == from) || (count == from && now == to),
                "their-count",
                service + " is scaled to " + count + ", although its count is " + now);
        servingBeforeLowering = 0;
        if (count == to) {
            Breach.unless(
                    to <= from * service.spec.maximumPercent / 100,
                    "maximum-percent",
                    service + " is scaled from " + from + " to " + to);
            raised.add(service);
            return;
        }
        raised.remove(service);
        if (!changedSince(service, began) && service.deployingSince() == null) {
            // A task that has only just come up may not have been seen to.
            servingBeforeLowering = service.tasks().stream()
                    .filter(task -> task.wellSince(began)
                            && task.readyBy(began.minusSeconds(45))
                            && runsTheOldCode(task, claim))
                    .count();
        }
    }

    private static boolean runsTheOldCode(EcsTask task, Claim claim) {
        return task.service.history.stream()
                .anyMatch(old -> old.createdAt.isBefore(claim.at()) && old.digest.equals(task.digest));
    }

    private void afterScale(EcsService service) {
        Instant began = world.caller.start;
        long left = service.history.stream()
                .filter(task -> task.servedSince(began) && (!task.scaledIn || lostItsProtection(task, began)))
                .count();
        Breach.unless(
                left >= Math.min(servingBeforeLowering, service.spec.tasks),
                "capacity",
                "scaling " + service + " in leaves " + left + " serving");
    }

    /** Whether a protection that the sweep saw, and left alone, has ended since. */
    private boolean lostItsProtection(EcsTask task, Instant began) {
        return task.protectedUntil.isAfter(began)
                && touched.getOrDefault(task, Instant.MIN).isBefore(began);
    }

    private void checkProtection(EcsTask task) {
        touched.put(task, world.time.now());
        Breach.unless(
                !task.scaleInProtected
                        || protectedSince.getOrDefault(task, Instant.MAX).isAfter(world.caller.start),
                "their-protection",
                "the app's protection of " + task + " is overwritten");
        protectedSince.remove(task);
    }

    /** A protection whose reply was lost in the storm is left to lapse, so only a later one must have been lifted. */
    void checkNothingIsLeft(Instant calmSince) {
        Instant lapsed = calmSince.plus(ofMinutes(8));
        for (EcsService service : world.ecs.all()) {
            Breach.unless(!raised(service), "left-larger", service + " is left with " + service.spec.tasks + " tasks");
            Breach.unless(
                    service.deleted()
                            || service.tasks().stream()
                                    .noneMatch(task -> !world.time.reached(task.protectedUntil)
                                            && task.protectedUntil.isAfter(lapsed)),
                    "left-protected",
                    service + " is left with the watchdog's protection");
        }
    }

    private boolean changedSince(EcsService service, Instant then) {
        return !scaledByOthers.getOrDefault(service, Instant.MIN).isBefore(then);
    }
}
