package io.leasewatch.core.verify;

import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.FindingKey;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.finding.Verdict;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.state.EventStamp;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Opens a finding when a look shows it, and closes it only when a later look shows it gone. */
final class OpenFindings {
    /** Events are stored in the service's item, and must fit in it. Findings past this number are left to the next look. */
    private static final int MOST_NEWS = 50;

    /** The same item holds the open findings. One past this number is still acted on, and is opened when there is room. */
    private static final int MOST_OPEN = 200;

    private OpenFindings() {}

    static ServiceState update(ServiceState before, JudgedService judged, EventStamp stamp) {
        Map<FindingKey, List<JudgedTask>> tasksByKey = new TreeMap<>();
        Map<FindingKey, Finding> examples = new HashMap<>();
        for (JudgedTask task : judged.tasks()) {
            for (Finding finding : task.findings()) {
                if (finding.reason() != Reason.NO_EVIDENCE || !task.awaitsReceipt(stamp.now())) {
                    tasksByKey
                            .computeIfAbsent(finding.key(), unused -> new ArrayList<>())
                            .add(task);
                    examples.putIfAbsent(finding.key(), finding);
                }
            }
        }
        ServiceState state = before;
        List<ServiceState.OpenFinding> open = new ArrayList<>();
        for (ServiceState.OpenFinding finding : before.findings()) {
            if (tasksByKey.remove(finding.key()) != null
                    || !seenGone(finding, before, judged)
                    || state.unsent().size() >= MOST_NEWS) {
                open.add(finding);
            } else {
                state = state.withEvent(closed(finding, outcome(finding, judged), judged.id(), stamp));
            }
        }
        List<Finding> news = tasksByKey.keySet().stream()
                .map(key -> Objects.requireNonNull(examples.get(key)))
                .sorted(Comparator.comparing(finding -> !finding.stale()))
                .limit(Math.max(0, MOST_NEWS - state.unsent().size()))
                .toList();
        for (Finding finding : news) {
            if (!hasRoomFor(finding, open)) {
                continue;
            }
            open.add(new ServiceState.OpenFinding(finding.secret(), finding.reason(), stamp.now()));
            state = state.withEvent(
                    opened(finding, Objects.requireNonNull(tasksByKey.get(finding.key())), judged.id(), stamp));
        }
        return state.withFindings(open);
    }

    /** Stale and unknown findings each have half of the room, so that neither kind can crowd out the other. */
    private static boolean hasRoomFor(Finding finding, List<ServiceState.OpenFinding> open) {
        return open.stream()
                        .filter(other ->
                                other.reason().verdict() == finding.reason().verdict())
                        .count()
                < MOST_OPEN / 2;
    }

    /** A finding is fixed only if the check that found it is still made. */
    private static Event.Closure outcome(ServiceState.OpenFinding finding, JudgedService judged) {
        if (judged.observed().tasks().stream().noneMatch(task -> task.task().running())) {
            return Event.Closure.GONE;
        }
        if (finding.reason() == Reason.REPLACE_REQUESTED && stillHeld(finding, judged)) {
            return Event.Closure.UNWATCHED;
        }
        return judged.tasks().stream().anyMatch(task -> stillChecks(task, finding))
                ? Event.Closure.FIXED
                : Event.Closure.UNWATCHED;
    }

    /** Whether a task has what it had when the finding opened, as after a request to replace it was cancelled. */
    private static boolean stillHeld(ServiceState.OpenFinding finding, JudgedService judged) {
        return judged.tasks().stream()
                .flatMap(task -> task.secrets().stream())
                .anyMatch(secret -> secret.policy().name().equals(finding.secret())
                        && secret.holding().datesFrom().isBefore(finding.since().minus(Times.SKEW)));
    }

    private static boolean stillChecks(JudgedTask task, ServiceState.OpenFinding finding) {
        // A finding about the labels, or about a receipt that had yet to name its files, has no secret's name.
        boolean aboutTheTask = finding.secret().equals("*") || finding.secret().startsWith("(");
        if (aboutTheTask) {
            return true;
        }
        return task.secrets().stream()
                .filter(secret -> secret.policy().name().equals(finding.secret()))
                .anyMatch(secret -> finding.reason().verdict() == Verdict.UNKNOWN
                        || (finding.reason() == Reason.RENDER_DRIFT
                                ? secret.policy().file() != null
                                        || !secret.holding().held().isEmpty()
                                : !secret.checks().isEmpty()));
    }

