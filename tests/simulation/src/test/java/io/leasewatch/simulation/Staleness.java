package io.leasewatch.simulation;

import static java.time.Duration.ofSeconds;

import io.leasewatch.core.receipt.Delivery;
import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.EcsTask;
import io.leasewatch.core.world.SecretFile;
import io.leasewatch.core.world.Value;
import io.leasewatch.core.world.World;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Which tasks give the watchdog a right to act, from what they really hold. */
final class Staleness {
    /** The clocks' skew, twice over. */
    private static final Duration MARGIN = ofSeconds(6);

    private final World world;
    private final Map<EcsService, Instant> lastSuspect = new HashMap<>();

    Staleness(World world) {
        this.world = world;
    }

    /** Called whenever a suspect task may be about to stop being one. */
    void note(EcsService service) {
        if (service.tasks().stream().anyMatch(this::suspect)) {
            lastSuspect.put(service, world.time.now());
        }
    }

    boolean suspectSince(EcsService service, Instant then) {
        note(service);
        return lastSuspect.containsKey(service) && !lastSuspect.get(service).isBefore(then);
    }

    private boolean suspect(EcsTask task) {
        return task.running() && (!task.current() || task.files.stream().anyMatch(file -> suspect(task, file)));
    }

    private boolean suspect(EcsTask task, SecretFile file) {
        Value held = file.loaded;
        if (!held.equals(file.rendered) || (file.secret.minted() && pastHalfItsLife(held))) {
            return true;
        }
        return !provable(task, file);
    }

    private boolean pastHalfItsLife(Value lease) {
        Duration half = Duration.between(lease.createdAt, lease.ceiling).dividedBy(2);
        // Without its receipt, a lease is as old as its task.
        return world.time.reached(lease.createdAt.plus(half).minusSeconds(10).minus(MARGIN));
    }

    /** Whether anything in the table, or in ECS, could show that the task holds what it does. */
    private boolean provable(EcsTask task, SecretFile file) {
        Optional<Delivery> delivery = world.table.deliveries(List.of(task.id)).getOrDefault(task.id, List.of()).stream()
                .filter(each -> each.secret().equals(file.secret.name()))
                .findFirst();
        long filed = world.table.sequenceOf(task);
        if (filed == 0) {
            Instant read = task.service.spec.receipts
                    ? task.createdAt
                    : delivery.map(Delivery::at).orElse(task.createdAt);
            return file.secret.minted() || file.loaded.createdAt.plus(MARGIN).isBefore(read);
        }
        boolean delivered = delivery.map(Delivery::render)
                .filter(render -> render.digest().equals(file.loaded.digest()))
                .isPresent();
        return task.reloads == 0 || (filed == task.sequence && (file.noted.equals(file.loaded) || delivered));
    }
}
