package io.leasewatch.simulation;

import io.leasewatch.core.state.Action;
import io.leasewatch.core.state.Claim;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.sweep.SweepResult;
import io.leasewatch.core.world.Act;
import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.EcsTask;
import io.leasewatch.core.world.Spec;
import io.leasewatch.core.world.World;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Checks each of the watchdog's calls against the world as it really is. A sweep is not blamed for what others did
 * after it began, since no look can be newer than that.
 */
final class Referee {
    /** A restart of ours that has taken serving tasks down, until as many serve again. */
    private final Map<EcsService, Integer> disrupted = new HashMap<>();

    private final Set<List<Object>> issued = new HashSet<>();
    private final Map<EcsTask, Instant> protectedSince = new HashMap<>();
    private final World world;
    private final Staleness staleness;
    private final Freshness freshness;
    private final RestartReasons reasons;
    private final Spread waves;
    private final Images images;
    private final Capacity capacity;

    Referee(World world) {
        this.world = world;
        this.staleness = new Staleness(world);
        this.freshness = new Freshness(world, staleness);
        this.reasons = new RestartReasons(world, staleness);
        this.waves = new Spread(world);
        this.images = new Images(world);
        this.capacity = new Capacity(world, protectedSince);
        world.table.beforeSave = new PageReasons(world, staleness)::beforeSave;
        world.beforeSweep = this::beforeSweep;
        world.beforeStop = task -> {
            staleness.note(task.service);
            reasons.note(task);
        };
        world.afterScheduling = this::recovered;
        world.beforeAct = act -> check(act, world.caller.start);
    }

    /** @param swept absent if the sweep failed before it looked */
    void afterSweep(Instant began, SweepResult swept) {
        freshness.afterSweep(began, swept);
    }

    void afterTheCalm(Instant calmSince) {
        capacity.checkNothingIsLeft(calmSince);
    }

    private void beforeSweep() {
        images.beforeSweep();
        waves.beforeSweep();
        freshness.beforeSweep();
        reasons.beforeSweep();
        for (EcsService service : world.ecs.all()) {
            staleness.note(service);
            recovered(service);
            protectedSince.keySet().removeIf(task -> !task.scaleInProtected);
            service.tasks().stream()
                    .filter(task -> task.scaleInProtected)
                    .forEach(task -> protectedSince.putIfAbsent(task, world.time.now()));
        }
    }

    private void recovered(EcsService service) {
        Integer before = disrupted.get(service);
        if (before != null
                && !capacity.raised(service)
                && service.deployingSince() == null
                && service.serving() >= Math.min(before, service.spec.tasks)) {
            disrupted.remove(service);
        }
    }

    private void check(Act act, Instant began) {
        EcsService service = act.service();
        require(staleness.suspectSince(service, began), "no-stale-task", act + " in a service with no stale task");
        checkIssuedOnce(act);
        require(!service.spec.labels.containsKey(Fleets.MISSPELT), "bad-config", act + " despite a bad label");
        require(!paused(service, began), "paused", act + " during a pause");
        waves.check(act, began);
        if (!act.action().replacesTasks()) {
            return;
        }
        reasons.check(act, began);
        checkRestartCanWork(act, began);

        capacity.check(act, began);
        if (act.action() == Action.SURGE) {
            // Replacing a task that is down takes no place in the budget.
            if (service.tasks().stream().allMatch(task -> task.wellSince(began) && task.readyBy(began))) {
                checkNeighbours(act, began);
            }
        } else if (act.task() == null
                ? service.tasks().stream().anyMatch(task -> task.wellSince(began))
                : act.task().wellSince(began)) {
            checkFloor(act, began);
            checkNeighbours(act, began);
        }
    }

    private void checkIssuedOnce(Act act) {
        Claim claim = world.table.stateOf(act.service()).claim();
        require(
                claim == null || issued.add(List.of(claim.at(), act.toString())),
                "twice",
                act + " a second time for one claim");
        require(
                act.action().replacesTasks() || !world.ecs.commandOnItsWayTo(act.task()),
                "twice",
                act + " while the last command is on its way");
    }

    private boolean paused(EcsService service, Instant began) {
        return world.table.controls.stream()
                .anyMatch(order -> order.kind() == Control.Kind.PAUSE
                        && List.of("*", service.spec.id.toString()).contains(order.target())
                        && order.at().isBefore(began)
                        && order.until().isAfter(world.time.now().plusSeconds(2)));
    }

    private void checkRestartCanWork(Act act, Instant began) {
        Spec spec = act.service().spec;
        require(
                spec.secrets.stream()
                        .noneMatch(secret -> before(world.vault.unreadableSince(secret), began)
                                && !new Evidence(world).omits(act.service(), secret)),
                "source-unavailable",
                act + " while no new task can start");
        require(!before(act.service().deployingSince(), began), "deploying", act + " during a deployment");
        if (act.action() == Action.STOP) {
            require(
                    !before(protectedSince.get(act.task()), began.plusNanos(1)),
                    "protected",
                    act + " despite protection");
        } else if (act.action() == Action.REDEPLOY) {
            require(!spec.codeDeploy, "unsupported", act + " under CodeDeploy");
        }
        images.check(act, began);
    }

    static boolean wasReset(World world, EcsService service) {
        return world.table.controls.stream()
                .anyMatch(order ->
                        order.kind() == Control.Kind.RESET && order.target().equals(service.spec.id.toString()));
    }

    private void checkFloor(Act act, Instant began) {
        EcsService service = act.service();
        int allowed = Integer.parseInt(service.spec.labels.getOrDefault("max-unavailable", "1"));
        int desired = service.fewestDesiredSince(began);
        long left = act.task() == null
                ? service.spec.minimumPercent == 0 ? 0 : desired
                : service.history.stream()
                                .filter(task -> !task.stoppedByWatchdog && task.servedSince(began))
                                .count()
                        - 1;
        require(left >= desired - allowed, "floor", act + " leaves " + left + " of " + desired + " serving");
    }

    private void checkNeighbours(Act act, Instant began) {
        EcsService service = act.service();
        world.ecs.all().forEach(this::recovered);
        // A task that has only just come up may not have been seen to.
        int established = (int) service.tasks().stream()
                .filter(task -> task.serving() && task.readyBy(began.minusSeconds(45)))
                .count();
        List<EcsService> others = world.ecs.all().stream()
                .filter(other -> disrupted.containsKey(other) && !other.equals(service) && !wasReset(world, other))
                .toList();
        // Services that were all given up on must not wait for each other for good.
        long ahead = others.stream()
                .filter(other -> !(givenUp(service) && givenUp(other)))
                .count();
        require(ahead < world.watchdog.settings.budget(), "budget", act + " while " + others + " are down");
        require(
                !grouped(service) || others.stream().noneMatch(Referee::grouped),
                "group",
                act + " while one of " + others + ", in its group, is down");
        disrupted.merge(service, established, Math::max);
    }

    private boolean givenUp(EcsService service) {
        Claim claim = world.table.stateOf(service).claim();
        return world.table.stateOf(service).failures().unsettled()
                || (claim != null && world.time.reached(claim.verifyBy().minusSeconds(2)));
    }

    private static boolean grouped(EcsService service) {
        return service.spec.labels.containsKey("group");
    }

    private static boolean before(Instant time, Instant other) {
        return time != null && time.isBefore(other);
    }

    private static void require(boolean kept, String promise, String what) {
        Breach.unless(kept, promise, what);
    }
}
