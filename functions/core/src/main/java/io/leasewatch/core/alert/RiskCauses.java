package io.leasewatch.core.alert;

import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.FindingKey;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.plan.Decision;
import io.leasewatch.core.plan.Hold;
import io.leasewatch.core.plan.SafetyRule;
import io.leasewatch.core.plan.ServicePlan;
import io.leasewatch.core.rollout.Halts;
import io.leasewatch.core.rollout.Waves;
import io.leasewatch.core.state.Action;
import io.leasewatch.core.state.Advice;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.state.Risk;
import io.leasewatch.core.state.SecretNames;
import io.leasewatch.core.state.Trial;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Says why a service needs a person, in the terms of an {@code at-risk} event. */
public final class RiskCauses {
    // Every sweep reads the cause of every held service, so a cause is kept small.
    private static final int MOST_TASKS = 5;
    private static final int LONGEST_TEXT = 500;

    private static final Comparator<Finding> NEAREST_DEADLINE = Comparator.comparing((Finding finding) ->
                    Objects.requireNonNullElse(finding.due().deadline(), Instant.MAX))
            .thenComparing((Finding finding) -> finding.key());

    private RiskCauses() {}

    /**
     * @param tasks those at risk, most urgent first
     * @param keys of the findings that put them at risk
     * @param overCap whether the service has had more restarts than it is allowed
     */
    static Risk.Cause ofStaleTasks(
            ServicePlan plan, List<JudgedTask> tasks, Set<FindingKey> keys, boolean overCap, @Nullable String owner) {
        JudgedTask first = tasks.get(0);
        Finding finding = first.findings().stream()
                .filter(each -> keys.contains(each.key()))
                .min(NEAREST_DEADLINE)
                .orElseThrow();
        SecretNames secrets = SecretNames.ofStale(tasks.stream()
                .flatMap(task -> task.secrets().stream())
                .filter(secret -> secret.findings().stream().anyMatch(each -> keys.contains(each.key()))));
        Decision decision = plan.decisionFor(first);
        Hold hold = decision.hold();
        var subject = new Event.Subject(
                finding.secret(),
                finding.reason(),
                decision.action() == Action.NONE ? null : decision.action(),
                hold == null ? null : hold.by(),
                finding.due().deadline(),
                null,
                secrets,
                escalation(
                        owner,
                        hold == null ? Fixes.withoutHold(plan, first, finding, overCap) : Fixes.of(plan, first, hold)),
                hold != null && hold.kind() == SafetyRule.Kind.OBSERVING);
        return new Risk.Cause(
                subject,
                tasks.stream().limit(MOST_TASKS).map(task -> task.task().arn()).toList(),
                shortened(finding.detail()));
    }

    /** @param failed by source, the trials that harmed the service */
    static Risk.Cause ofHarm(ServiceId service, Map<String, Trial> failed, @Nullable String owner) {
        SecretNames secrets = Halts.secrets(failed);
        var subject = new Event.Subject(
                secrets.names().stream().findFirst().orElse(null),
                null,
                null,
                Waves.HALTED,
                null,
                null,
                secrets,
                escalation(
                        owner,
                        new Fix(
                                "the change is halted, so no other service gets it",
                                Halts.advice(service),
                                Advice.reset(service),
                                Waves.HALTED)),
                false);
        return new Risk.Cause(subject, List.of(), shortened(Halts.describe(service, failed)));
    }

    static Event.Escalation escalation(@Nullable String owner, Fix fix) {
        return new Event.Escalation(owner, shortened(fix.why()), shortened(fix.advice()), fix.command(), fix.runbook());
    }

    /** Deadlines and wording can move a little with each look, and are not worth a write each minute. */
    static boolean alike(Risk.Cause one, Risk.Cause other) {
        Event.Subject a = one.subject();
        Event.Subject b = other.subject();
        return Objects.equals(a.secret(), b.secret())
                && Objects.equals(a.heldBy(), b.heldBy())
                && Objects.equals(a.owner(), b.owner())
                && Objects.equals(fixOf(a), fixOf(b))
                && Set.copyOf(one.tasks()).equals(Set.copyOf(other.tasks()));
    }

    private static @Nullable String fixOf(Event.Subject subject) {
        return subject.escalation() == null ? null : subject.escalation().fix();
    }

    private static String shortened(String text) {
        return text.length() > LONGEST_TEXT ? text.substring(0, LONGEST_TEXT) + "..." : text;
    }
}
