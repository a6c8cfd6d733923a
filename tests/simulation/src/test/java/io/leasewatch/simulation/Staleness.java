package io.leasewatch.simulation;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import io.leasewatch.core.receipt.Delivery;
import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.EcsTask;
import io.leasewatch.core.world.Secret;
import io.leasewatch.core.world.SecretFile;
import io.leasewatch.core.world.Value;
import io.leasewatch.core.world.World;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Which tasks give the watchdog a right to act, from what they really hold. */
final class Staleness {
    /** The clocks' skew, twice over. */
    private static final Duration MARGIN = ofSeconds(6);

    private static final Duration LEAD = ofMinutes(15);
    private static final Duration USUAL_ROLLOUT = ofMinutes(5);

    private final World world;
    private final Map<EcsService, Duration> longest = new HashMap<>();
    private final Map<EcsService, Instant> lastSuspect = new HashMap<>();

    private final Map<EcsService, Instant> firstSuspect = new HashMap<>();
    private final Map<EcsService, Instant> lastDue = new HashMap<>();

    Staleness(World world) {
        this.world = world;
    }

    /** Called whenever a suspect task may be about to stop being one. */
    void note(EcsService service) {
        if (service.tasks().stream().anyMatch(this::suspect)) {
            lastSuspect.put(service, world.time.now());
            firstSuspect.putIfAbsent(service, world.time.now());
            if (service.tasks().stream().anyMatch(task -> task.files.stream().anyMatch(file -> due(task, file)))) {
                lastDue.put(service, world.time.now());
            }
        }
    }

    boolean suspectSince(EcsService service, Instant then) {
        note(service);
        return lastSuspect.containsKey(service) && !lastSuspect.get(service).isBefore(then);
    }

    Optional<Instant> firstSuspectAt(EcsService service) {
        return Optional.ofNullable(firstSuspect.get(service));
    }

    /** Whether a task has held a credential that was dead or past its act-by time, at any time from then until now. */
    boolean dueSince(EcsService service, Instant then) {
        note(service);
        return lastDue.containsKey(service) && !lastDue.get(service).isBefore(then);
    }

    /** Only a receipt shows that a task has let a lease go, so the last load that it noted counts too. */
    private boolean due(EcsTask task, SecretFile file) {
        return file.secret.minted()
                && (new Evidence(world).mayEndUnseen(task, file)
                        || Stream.of(file.loaded, file.noted)
                                .anyMatch(lease -> lease.dead(world.time.now()) || endsSoon(lease)));
    }

    private boolean suspect(EcsTask task) {
        return task.running()
                && (!task.current()
                        || Leaks.mayCover(world, task)
                        || task.files.stream().anyMatch(file -> suspect(task, file)));
    }

    private boolean suspect(EcsTask task, SecretFile file) {
        Value held = file.loaded;
        if (!held.equals(file.rendered)
                || (file.secret.minted() ? endsSoon(held) : held.number != world.vault.current(file.secret).number)) {
            return true;
        }
        return !provable(task, file);
    }

    /** Whether the credential or its token is within the lead time of its ceiling, or of the end of a term that nobody will renew. */
    boolean endsSoon(Value credential) {
        return credential.withItsToken().stream()
                .anyMatch(part ->
                        withinItsLeadTime(part, part.abandoned() ? part.ownEnd(world.time.now()) : part.ceiling));
    }

    /** The lead time is 15 minutes, or what it takes to restart every service in turn, but never over half of a life. */
    private boolean withinItsLeadTime(Value lease, Instant end) {
        Duration queue = Duration.ZERO;
        for (EcsService service : world.ecs.all()) {
            if (service.spec.readsACredential()) {

                Duration timed = world.table.stateOf(service).restarts().rollout();
                Duration rollout = longest.merge(
                        service,
                        timed == null || timed.compareTo(USUAL_ROLLOUT) < 0 ? USUAL_ROLLOUT : timed,
                        (a, b) -> a.compareTo(b) > 0 ? a : b);
                boolean paced = service.spec.maximumPercent < 200 || service.spec.labels.containsKey("restart");
                queue = queue.plus(rollout.plusMinutes(1)
                        .multipliedBy(paced ? Math.max(1, service.tasks().size()) : 1));
            }
        }
        Duration half = Duration.between(lease.createdAt, end).dividedBy(2);
        Duration lead = Collections.min(List.of(half, Collections.max(List.of(LEAD, queue))));
        // Without its receipt, a lease is as old as its task.
        return world.time.reached(end.minus(lead).minusSeconds(10).minus(MARGIN));
    }

    /** Whether anything in the table, or in ECS, could show that the task holds what it does. */
    boolean provable(EcsTask task, SecretFile file) {
        if (file.secret.kind() == Secret.Kind.INJECTED) {
            return file.loaded.createdAt.plus(MARGIN).isBefore(task.createdAt);
        }
        Optional<Delivery> delivery = world.table.deliveries(List.of(task.id)).getOrDefault(task.id, List.of()).stream()
                .filter(each -> each.secret().equals(file.secret.name()))
                .findFirst();
        long filed = world.table.sequenceOf(task);
        if (filed == 0) {
            if (task.reloads > 0 && world.log.subscribed() && !world.log.has(task, file.loaded)) {
                return false;
            }
            Instant read = task.service.spec.receipts
                    ? task.createdAt
                    : delivery.map(Delivery::at).orElse(task.createdAt);
            return file.secret.minted() || file.loaded.createdAt.plus(MARGIN).isBefore(read);
        }
        boolean delivered = delivery.map(Delivery::render)
                .filter(render -> render.digest().equals(file.loaded.digest()))
                .isPresent();
        return task.reloads == 0 || (filed == task.sequence && (file.noted.sameContent(file.loaded) || delivered));
    }
}
