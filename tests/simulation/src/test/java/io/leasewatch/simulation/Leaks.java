package io.leasewatch.simulation;

import static java.time.Duration.ofSeconds;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.audit.HolderSearch;
import io.leasewatch.core.compare.SecretPath;
import io.leasewatch.core.leak.Holders;
import io.leasewatch.core.state.ReplaceRequest;
import io.leasewatch.core.world.EcsTask;
import io.leasewatch.core.world.Secret;
import io.leasewatch.core.world.World;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** An operator asks for a secret's holders to be replaced, and which tasks that covers by what they really hold. */
final class Leaks {
    /** The clocks' skew, twice over. */
    private static final Duration MARGIN = ofSeconds(6);

    private Leaks() {}

    static void storm(World world, Dice dice, Duration length) {
        if (!dice.percent(20)) {
            return;
        }
        String path = dice.oneOf(List.of(Secret.DB, Fleets.SHARED.get(0))).path();
        world.time.after(dice.seconds(0, (int) length.toSeconds() * 2 / 3), () -> {
            Instant now = world.time.now();
            world.time.note("an operator", "asks to replace the holders of " + path);
            world.table.replaceRequests.add(
                    new ReplaceRequest(path, now, now.plus(ReplaceRequest.LIFE), false, "ada", "a leak", null));
        });
    }

    /**
     * The promise that a proof is never false: it does not exit 0 while a task has loaded what dates from before the
     * request. Nobody writes a new value for a request, so new tasks often read the leaked one again. No proof can know of a
     * read that the log has lost without a trace.
     *
     * @param asked the time that the proof is given, from the request's
     */
    static void checkProofs(World world, UnaryOperator<Instant> asked) {
        for (ReplaceRequest request : world.table.replaceRequests) {
            Optional<EcsTask> holder = world.ecs.all().stream()
                    .flatMap(service -> service.history.stream())
                    .filter(task -> !task.stopped()
                            && task.files.stream()
                                    .anyMatch(file -> file.secret.path().equals(request.path())
                                            && file.loaded.createdAt.isBefore(request.at())
                                            && !new Evidence(world).missesWithoutATrace(task, file.loaded)))
                    .findFirst();
            if (holder.isPresent() && proves(world, request.path(), asked.apply(request.at()))) {
                throw new Breach(
                        "false-proof",
                        "the proof for " + request.path() + " exits 0, and " + holder.get() + " holds it");
            }
        }
    }

    private static boolean proves(World world, String path, Instant before) {
        try {
            return new HolderSearch(world.check(), world.ecs, world.vault, List::of)
                            .run(
                                    new Holders.Query(SecretPath.parse(path), before),
                                    world.watchdog.settings,
                                    false,
                                    world.time.now().plusSeconds(60))
                            .proof()
                    == 0;
        } catch (Unavailable e) {
            return false;
        }
    }

    /** Whether a request may be a reason to replace the task. None is for a task that was created after it. */
    static boolean mayCover(World world, EcsTask task) {
        return world.table.replaceRequests.stream()
                .anyMatch(request -> task.createdAt.isBefore(request.at())
                        && task.files.stream()
                                .anyMatch(file -> file.secret.path().equals(request.path())));
    }

    /** Whether the task still has what it had when a request was made. */
    static boolean covers(World world, EcsTask task) {
        return world.table.replaceRequests.stream()
                .anyMatch(request -> task.createdAt.isBefore(request.at())
                        && task.reloads == 0
                        && task.files.stream()
                                .anyMatch(file -> file.secret.path().equals(request.path())
                                        && file.loaded.createdAt.plus(MARGIN).isBefore(request.at())));
    }
}
