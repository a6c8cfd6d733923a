package io.leasewatch.simulation;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;

import io.leasewatch.core.state.Claim;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.EcsTask;
import io.leasewatch.core.world.Spec;
import io.leasewatch.core.world.World;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Whether every stale task has become fresh, or is held for a lasting reason and has been alerted on, or has had its evidence lost. */
final class Outcomes {
    /** The holds that only a person can end. */
    private static final Set<String> LASTING =
            Set.of("bad-config", "unsupported", "floating-image", "no-route", "reload-failed", "breaker", "protected");

    /** The holds that last only while something else is wrong. */
    private static final Set<String> QUEUED = Set.of("deploying", "health-floor", "canary", "group", "budget");

    /** A restart keeps its place in the budget until a sweep has verified it, and the next begins a sweep later. */
    private static final Duration TWO_SWEEPS = ofMinutes(6);

    private final World world;
    private final Instant calmSince;
    private final Map<EcsService, Instant> lastRestarting = new HashMap<>();
    private Instant budgetHadRoomAt;

    Outcomes(World world) {
        this.world = world;
        this.calmSince = world.time.now();
        this.budgetHadRoomAt = calmSince;
    }

    /** A task for which that is not yet so, and what holds it. */
    Optional<String> unsettled() {
        noteTheBudget();
        Map<String, String> holds = new HashMap<>();
        world.watchdog
                .last
                .check()
                .plans()
                .forEach(plan -> plan.decisions().forEach((arn, decision) -> {
                    if (decision.hold() != null) {
                        holds.put(arn, decision.hold().by());
                    }
                }));
        boolean stuck = world.ecs.all().stream()
                .anyMatch(service -> (!OrdinaryTrouble.chronic(service) && crippled(service))
                        || service.tasks().stream()
                                .anyMatch(task -> lasting(holds.getOrDefault(task.arn, ""), service.spec)));
        // A service that has been sick all along may keep its own restarts or its group waiting, and never a good
        // change.
        boolean anyChronic = world.ecs.all().stream().anyMatch(OrdinaryTrouble::chronic);
        for (EcsService service : world.ecs.all()) {
            Claim claim = world.table.stateOf(service).claim();
            if (claim != null && claim.surge() != null && !betweenRoutineSurges(claim)) {
                return Optional.of(service + " has a surge that does not end");
            }
            for (EcsTask task : service.tasks()) {
                String hold = holds.getOrDefault(task.arn, "nothing");
                boolean excused = lasting(hold, service.spec)
                        || (hold.equals("budget") && world.time.reached(budgetHadRoomAt.plus(ofHours(5))))
                        || ((stuck || (anyChronic && !hold.equals("canary"))) && QUEUED.contains(hold));
                boolean unseen = hold.equals("nothing") && new Evidence(world).hides(task);
                if ((!task.current() || Leaks.covers(world, task)) && !unseen && !(excused && alerted(service))) {
                    return Optional.of(task + " is stale, and held by " + hold);
                }
            }
        }
        return Optional.empty();
    }

    /** A slow service with a short credential begins its next surge as the last one ends. */
    private boolean betweenRoutineSurges(Claim claim) {
        return claim.at().isAfter(calmSince.plus(ofHours(2)))
                && claim.surge().settledAt() != null
                && claim.surge().protectedUntil().stream().allMatch(world.time::reached);
    }

    /** Credentials that are due go first, and may be enough to fill a small budget for good. */
    private void noteTheBudget() {
        Instant now = world.time.now();
        world.ecs.acts.stream()
                .filter(act ->
                        act.action().replacesTasks() && act.service().spec.readsACredential())
                .forEach(act -> lastRestarting.merge(act.service(), act.at(), Times::max));
        lastRestarting.replaceAll(
                (service, last) -> !now.isAfter(last.plus(TWO_SWEEPS)) && !service.steady() ? now : last);
        long taken = lastRestarting.values().stream()
                .filter(last -> !now.isAfter(last.plus(TWO_SWEEPS)))
                .count();
        if (taken < world.watchdog.settings.budget()) {
            budgetHadRoomAt = now;
        }
    }

    private boolean lasting(String hold, Spec spec) {
        if (hold.equals("halted")) {
            return world.ecs.all().stream().anyMatch(this::mayKeepAHalt);
        }
        String label = spec.labels.getOrDefault("restart", "");
        boolean unpacedRedeploy =
                spec.minimumPercent == 0 && (label.equals("redeploy") || (label.isEmpty() && !spec.daemon));
        return LASTING.contains(hold) || (hold.equals("health-floor") && unpacedRedeploy);
    }

    /**
     * Every change is good by now, so a halt may stand only for a service that failed after our action and can't show that it has healed: it
     * is still not well, it does not hold the change, or it failed again later.
     */
    private boolean mayKeepAHalt(EcsService service) {
        Instant acted = OrdinaryTrouble.firstAttempt(service, world);
        List<Instant> failures =
                service.failures().filter(acted::isBefore).sorted().toList();
        if (service.history.stream()
                .anyMatch(task -> task.stopped()
                        ? task.scaledIn
                                && !task.createdAt.isBefore(acted)
                                && task.files.stream()
                                        .anyMatch(file -> file.loaded.dead(task.createdAt.plus(ofMinutes(10))))
                        : !task.serving() && new Evidence(world).hides(task))) {
            // Its credential is dead, and no evidence can clear the change of that.
            return true;
        }
        return !failures.isEmpty()
                && !OrdinaryTrouble.failsOnlyByItself(service, world)
                && (service.spec.tasks == 0
                        || !service.current()
                        || service.tasks().stream().anyMatch(task -> Leaks.covers(world, task))
                        || service.halted()
                        || failures.get(failures.size() - 1)
                                .isAfter(failures.get(0).plus(ofMinutes(2))));
    }

    /** Whether it will stay short of full strength until someone steps in. */
    private boolean crippled(EcsService service) {
        Spec spec = service.spec;
        Instant longAgo = world.time.now().minus(ofMinutes(45));
        boolean sick = service.tasks().stream().anyMatch(task -> task.readyBy(world.time.now()) && !task.serving());
        return service.halted()
                || (sick
                        && (spec.reaction == Spec.Reaction.SICKENS
                                || world.time.reached(calmSince.plus(ofMinutes(45)))))
                || (service.deployingSince() != null && service.deployingSince().isBefore(longAgo));
    }

    private boolean alerted(EcsService service) {
        return world.watchdog.published.stream()
                .anyMatch(event -> event.type() == Event.Type.ACTION_HELD && service.spec.id.equals(event.service()));
    }
}
