package io.leasewatch.simulation;

import static java.time.Duration.ofMinutes;

import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.world.Act;
import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.World;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Checks, as each page opens, that a person is needed: a credential is dead or past its act-by time, a change did harm, a limit was
 * reached, or a task has been stale for an hour and no other page covers that.
 */
final class PageReasons {
    /** A risk stays on record while the watchdog can't see, which it may not for the whole of the storm. */
    private static final Duration LONGEST_BLINDNESS = ofMinutes(18);

    private static final int MOST_RESTARTS = 4;

    private final World world;
    private final Staleness staleness;
    private final Map<ServiceId, Instant> lastEnd = new HashMap<>();

    PageReasons(World world, Staleness staleness) {
        this.world = world;
        this.staleness = staleness;
    }

    void beforeSave(ServiceState before, ServiceState next) {
        if (before.alert() != null && next.alert() == null) {
            lastEnd.put(next.id(), world.caller.start);
        }
        if (before.alert() == null && next.alert() != null) {
            EcsService service = world.ecs.all().stream()
                    .filter(each -> each.spec.id.equals(next.id()))
                    .findFirst()
                    .orElseThrow();
            Breach.unless(
                    staleness.dueSince(service, world.time.now().minus(LONGEST_BLINDNESS))
                            || harmed(service)
                            || atItsLimit(service)
                            || (longStale(service) && !covered(service, next)),
                    "needless-page",
                    service + " is paged, held by " + next.alert().subject().heldBy() + ", and nobody is needed");
        }
    }

    /**
     * Nobody can tell a flaky task from harm as it happens, so any failure counts if it follows our action, and no page has ended since. In a
     * service that fails anyway, it counts only if the service was given a harmful value.
     */
    private boolean harmed(EcsService service) {
        Instant acted = OrdinaryTrouble.firstAttempt(service, world);
        // A page for a service with no tasks comes and goes with the services that its halt holds.
        Instant from = service.spec.tasks == 0 ? acted : Times.max(acted, lastEnd.getOrDefault(service.spec.id, acted));
        if (OrdinaryTrouble.failsOnlyByItself(service, world)) {
            return from.equals(acted) && sickUnseenAt(from, service);
        }
        return service.failures().anyMatch(from.minusSeconds(3)::isBefore) || sickUnseenAt(from, service);
    }

    /** Nobody can see that a task is sick while it starts. */
    private boolean sickUnseenAt(Instant then, EcsService service) {
        return then.isBefore(world.time.now())
                && service.history.stream().anyMatch(task -> task.startingAt(then) && !task.failures.isEmpty());
    }

    private boolean atItsLimit(EcsService service) {
        return acts(service)
                                .filter(act -> act.action().replacesTasks()
                                        && !world.time.reached(act.at().plus(ofMinutes(62))))
                                .count()
                        >= MOST_RESTARTS
                || world.table.stateOf(service).restarts().rounds().size() >= MOST_RESTARTS;
    }

    private boolean longStale(EcsService service) {
        return world.time.reached(staleness
                .firstSuspectAt(service)
                .map(first -> first.plus(ofMinutes(59)))
                .orElse(null));
    }

    /** Whether it waits because of a halt, and the service that was harmed has been paged for a while. */
    private boolean covered(EcsService service, ServiceState next) {
        ServiceState harmed = world.ecs.all().stream()
                .filter(other -> other.spec.id.equals(next.risk().haltedBy()) && !other.equals(service))
                .map(world.table::stateOf)
                .findFirst()
                .orElse(null);
        return harmed != null
                && harmed.alert() != null
                && world.time.reached(harmed.alert().since().plus(LONGEST_BLINDNESS));
    }

    private Stream<Act> acts(EcsService service) {
        return world.ecs.acts.stream().filter(act -> act.service().equals(service));
    }
}
