package io.leasewatch.core.plan;

import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.rollout.Changes;
import io.leasewatch.core.rollout.Waves;
import io.leasewatch.core.source.Change;
import io.leasewatch.core.state.Claim;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.state.EventStamp;
import io.leasewatch.core.state.SecretNames;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.text.Times;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * What is to happen in one service.
 *
 * @param input what the safety rules were given, before any remedy was approved
 * @param decisions by task ARN, for stale tasks, most urgent first
 * @param approved the remedies to issue now, under one claim
 * @param disrupts whether they take down anything that is not unhealthy already
 * @param changes those that the approved remedies bring into the service, each with the secrets that carry it
 */
public record ServicePlan(
        RuleInput input,
        Map<String, Decision> decisions,
        List<Remedy> approved,
        boolean disrupts,
        Map<Change, Set<String>> changes) {

    /** A redeploy brings in what any of the stale tasks lacks. */
    static Map<Change, Set<String>> changesOf(ReviewedService reviewed, List<Remedy> approved, Waves waves) {
        Map<Change, Set<String>> taken = approved.stream().anyMatch(Remedy::replacesTasks)
                ? waves.lackedBy(reviewed.judged())
                : waves.changesIn(
                        reviewed.id(),
                        approved.stream()
                                .flatMap(remedy -> remedy.loads().stream())
                                .toList());
        Map<Change, Set<String>> changes = new LinkedHashMap<>();
        taken.entrySet().stream()
                .limit(Changes.MOST_TRACKED)
                .forEach(change -> changes.put(change.getKey(), change.getValue()));
        return changes;
    }

    /** Whether it has a remedy to issue, or a surge to go on with. */
    public boolean makesCalls() {
        Claim claim = reviewed().state().claim();
        return !approved.isEmpty() || (claim != null && claim.surge() != null);
    }

    public ReviewedService reviewed() {
        return input.reviewed();
    }

    public Decision decisionFor(JudgedTask task) {
        return decisions.getOrDefault(task.task().arn(), Decision.NOTHING);
    }

    /** The state with the safety rule that holds its most urgent task, and an event if that has changed. */
    public ServiceState withHold(EventStamp stamp) {
        ReviewedService reviewed = reviewed();
        ServiceState state = reviewed.state();
        JudgedTask task = Planner.mostUrgentFirst(reviewed.judged(), state).stream()
                .filter(each -> approved.isEmpty() && decisionFor(each).hold() != null)
                .min(Comparator.comparing(
                        each -> Objects.requireNonNull(decisionFor(each).hold()).kind() == SafetyRule.Kind.DEFERRED))
                .orElse(null);
        // A deleted service has no stored state, so each sweep would announce its hold again.
        if (task == null || reviewed.judged().observed().gone()) {
            return state.withHeld(null);
        }
        Hold hold = Objects.requireNonNull(decisionFor(task).hold());
        Instant deadline = Times.earliest(reviewed.judged().tasks(), JudgedTask::deadline);
        var place = hold.inLine() ? new ServiceState.Place(Times.storable(deadline, stamp.now())) : null;
        if (state.held() != null && state.held().by().equals(hold.by())) {
            return state.withHeld(new ServiceState.Held(hold.by(), state.held().since(), place));
        }
        ServiceState held = state.withHeld(new ServiceState.Held(hold.by(), stamp.now(), place));
        var subject = Event.Subject.of(null, null, decisionFor(task).action(), hold.by(), task.deadline())
                .about(SecretNames.ofStale(task.secrets().stream()))
                .inObserveMode(hold.kind() == SafetyRule.Kind.OBSERVING);
        return hold.kind() == SafetyRule.Kind.QUEUED
                ? held
                : held.withEvent(stamp.event(
                        Event.Type.ACTION_HELD,
                        state.id(),
                        subject,
                        List.of(task.task().arn()),
                        hold.why() + "; " + hold.advice()));
    }
}
