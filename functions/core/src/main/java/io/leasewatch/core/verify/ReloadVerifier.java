package io.leasewatch.core.verify;

import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.FindingKey;
import io.leasewatch.core.fleet.Service;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.judge.TaskHealth;
import io.leasewatch.core.receipt.Delivery;
import io.leasewatch.core.receipt.ReceiptStatus;
import io.leasewatch.core.reload.Outcome;
import io.leasewatch.core.restart.NewTasks;
import io.leasewatch.core.route.Routes;
import io.leasewatch.core.state.Call;
import io.leasewatch.core.state.Claim;
import io.leasewatch.core.state.EventStamp;
import io.leasewatch.core.state.Failures;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.text.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sees whether signals and scripts have worked, and whether they did any harm. */
record ReloadVerifier(JudgedService judged, Claim claim, EventStamp stamp) {
    /** Past this many tasks, a command is taken to fail everywhere. It also bounds the stored state. */
    private static final int MOST_FAILED_RELOADS = 100;

    ServiceState verify(ServiceState state) {
        Optional<String> harm =
                claim.calls().stream().flatMap(call -> harm(call).stream()).findFirst();
        if (harm.isPresent()) {
            ServiceState harmed = state.withFailures(state.failures().withHarm(harm.get()));
            return Attempts.failed(harmed, claim, Set.of(), harm.get() + ", so its siblings won't get the same", stamp);
        }
        if (claim.calls().stream().anyMatch(this::undecided)) {
            return state;
        }
        ServiceState next = state.withFailures(withReloads(state.failures()));
        // A task that a person or its platform stopped shows neither harm nor that the command is safe.
        List<Call> delivered = claim.calls().stream()
                .filter(call -> worked(call) && !stoppedByOthers(call))
                .toList();
        if (delivered.isEmpty() || !delivered.stream().allMatch(this::seen)) {
            return next.withClaim(null);
        }
        Set<FindingKey> stale =
                delivered.stream().flatMap(this::stillStale).map(Finding::key).collect(Collectors.toSet());
        if (!stale.isEmpty()) {
            return Attempts.failed(
                    next, claim, stale, "delivered, and still stale: " + Words.list(new TreeSet<>(stale)), stamp);
        }
        Claim.Probe probe = claim.goal().probe();
        if (probe != null) {
            next = next.trusting(probe.fingerprint());
        }
        List<String> tasks = delivered.stream()
                .map(call -> Objects.requireNonNull(call.taskArn()))
                .distinct()
                .toList();
        return Attempts.verified(next, claim, tasks, "reloaded, and still running", stamp);
    }

    /** What went wrong with the task after the command. The outcome is ignored: a signal that kills the app also loses its result. */
    private Optional<String> harm(Call call) {
        if (call.is(Outcome.Status.NEVER_STARTED)) {
            return Optional.empty();
        }
        String after = " after a " + Words.of(claim.action());
        String id = Task.idOf(Objects.requireNonNull(call.taskArn()));
        Optional<ObservedTask> task = task(call).map(JudgedTask::observed);
        if (task.isPresent()) {
            String container =
                    Objects.requireNonNull(call.reload()).destination().container();
            if (task.get()
                    .task()
                    .container(container)
                    .filter(Task.Container::stopped)
                    .isPresent()) {
                return Optional.of("container " + container + " of task " + id + " stopped" + after);
            }
            boolean sickened = judged.health(task.get()) == TaskHealth.UNHEALTHY
                    && !call.reload().wasUnhealthy();
            return sickened ? Optional.of("task " + id + " turned unhealthy" + after) : Optional.empty();
        }
        // The task is gone. Don't blame the command if its host, a deployment or a scale-in explains that.
        if (stoppedByOthers(call) || awaitsCause(call)) {
            return Optional.empty();
        }
        Service service = judged.service();
        boolean sameDeployment = service == null
                || Objects.equals(service.primaryId(), claim.goal().priorDeployment());
        boolean missed = judged.id().standalone()
                || judged.observed().tasks().size() < judged.desired()
                || judged.observed().tasks().stream()
                        .anyMatch(each -> each.task().createdAt().isAfter(claim.at()));
        return judged.observed().complete() && sameDeployment && !judged.deploying() && missed
                ? Optional.of("task " + id + " stopped" + after)
                : Optional.empty();
    }

    private boolean stoppedByOthers(Call call) {
        List<Task> stopping = judged.observed().details().stopping();
        return stopping != null
                && stopping.stream()
                        .anyMatch(task -> task.arn().equals(call.taskArn())
                                && task.ending() != null
                                && !task.ending().ownFault());
    }

    /** Whether the task is gone, ECS could not be asked why, and there is time to ask again. */
    private boolean awaitsCause(Call call) {
        return task(call).isEmpty()
                && !judged.observed().gone()
                && judged.observed().details().stopping() == null
                && !Times.reached(claim.verifyBy(), stamp.now());
    }

