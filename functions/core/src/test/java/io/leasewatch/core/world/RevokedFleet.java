package io.leasewatch.core.world;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The program behind {@code bench backlog}: 300 services lose their leases at once. It prints the seconds of one rollout,
 * the seconds until every service is fresh, and the number of restarts. The benchmark also compiles it against the
 * world of the build that it is compared with, so it uses only what both worlds have.
 */
public final class RevokedFleet {
    private static final Duration STEP = ofSeconds(1);

    private RevokedFleet() {}

    public static void main(String[] arguments) {
        var world = new World();
        List<EcsService> services = IntStream.range(0, 300)
                .mapToObj(number -> world.service("s" + number).reads(Secret.DB).start())
                .toList();
        world.time.pass(ofMinutes(2));
        services.get(0).deploy();
        long rollout = secondsUntilWell(world, services.subList(0, 1));

        // The world makes one call after another, where a sweep overlaps eight or more of 10 ms.
        world.latency = ofMillis(1);
        world.watchdog.wakeUps = true;
        for (int minute = 0; minute < ofHours(6).toMinutes(); minute++) {
            world.time.after(ofMinutes(minute), world.watchdog::sweep);
        }
        world.time.pass(ofSeconds(150));
        services.forEach(service -> service.tasks().forEach(task -> revokeUnnoticed(world, task)));
        System.out.println(rollout + " " + secondsUntilWell(world, services) + " " + world.ecs.acts.size());
    }

    /**
     * A connection that is open outlives its lease, so the health check goes on passing. A service whose tasks all failed
     * it would not wait for the budget.
     */
    private static void revokeUnnoticed(World world, EcsTask task) {
        task.revoke();
        task.files.get(0).loaded = world.vault.read(Secret.DB);
    }

    private static boolean well(EcsService service, Instant now) {
        return service.steady()
                && service.tasks().stream()
                        .noneMatch(task -> task.files.get(0).noted.dead(now));
    }

    private static long secondsUntilWell(World world, List<EcsService> services) {
        Instant start = world.time.now();
        do {
            world.time.pass(STEP);
            if (world.time.reached(start.plus(ofHours(5)))) {
                throw new IllegalStateException("The services were not fresh after five hours.");
            }
        } while (!services.stream().allMatch(service -> well(service, world.time.now())));
        return Duration.between(start, world.time.now()).toSeconds();
    }
}
