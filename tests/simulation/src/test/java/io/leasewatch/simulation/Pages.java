package io.leasewatch.simulation;

import static java.time.Duration.ofMinutes;

import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.World;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Checks that a service's pages and their ends take turns, and that none stays open for a service that is well. */
final class Pages {
    /** A task with no health check shows that it has recovered only by staying up, which takes this many more sweeps. */
    private static final int SWEEPS_TO_SHOW_HEALTH = 1;

    /** A halt ends after another soak, in which some task outlives the time that the harm took to show. */
    private static final int SWEEPS_TO_HEAL = 65;

    private Pages() {}

    static void check(World world) {
        List<EcsService> lingering = new ArrayList<>(world.ecs.all());
        for (int sweeps = 0; ; sweeps++) {
            Set<ServiceId> open = openPages(world);
            lingering.removeIf(service -> !open.contains(service.spec.id) || !well(world, service));
            if (lingering.isEmpty()) {
                return;
            }
            for (EcsService service : lingering) {
                boolean halted = world.table.stateOf(service).trials().values().stream()
                        .anyMatch(trial -> trial.failure() != null);
                Breach.unless(
                        sweeps < (halted ? SWEEPS_TO_HEAL : SWEEPS_TO_SHOW_HEALTH),
                        "pages",
                        service + " is well, and its page is still open");
            }
            world.time.pass(ofMinutes(1));
            world.watchdog.sweep();
        }
    }

    private static Set<ServiceId> openPages(World world) {
        Set<ServiceId> open = new HashSet<>();
        // An event that the bus refused comes later, so only the history has their order.
        Set<Event> published = Set.copyOf(world.watchdog.published);
        world.table.history.stream().filter(published::contains).forEach(event -> {
            if (event.type() == Event.Type.AT_RISK) {
                Breach.unless(open.add(event.service()), "pages", event.service() + " was paged twice for one risk");
            } else if (event.type() == Event.Type.AT_RISK_ENDED) {
                Breach.unless(open.remove(event.service()), "pages", event.service() + " got an end with no page");
            }
        });
        return open;
    }

    private static boolean well(World world, EcsService service) {
        ServiceState state = world.table.stateOf(service);
        // A page stays open with a halt that is final, or that holds another service.
        boolean finalHalt = state.trials().values().stream()
                .anyMatch(trial -> trial.failure() != null && (trial.healedAt() != null || trial.detached()));
        boolean holdsAnother = world.ecs.all().stream()
                .map(world.table::stateOf)
                .anyMatch(other -> other.risk() != null
                        && service.spec.id.equals(other.risk().haltedBy()));
        return (service.deleted() || (service.spec.tasks == 0 && service.tasks().isEmpty()))
                ? !holdsAnother
                : service.steady()
                        && service.current()
                        && state.findings().isEmpty()
                        && !finalHalt
                        && !OrdinaryTrouble.chronic(service);
    }
}
