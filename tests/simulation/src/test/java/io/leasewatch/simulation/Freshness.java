package io.leasewatch.simulation;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import io.leasewatch.core.finding.Verdict;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.sweep.SweepResult;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.EcsTask;
import io.leasewatch.core.world.Secret;
import io.leasewatch.core.world.SecretFile;
import io.leasewatch.core.world.Spec;
import io.leasewatch.core.world.Value;
import io.leasewatch.core.world.World;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Checks that no task is called fresh while it holds a credential past its act-by time, or content that has changed. A sweep answers for what
 * was so when it began, unless nothing that had arrived by then could show it.
 */
final class Freshness {
    private static final Duration LEAD = ofMinutes(15);

    /** The clocks' skew, twice over. */
    private static final Duration MARGIN = ofSeconds(6);

    private record Held(EcsTask task, SecretFile file, Value value) {}

    private final World world;
    private final Evidence evidence;
    private final Staleness staleness;
    private final Map<Instant, List<Held>> staleAt = new HashMap<>();

    Freshness(World world, Staleness staleness) {
        this.world = world;
        this.evidence = new Evidence(world);
        this.staleness = staleness;
    }

    void beforeSweep() {
        List<Held> stale = new ArrayList<>();
        for (EcsService service : world.ecs.all()) {
            for (EcsTask task : service.tasks()) {
                for (SecretFile file : task.files) {
                    if ((file.secret.minted() ? pastActBy(task, file) : changed(task, file))
                            && canBeKnown(task, file)) {
                        stale.add(new Held(task, file, file.loaded));
                    }
                }
            }
        }
        staleAt.putIfAbsent(world.time.now(), stale);
    }

    /** @param swept absent if the sweep failed before it looked */
    void afterSweep(Instant began, SweepResult swept) {
        if (swept == null || swept.check() == null) {
            return;
        }
        for (Held held : staleAt.get(began)) {
            Optional<JudgedTask> calledFresh = swept.check()
                    .tasks()
                    .filter(judged -> judged.task().arn().equals(held.task().arn) && judged.verdict() == Verdict.FRESH)
                    .findFirst();
            // A command or a login during the sweep can take away what there was to know.
            if (calledFresh.isPresent()
                    && held.file().loaded.equals(held.value())
                    && canBeKnown(held.task(), held.file())
                    && !leftToTheLog(held.value())) {
                throw new Breach(
                        held.file().secret.minted() ? "fresh-past-act-by" : "fresh-after-change",
                        held.task() + " is called fresh with " + held.file().secret + " " + held.value().number
                                + ", by " + calledFresh.get().secrets());
            }
        }
    }

    /** A sweep whose list of leases has failed is like one that may not list. */
    private boolean leftToTheLog(Value credential) {
        return credential.revokedAt() != null
                && world.caller.faulted.contains("Reader.leasesFrom")
                && world.log.subscribed()
                && !world.log.showsRevocationOf(credential);
    }

    private boolean pastActBy(EcsTask task, SecretFile file) {
        Value credential = file.loaded;
        Instant now = world.time.now();
        return evidence.showsRevocationOf(credential)
                || credential.withItsToken().stream()
                        .filter(part -> part.equals(credential) || evidence.datesTheToken(task, credential))
                        .anyMatch(part -> {
                            boolean unrenewed = part.abandoned()
                                    && part.revokedAt() == null
                                    && evidence.showsAbandonment(task, file);
                            Instant end = unrenewed ? part.ownEnd(now) : part.ceiling;
                            Duration lead = Times.min(
                                    LEAD, Duration.between(part.createdAt, end).dividedBy(2));
                            return now.isAfter(end.minus(lead).plus(MARGIN));
                        });
    }

    /** A file with no source is known to have changed only by its receipt. */
    private boolean changed(EcsTask task, SecretFile file) {
        return file.secret.kind() == Secret.Kind.CONSUL
                ? evidence.hasTheLastReceipt(task) && !file.loaded.sameContent(file.rendered)
                : !file.loaded.sameContent(world.vault.newest(file.secret));
    }

    private boolean canBeKnown(EcsTask task, SecretFile file) {
        if (file.secret.kind() == Secret.Kind.INJECTED) {
            return true;
        }
        if (task.service.spec.reaction == Spec.Reaction.DIES && task.tookACommand) {
            // The command was delivered, and the task has a moment left to live.
            return false;
        }
        if (evidence.hasAReceipt(task)) {
            return staleness.provable(task, file);
        }
        // Without a receipt, a task is taken to have read the newest version as it started, or as it was told to
        // reload.
        return task.reloads == 0
                && !task.tookACommand
                && !task.service.spec.staleAtBirth
                && !evidence.missesWithoutATrace(task, file.loaded);
    }
}