    private static boolean seenGone(ServiceState.OpenFinding finding, ServiceState state, JudgedService judged) {
        if (!judged.observed().complete()) {
            return false;
        }
        if (finding.reason().verdict() == Verdict.UNKNOWN) {
            return finding.reason() == Reason.SOURCE_UNREACHABLE
                    || judged.findings()
                            .noneMatch(other -> other.reason() == Reason.SOURCE_UNREACHABLE
                                    && other.secret().equals(finding.secret()));
        }
        // In mid-restart the stale task is gone and its replacement has not been seen, which proves nothing yet.
        boolean restarting = state.failures().unsettled()
                || (state.claim() != null && state.claim().action().replacesTasks());
        return !restarting
                && !hasEndedSince(finding, judged)
                && !hidesOldTask(finding, judged)
                && !oldTaskMayBeDraining(finding, judged);
    }

    /** A credential that was about to end, and now has, is not fixed. */
    private static boolean hasEndedSince(ServiceState.OpenFinding finding, JudgedService judged) {
        return (finding.reason() == Reason.LEASE_EXPIRING || finding.reason() == Reason.CERT_EXPIRING)
                && judged.findings()
                        .anyMatch(other -> other.secret().equals(finding.secret())
                                && (other.reason() == Reason.LEASE_GONE || other.reason() == Reason.CERT_REVOKED));
    }

    /** A task that ECS no longer wants still runs, with its secrets, until it has drained. */
    private static boolean oldTaskMayBeDraining(ServiceState.OpenFinding finding, JudgedService judged) {
        List<Task> stopping = judged.observed().details().stopping();
        return stopping == null
                || stopping.stream()
                        .anyMatch(task -> task.ending() != null
                                && task.ending().draining()
                                && task.createdAt().isBefore(finding.since()));
    }

    /**
     * Whether a task that may have the finding is now unknown. A task that started after the finding opened, and has sent no
     * receipt, does not keep it open.
     */
    private static boolean hidesOldTask(ServiceState.OpenFinding finding, JudgedService judged) {
        return judged.tasks().stream()
                .anyMatch(task -> task.findings().stream()
                        .anyMatch(other -> !other.stale()
                                && other.secret().equals(finding.secret())
                                && (other.reason() != Reason.NO_EVIDENCE
                                        || task.task().createdAt().isBefore(finding.since()))));
    }

    private static Event opened(Finding finding, List<JudgedTask> tasks, ServiceId service, EventStamp stamp) {
        List<Finding> alike = tasks.stream()
                .flatMap(task -> task.findings().stream())
                .filter(each -> each.key().equals(finding.key()))
                .toList();
        var subject = Event.Subject.of(
                finding.secret(),
                finding.reason(),
                null,
                null,
                Times.earliest(alike, each -> each.due().deadline()));
        return stamp.event(
                Event.Type.FINDING_OPENED,
                service,
                subject,
                tasks.stream().map(task -> task.task().arn()).distinct().toList(),
                finding.detail());
    }

    static Event closed(ServiceState.OpenFinding finding, Event.Closure outcome, ServiceId service, EventStamp stamp) {
        Duration lasted = Duration.between(finding.since(), stamp.now());
        var subject = Event.Subject.of(finding.secret(), finding.reason(), null, null, null)
                .withOutcome(outcome);
        return new Event(
                Event.Type.FINDING_CLOSED,
                stamp.now(),
                stamp.by(),
                service,
                subject,
                List.of(),
                lasted.toSeconds(),
                switch (outcome) {
                    case FIXED -> "fixed after " + Times.format(lasted);
                    case UNWATCHED ->
                        "no longer watched after " + Times.format(lasted)
                                + "; its tasks still run, and may still be stale";
                    case GONE -> "its tasks are gone after " + Times.format(lasted);
                });
    }
}
