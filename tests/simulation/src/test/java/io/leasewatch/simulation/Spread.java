package io.leasewatch.simulation;

import static java.time.Duration.ofMinutes;

import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.state.Action;
import io.leasewatch.core.state.Claim;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.Store;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.world.Act;
import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.EcsTask;
import io.leasewatch.core.world.Secret;
import io.leasewatch.core.world.Value;
import io.leasewatch.core.world.World;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Checks how fast a change spreads, and how often a service is restarted, against what really happened. */
final class Spread {
    private static final Duration SOAK = ofMinutes(2);
    private static final int MOST_ROUNDS = 4;

    private record Rendering(EcsTask task, Value value) {}

    private record Halt(ServiceId service, String path, int version) {}

    private final World world;

    /** By the start of each sweep, the halts that it could read. */
    private final Map<Instant, List<Halt>> haltedAtStart = new HashMap<>();

    /** For each version, when each service was first made to take it. */
    private final Map<Value, Map<EcsService, Instant>> takers = new HashMap<>();

    /** For each version, the services that a reload gave it to when the watchdog could not know of it. */
    private final Map<Value, Set<EcsService>> unknownTakers = new HashMap<>();

    /** When a sweep first began with a receipt on file that shows this version in this task. */
    private final Map<Rendering, Instant> reported = new HashMap<>();

    private final Set<List<Object>> downAtTaking = new HashSet<>();
    private final Map<EcsService, List<Instant>> redeploys = new HashMap<>();

    private final Map<EcsService, Instant> firstAttempts = new HashMap<>();

    Spread(World world) {
        this.world = world;
    }

    void beforeSweep() {
        world.ecs.all().forEach(this::noteFirstAttempt);
        haltedAtStart.put(
                world.time.now(),
                world.table.states.values().stream()
                        .map(Store.Stored::state)
                        .flatMap(state -> state.trials().entrySet().stream()
                                .filter(trial -> trial.getValue().failure() != null
                                        && trial.getValue().soakingSince() == null)
                                .map(trial -> new Halt(
                                        state.id(),
                                        trial.getKey(),
                                        Integer.parseInt(
                                                "0" + trial.getValue().version().replaceFirst("@.*|.*Z$", "")))))
                        .toList());
        world.ecs.all().stream()
                .flatMap(service -> service.tasks().stream())
                .filter(task -> world.table.sequenceOf(task) == task.sequence)
                .forEach(task -> task.files.forEach(
                        file -> reported.putIfAbsent(new Rendering(task, file.rendered), world.time.now())));
    }

    /** A service with a lease may overrule the waves and the cap, as a lease that is due goes first. */
    void check(Act act, Instant began) {
        EcsService service = act.service();
        boolean mayOverrule = service.spec.readsACredential();
        for (Secret secret : service.spec.secrets) {
            if (secret.kind() != Secret.Kind.KV2 || new Evidence(world).omits(service, secret)) {
                continue;
            }
            Value value = world.vault.current(secret);
            Map<EcsService, Instant> earlier = takers.computeIfAbsent(value, unused -> new LinkedHashMap<>());
            if (value.createdAt.isBefore(began)
                    && !earlier.containsKey(service)
                    && !allHold(service, secret, value)
                    && loads(act, secret, value)) {
                checkHalt(act, secret, value, began);
                if (couldNotKnow(act, secret, value, began)) {
                    unknownTakers
                            .computeIfAbsent(value, unused -> new HashSet<>())
                            .add(service);
                } else if (!mayOverrule && undisturbed(secret, value)) {
                    checkWave(act, secret, value, earlier, began);
                }
                earlier.put(service, world.time.now());
                if (service.failures().findAny().isPresent()
                        && service.tasks().stream()
                                .noneMatch(task -> task.serving() && task.failures.isEmpty() && task.readyBy(began))) {
                    downAtTaking.add(List.of(service, value));
                }
            }
        }
        if (act.action() == Action.REDEPLOY && !mayOverrule && !Referee.wasReset(world, service)) {
            List<Instant> rounds = redeploys.computeIfAbsent(service, unused -> new ArrayList<>());
            rounds.removeIf(at -> world.time.reached(at.plus(ofMinutes(58))));
            rounds.add(world.time.now());
            Breach.unless(
                    rounds.size() <= MOST_ROUNDS,
                    "max-restarts",
                    act + " is round " + rounds.size() + " within an hour");
        }
    }

    /** Nothing excuses a version that is known to be halted, unless the service has a task that no longer works. */
    private void checkHalt(Act act, Secret secret, Value value, Instant began) {
        boolean halted = haltedAtStart.get(began).stream()
                .anyMatch(halt -> halt.path().equals(secret.path())
                        && halt.version() == value.number
                        && world.ecs.all().stream()
                                .anyMatch(other ->
                                        other.spec.id.equals(halt.service()) && !Referee.wasReset(world, other)));
        boolean rescue = act.service().history.stream()
                .flatMap(task -> task.files.stream())
                .anyMatch(
                        file -> file.loaded.dead(world.time.now().plusSeconds(3)) || file.noted.dead(world.time.now()));
        Breach.unless(
                !halted || rescue || !world.lateFailures.harmful(value), "bad-change", act + " for a halted version");
    }

    /** A reload may bring in a version out of turn only if no receipt had shown it, and Vault did not tell this sweep of that very secret. */
    private boolean couldNotKnow(Act act, Secret secret, Value value, Instant began) {
        return !act.action().replacesTasks()
                && act.service().spec.receipts
                && (!world.caller.secretsSeen.contains(secret.path())
                        || world.caller.faulted.contains("Reader.vaultIdentity"))
                && reported.getOrDefault(new Rendering(act.task(), value), Instant.MAX)
                        .isAfter(began);
    }