    private boolean undecided(Call call) {
        if (awaitsCause(call) && !call.is(Outcome.Status.NEVER_STARTED)) {
            return true;
        }
        Instant now = stamp.now();
        Instant settledAt = call.settledAt();
        if (settledAt == null) {
            // The sweep died before it stored the outcome. If it stored the delivery, the task is fresh and the wait is
            // over.
            return !Times.reached(claim.verifyBy(), now)
                    && !(Times.reached(claim.answerBy(), now)
                            && task(call).filter(JudgedTask::stale).isEmpty());
        }
        if (call.awaited()) {
            return !Times.reached(claim.verifyBy(), now);
        }
        if (call.is(Outcome.Status.NEVER_STARTED)) {
            return false;
        }
        Claim.Probe probe = claim.goal().probe();
        Duration watch = probe == null ? Duration.ZERO : probe.watch();
        watch = Times.max(watch, unconfirmed(call).orElse(Duration.ZERO));
        if (call.is(Outcome.Status.UNKNOWN)) {
            // The command may still be running, or may not even have reached its host.
            Call.Reload reload = Objects.requireNonNull(call.reload());
            Duration underWay = Routes.rules(reload.destination().route()).inFlight();
            watch = Times.max(watch, underWay.plus(reload.command().timeout()));
        }
        return !Times.reached(settledAt.plus(watch), now)
                || !(seen(call) || Times.reached(claim.verifyBy().plus(watch), now));
    }

    private boolean worked(Call call) {
        return call.is(Outcome.Status.DELIVERED) && unconfirmed(call).isEmpty();
    }

    /** If the command was delivered to an app that must confirm it and has not, the time that {@code confirm} allows. */
    private Optional<Duration> unconfirmed(Call call) {
        if (!call.is(Outcome.Status.DELIVERED)) {
            return Optional.empty();
        }
        List<Delivery> deliveries = Objects.requireNonNull(call.reload()).deliveries();
        return task(call).stream()
                .flatMap(task -> task.secrets().stream())
                .filter(secret -> secret.holding().drifted()
                        && deliveries.stream()
                                .anyMatch(sent -> sent.sameSecret(
                                                secret.policy().container(),
                                                secret.policy().name())
                                        && sent.supersedes()
                                                .containsAll(secret.holding().loads())))
                .flatMap(secret ->
                        Stream.ofNullable(secret.policy().options().timing().confirm()))
                .max(Comparator.naturalOrder());
    }

    private boolean seen(Call call) {
        return judged.observed().complete()
                && task(call)
                        .filter(task -> task.observed().receiptStatus() instanceof ReceiptStatus.Unread)
                        .isEmpty();
    }

    private Failures withReloads(Failures failures) {
        Map<String, Failures.ReloadFailure> reloads = new TreeMap<>(failures.reloads());
        claim.calls().stream().filter(this::worked).forEach(call -> reloads.remove(call.taskArn()));
        for (Call call : claim.calls()) {
            if (!worked(call)) {
                reloads.put(call.taskArn(), worsened(reloads.get(call.taskArn()), call));
            }
        }
        return reloads.size() > MOST_FAILED_RELOADS
                ? failures.withHarm(
                        "the " + Words.of(claim.action()) + " has failed in over " + MOST_FAILED_RELOADS + " tasks")
                : failures.withReloads(reloads);
    }

    private Failures.ReloadFailure worsened(Failures.@Nullable ReloadFailure before, Call call) {
        Optional<Duration> unconfirmed = unconfirmed(call);
        boolean failed = unconfirmed.isPresent() || call.is(Outcome.Status.FAILED) || call.is(Outcome.Status.TIMED_OUT);
        int unknowns =
                (before == null ? 0 : before.unknowns()) + (failed || call.is(Outcome.Status.NEVER_STARTED) ? 0 : 1);
        String what = call.outcome() == null || call.awaited()
                ? "may have run: no result came"
                : unconfirmed
                        .map(time -> "was delivered, and the app noted no load within " + Times.format(time))
                        .orElse(call.outcome().detail());
        return new Failures.ReloadFailure(
                before == null ? claim.at() : before.since(),
                unknowns,
                failed || unknowns >= Failures.MOST_ATTEMPTS || (before != null && before.failed()),
                "the " + Words.of(claim.action()) + " " + what);
    }

    /** The findings that the command should have ended. A later change, or a file not yet rendered, is not its failure. */
    private Stream<Finding> stillStale(Call call) {
        List<Delivery> deliveries = Objects.requireNonNull(call.reload()).deliveries();
        return task(call).stream()
                .flatMap(task -> task.secrets().stream())
                .filter(secret -> deliveries.stream()
                        .anyMatch(sent -> sent.sameSecret(
                                        secret.policy().container(),
                                        secret.policy().name())
                                && Objects.equals(
                                        sent.render(), secret.holding().rendered())))
                .filter(secret -> secret.renderBy() == null && !NewTasks.changedSince(secret, claim))
                .flatMap(secret -> secret.staleFindings().stream());
    }

    private Optional<JudgedTask> task(Call call) {
        return judged.tasks().stream()
                .filter(task -> task.task().arn().equals(call.taskArn()))
                .findFirst();
    }
}
