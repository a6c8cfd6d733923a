package io.leasewatch.simulation;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import io.leasewatch.core.text.Times;
import io.leasewatch.core.world.Act;
import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.EcsTask;
import io.leasewatch.core.world.Secret;
import io.leasewatch.core.world.SecretFile;
import io.leasewatch.core.world.Spec;
import io.leasewatch.core.world.Value;
import io.leasewatch.core.world.World;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Checks that nothing is restarted unless, by the evidence that the watchdog had or could have waited for, a task's content changed or a
 * credential was due. An operator's request is a reason too.
 */
final class RestartReasons {
    /** How long an entry of Vault's log is worth waiting for. */
    private static final Duration LOG_DELAY = ofMinutes(3);

    /** The clocks' skew, twice over. */
    private static final Duration MARGIN = ofSeconds(6);

    /** From when a task may be restarted: by all the evidence, and for a sweep that may have missed the task's siblings. */
    private record Allowed(Instant from, Instant aloneFrom) {}

    private final World world;
    private final Evidence evidence;
    private final Staleness staleness;
    private final Map<EcsTask, Instant> lastAllowed = new HashMap<>();

    /** By the evidence that each sweep found. More may arrive while it runs, and it need not see that. */
    private final Map<Instant, Map<EcsTask, Allowed>> bySweep = new HashMap<>();

    RestartReasons(World world, Staleness staleness) {
        this.world = world;
        this.evidence = new Evidence(world);
        this.staleness = staleness;
    }

    void beforeSweep() {
        Map<EcsTask, Allowed> allowed = new HashMap<>();
        for (EcsService service : world.ecs.all()) {
            for (EcsTask task : service.tasks()) {
                Instant alone = allowedFrom(task, false);
                boolean waits = alone.isAfter(Instant.MIN) && alone.isBefore(Instant.MAX);
                allowed.put(task, new Allowed(waits ? allowedFrom(task, true) : alone, alone));
            }
        }
        bySweep.putIfAbsent(world.time.now(), allowed);
    }

    /** Called whenever a task may be about to lose its reason. */
    void note(EcsTask task) {
        if (world.time.reached(allowedFrom(task, true))) {
            lastAllowed.put(task, world.time.now());
        }
    }

    void check(Act act, Instant began) {
        act.service().tasks().forEach(this::note);
        List<EcsTask> tasks = act.task() == null ? act.service().history : List.of(act.task());
        boolean partial = world.caller.faulted.stream().anyMatch(call -> call.startsWith("Fleet."));
        Breach.unless(
                tasks.stream().anyMatch(task -> {
                    Allowed then = bySweep.get(began).get(task);
                    return !lastAllowed.getOrDefault(task, Instant.MIN).isBefore(began)
                            || (then != null && world.time.reached(partial ? then.aloneFrom() : then.from()));
                }),
                "needless-restart",
                act + " although nothing has changed for it, and nothing is due");
    }

    private Instant allowedFrom(EcsTask task, boolean withSiblings) {
        if (!task.running()) {
            return Instant.MAX;
        }
        Instant from = Leaks.mayCover(world, task) ? Instant.MIN : Instant.MAX;
        for (SecretFile file : task.files) {
            if (needsARestart(task, file) || !isKnown(task, file)) {
                return Instant.MIN;
            }
            if (file.secret.kind() == Secret.Kind.KV2) {
                from = Times.min(from, waitEnds(task, file, withSiblings));
            }
        }
        return from;
    }

    private boolean needsARestart(EcsTask task, SecretFile file) {
        Value held = file.loaded;
        if (!file.secret.minted()) {
            return !held.sameContent(world.vault.newest(file.secret));
        }
        boolean atOnce = "changed".equals(task.service.spec.labels.get("when"));
        return held.dead(world.time.now())
                || staleness.endsSoon(held)
                || evidence.mayEndUnseen(task, file)
                || (atOnce && !held.equals(file.rendered));
    }

    private boolean isKnown(EcsTask task, SecretFile file) {
        return (file.secret.kind() != Secret.Kind.INJECTED && knownByTheLog(task)) || staleness.provable(task, file);
    }

    private boolean knownByTheLog(EcsTask task) {
        return task.reloads == 0 && world.log.hasAllOf(task);
    }

    /** For a file whose later versions all have its content: when to give up waiting for evidence of that. */
    private Instant waitEnds(EcsTask task, SecretFile file, boolean withSiblings) {
        if (file.loaded.equals(world.vault.current(file.secret))) {
            return Instant.MAX;
        }
        boolean reported = evidence.hasTheLastReceipt(task);
        Value known = reported ? file.rendered : file.loaded;
        boolean comparable =
                (reported || (!evidence.hasAReceipt(task) && knownByTheLog(task))) && world.log.shows(known);
        List<Value> later = world.vault.versionsAfter(file.secret, known);
        for (int i = later.size(); i > 0; i--) {
            Value version = later.get(i - 1);
            if ((comparable && world.log.shows(version) && version.sameData(known))
                    || (withSiblings && reported && aSiblingRendered(task, file, version))) {
                later = later.subList(i, later.size());
                break;
            }
        }
        if (later.isEmpty()) {
            return Instant.MAX;
        }
        // The log can't tell which keys a template uses. Its word decides, unless the Agent can be asked to render at
        // once.
        Spec spec = task.service.spec;
        if (!(spec.takesOrders && evidence.hasAReceipt(task))
                && later.stream().anyMatch(version -> world.log.shows(version) && !version.sameData(file.loaded))) {
            return Instant.MIN;
        }
        if (spec.receipts && spec.agent == Spec.Agent.RUNS) {
            return later.get(0).createdAt.plus(Spec.AGENT_INTERVAL).minus(MARGIN);
        }
        return comparable ? later.get(0).createdAt.plus(LOG_DELAY).minus(MARGIN) : Instant.MIN;
    }

    private boolean aSiblingRendered(EcsTask task, SecretFile file, Value version) {
        return task.reloads == 0
                && task.service.tasks().stream()
                        .filter(sibling -> sibling.reloads == 0 && evidence.hasTheLastReceipt(sibling))
                        .flatMap(sibling -> sibling.files.stream())
                        .anyMatch(other -> other.loaded.equals(file.loaded) && other.rendered.equals(version));
    }
}