    /** A task that holds the version already gains nothing. A reload loads what the file has, which may be an earlier one. */
    private boolean loads(Act act, Secret secret, Value value) {
        if (act.action() == Action.SURGE) {
            Claim claim = world.table.stateOf(act.service()).claim();
            return claim != null
                    && act.service().history.stream()
                            .anyMatch(task -> claim.goal().targets().contains(task.arn) && !holds(task, secret, value));
        }
        if (act.task() != null && holds(act.task(), secret, value)) {
            return false;
        }
        return act.action().replacesTasks()
                || !act.service().spec.receipts
                || act.task().files.stream().anyMatch(file -> file.rendered.equals(value));
    }

    /** A service that its owner has deployed may have the version already, and be restarted for something else. */
    private boolean allHold(EcsService service, Secret secret, Value value) {
        return (service.spec.secrets.size() > 1 || !world.table.replaceRequests.isEmpty() || value.repeats())
                && service.tasks().stream()
                        .filter(task -> !task.files.isEmpty())
                        .allMatch(task -> holds(task, secret, value));
    }

    private static boolean holds(EcsTask task, Secret secret, Value value) {
        return task.files.stream().anyMatch(file -> file.secret.equals(secret) && file.loaded.sameContent(value));
    }

    /** A service that was sick when it took the value, or is stuck behind others, tests nothing: at once if none of its tasks was serving, and else after half an hour. */
    private boolean noCanary(EcsService taker, Instant takenAt, Value value) {
        return downAtTaking.contains(List.of(taker, value))
                || ((taker.failures().anyMatch(takenAt::isAfter) || waitsInLine(taker))
                        && world.time.reached(takenAt.plus(ofMinutes(29))));
    }

    private boolean waitsInLine(EcsService service) {
        ServiceState.Held held = world.table.stateOf(service).held();
        return held != null && held.place() != null;
    }

    private void checkWave(Act act, Secret secret, Value value, Map<EcsService, Instant> earlier, Instant began) {
        // The others can't have been proven before their soak was over.
        int mayBeProven = (int) world.ecs.all().stream()
                .filter(other -> !other.equals(act.service())
                        && tookBy(
                                other,
                                secret,
                                value,
                                world.time.now().minus(SOAK).plusSeconds(3)))
                .count();
        int endOfWave = 2 * Integer.highestOneBit(mayBeProven + 1) - 1;
        List<EcsService> inTurn = earlier.keySet().stream()
                .filter(taker -> !taker.spec.readsACredential()
                        && !unknownTakers.getOrDefault(value, Set.of()).contains(taker)
                        && !noCanary(taker, earlier.get(taker), value))
                .toList();
        Breach.unless(
                !value.bad || inTurn.isEmpty(),
                "bad-change",
                act + " for a bad secret that " + earlier.keySet() + " has already taken");
        Breach.unless(
                inTurn.size() < endOfWave,
                "waves",
                act + " after " + earlier.keySet() + ", of which at most " + mayBeProven + " can have soaked");
        for (EcsService taker : inTurn) {
            Breach.unless(
                    !shows(value, taker, earlier.get(taker), began),
                    "bad-change",
                    act + " for a secret that has made " + taker + " unhealthy");
        }
    }

    /** By its stored trial too, since a service whose call was lost may have got the change in some other way. */
    private boolean tookBy(EcsService service, Secret secret, Value value, Instant time) {
        Instant acted = takers.get(value).get(service);
        return (acted != null && !acted.isAfter(time))
                || service.history.stream()
                        .anyMatch(task -> !task.createdAt.isAfter(time) && holds(task, secret, value));
    }

    /** Whether a task that got the value from us has been unhealthy from it for the whole of this sweep, with nothing else to explain it. */
    private boolean shows(Value value, EcsService taker, Instant takenAt, Instant began) {
        return world.lateFailures.sickens(value)
                && taker.spec.healthCheck
                && taker.tasks().stream().anyMatch(task -> {
                    Instant failed = world.lateFailures.failedAt(task);
                    return failed != null
                            && failed.isBefore(began)
                            && task.readyBy(began)
                            && task.createdAt.isAfter(takenAt)
                            && task.files.stream().anyMatch(file -> file.loaded.equals(value))
                            && task.files.stream().noneMatch(file -> file.loaded.dead(world.time.now()));
                });
    }

    /**
     * Whether the plain rules apply. A reader that is reset, emptied or deleted hands its place over, and one that the last
     * version broke takes this one out of turn.
     */
    private boolean undisturbed(Secret secret, Value value) {
        return world.ecs.all().stream()
                .filter(service -> service.spec.secrets.contains(secret))
                .noneMatch(service -> Referee.wasReset(world, service)
                        || service.fewestDesiredSince(value.createdAt) == 0
                        || brokenEarlier(service, value));
    }

    /** Whether we set out to give the service an earlier version, and one of its tasks has failed since. */
    private boolean brokenEarlier(EcsService service, Value value) {
        Instant attempt = noteFirstAttempt(service);
        return value.number > 2
                && attempt.isBefore(value.createdAt.plus(ofMinutes(2)))
                && service.failures().anyMatch(attempt::isBefore);
    }

    /** A call that was lost shows only in its trial, which a later one replaces. */
    private Instant noteFirstAttempt(EcsService service) {
        return firstAttempts.merge(service, OrdinaryTrouble.firstAttempt(service, world), Times::min);
    }
}
