package io.leasewatch.simulation;

import io.leasewatch.core.state.Action;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.world.Act;
import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.EcsTask;
import io.leasewatch.core.world.Registry;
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
        String label = spec.labels.getOrDefault("restart", "");
        boolean pinned = act.action() != Action.REDEPLOY && spec.versionConsistency && !spec.codeDeploy;
        if (!spec.image.startsWith(Registry.ECR)) {
            boolean accepted = label.equals("stop") || label.equals("redeploy");
            Breach.unless(
                    pinned || accepted || spec.image.endsWith(":1.0.0"),
                    "floating-image",
                    act + ", which may pull new code");
            return;
        }
        // If ECR does not answer, a lease that is due goes unchecked, and so does any restart that has waited.
        boolean unanswered = world.caller.faulted.contains("Fleet.image");
        boolean waited = !lastWaiting.getOrDefault(act.service(), Instant.MIN).isBefore(began);
        boolean unchecked = unanswered && (waited || spec.readsACredential());
        Registry registry = world.ecs.registry;
        List<EcsTask> replaced = act.task() != null
                ? List.of(act.task())
                : act.service().history.stream()
                        .filter(task -> task.running() || task.servedSince(began))
                        .toList();
        if (pinned && replaced.isEmpty()) {
            return;
        }
        String pulled = pinned ? replaced.get(0).digest : registry.digestOf(spec.image);
        boolean newCode = !label.equals("redeploy")
                && !replaced.isEmpty()
                && replaced.stream().noneMatch(task -> task.digest.equals(pulled));
        if (registry.changedAt(pulled).isBefore(began)) {
            // Every tag in ECR here is of a kind that moves, so only a label lets it go unchecked.
            Breach.unless(
                    !newCode || (unchecked && label.equals("stop")),
                    unanswered && label.equals("stop") ? "image-unchecked" : "floating-image",
                    act + ", which ships new code");
            Breach.unless(
                    unchecked || registry.has(pulled),
                    unanswered ? "image-unchecked" : "image-missing",
                    act + ", whose replacement can't pull " + pulled);
        }
    }
}
