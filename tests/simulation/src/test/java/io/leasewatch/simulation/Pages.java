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

    private Pages() {}

    static void check(World world) {
        List<EcsService> lingering = new ArrayList<>(world.ecs.all());
        for (int sweeps = 0; ; sweeps++) {
            Set<ServiceId> open = openPages(world);
            lingering.removeIf(service -> !open.contains(service.spec.id) || !well(world, service));
            if (lingering.isEmpty()) {
                return;
            }
            Breach.unless(
                    sweeps < SWEEPS_TO_SHOW_HEALTH, "pages", lingering.get(0) + " is well, and its page is still open");
            world.time.pass(ofMinutes(1));
            world.watchdog.sweep();
        }
    }

    private static Set<ServiceId> openPages(World world) {
        Set<ServiceId> open = new HashSet<>();
        world.watchdog.published.stream().distinct().forEach(event -> {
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
        // One that a bad secret keeps crashing looks well between its crashes.
        boolean harmed = state.trials().values().stream().anyMatch(trial -> trial.failure() != null);
        return service.deleted()
                || (service.steady() && service.current() && state.findings().isEmpty() && !harmed);
    }
}
