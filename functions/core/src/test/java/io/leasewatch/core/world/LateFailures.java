package io.leasewatch.core.world;

import static java.time.Duration.ofSeconds;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** Secrets with which an app passes its first health check, and then exits or turns unhealthy. */
public final class LateFailures {
    private final World world;
    private final Map<Value, Boolean> exits = new HashMap<>();
    private final Map<EcsTask, Instant> failedAt = new HashMap<>();

    LateFailures(World world) {
        this.world = world;
    }

    /** Writes a version that makes each app fail once it has held it for this long. */
    public void write(Secret secret, Duration delay, boolean exit) {
        world.vault.write(secret);
        world.time.note(
                secret, "will make an app " + (exit ? "exit" : "unhealthy") + " after " + delay.toSeconds() + "s");
        Value value = world.vault.current(secret);
        exits.put(value, exit);
        tick(secret, value, delay, new HashMap<>());
    }

    /** Whether a task of the service has held a version that fails, at once or later. */
    public boolean anyHarmful(EcsService service) {
        return service.history.stream()
                        .flatMap(task -> task.files.stream())
                        .anyMatch(file -> harmful(file.loaded) || harmful(file.noted))
                || failedAt.keySet().stream().anyMatch(task -> task.service.equals(service));
    }

    public boolean harmful(Value value) {
        return value.bad || exits.containsKey(value);
    }

    public boolean sickens(Value value) {
        return !exits.getOrDefault(value, true);
    }

    /** Absent if it has not failed in this way. */
    public Instant failedAt(EcsTask task) {
        return failedAt.get(task);
    }

    private void tick(Secret secret, Value value, Duration delay, Map<EcsTask, Instant> heldSince) {
        boolean mayBeHeld = world.vault.current(secret).sameContent(value);
        for (EcsService service : world.ecs.all()) {
            for (EcsTask task : service.tasks()) {
                for (SecretFile file : task.files) {
                    if (!file.secret.equals(secret)) {
                        continue;
                    }
                    mayBeHeld |= !failedAt.containsKey(task)
                            && (file.loaded.sameContent(value) || file.rendered.sameContent(value));
                    if (file.loaded.sameContent(value)
                            && world.time.reached(heldSince
                                    .computeIfAbsent(task, unused -> world.time.now())
                                    .plus(delay))
                            && failedAt.putIfAbsent(task, world.time.now()) == null) {
                        // With no health check, a failure shows only if the app exits.
                        if (exits.get(value) || !service.spec.healthCheck) {
                            task.crash("fails on its secret");
                        } else {
                            task.sicken();
                        }
                    }
                }
            }
        }
        if (mayBeHeld) {
            world.time.after(ofSeconds(2), () -> tick(secret, value, delay, heldSince));
        }
    }
}
