package io.leasewatch.simulation;

import io.leasewatch.core.state.Action;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.world.Act;
import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.EcsTask;
import io.leasewatch.core.world.Registry;
import io.leasewatch.core.world.Secret;
import io.leasewatch.core.world.Spec;
import io.leasewatch.core.world.World;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Checks that no restart ships new code, or takes down a task whose replacement can't pull its image. */
final class Images {
    /** The holds that an ECR which stops answering must not end. */
    private static final Set<String> KNOWN_BAD = Set.of("floating-image", "image-missing");

    private final World world;

    /** When a sweep last began with the service held by any other safety rule. */
    private final Map<EcsService, Instant> lastWaiting = new HashMap<>();

    Images(World world) {
        this.world = world;
    }

    void beforeSweep() {
        for (EcsService service : world.ecs.all()) {
            ServiceState.Held held = world.table.stateOf(service).held();
            if (held != null && !KNOWN_BAD.contains(held.by())) {
                lastWaiting.put(service, world.time.now());
            }
        }
    }

    void check(Act act, Instant began) {
        Spec spec = act.service().spec;
        if (!spec.image.startsWith(Registry.ECR)) {
            Breach.unless(
                    act.action() == Action.STOP || !spec.image.endsWith(":latest"),
                    "floating-image",
                    act + ", which may pull new code");
            return;
        }
        // If ECR does not answer, a lease that is due goes unchecked, and so does any restart that has waited.
        boolean unanswered = world.caller.faulted.contains("Fleet.image");
        boolean waited = !lastWaiting.getOrDefault(act.service(), Instant.MIN).isBefore(began);
        if (unanswered && (waited || spec.secrets.contains(Secret.DB))) {
            return;
        }
        Registry registry = world.ecs.registry;
        boolean pinned = act.action() == Action.STOP && spec.versionConsistency;
        String pulled = pinned ? act.task().digest : registry.digestOf(spec.image);
        List<EcsTask> replaced = act.task() != null
                ? List.of(act.task())
                : act.service().tasks().stream().filter(EcsTask::running).toList();
        boolean newCode = !replaced.isEmpty() && replaced.stream().noneMatch(task -> task.digest.equals(pulled));
        if (registry.changedAt(pulled).isBefore(began)) {
            Breach.unless(!newCode, unanswered ? "image-unchecked" : "floating-image", act + ", which ships new code");
            Breach.unless(
                    registry.has(pulled),
                    unanswered ? "image-unchecked" : "image-missing",
                    act + ", whose replacement can't pull " + pulled);
        }
    }
}
