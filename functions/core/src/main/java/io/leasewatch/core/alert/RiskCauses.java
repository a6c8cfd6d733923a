package io.leasewatch.core.alert;

import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.FindingKey;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.plan.Decision;
import io.leasewatch.core.plan.Hold;
import io.leasewatch.core.plan.ServicePlan;
import io.leasewatch.core.policy.Options;
import io.leasewatch.core.rollout.Trials;
import io.leasewatch.core.state.Action;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.state.Risk;
import io.leasewatch.core.state.SecretNames;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.Trial;
import io.leasewatch.core.text.Words;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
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
                hold == null
                        ? new Event.Escalation(owner, withoutHold(first, finding, decision, overCap), null)
                        : new Event.Escalation(owner, shortened(hold.why()), shortened(hold.advice())));
        return new Risk.Cause(
                subject,
                tasks.stream().limit(MOST_TASKS).map(task -> task.task().arn()).toList(),
                shortened(finding.detail()));
    }

    /** @param harm says which change the service took, and what came of it */
    public static Risk.Cause ofHarm(ServiceState state, String harm, @Nullable String owner) {
        Map<String, Trial> failed = new TreeMap<>(state.trials());
        failed.values().removeIf(note -> note.failure() == null);
        SecretNames secrets = SecretNames.of(
                failed.values().stream()
                        .flatMap(note -> note.taking().secrets().stream())
                        .toList(),
                failed.keySet());
        var subject = new Event.Subject(
                secrets.names().stream().findFirst().orElse(null),
                null,
                null,
                "halted",
                null,
                null,
                secrets,
                new Event.Escalation(
                        owner, "the change is halted, so no other service gets it", Trials.haltAdvice(state.id())));
        return new Risk.Cause(subject, List.of(), shortened(harm));
    }

    /** Deadlines and wording can move a little with each look, and are not worth a write each minute. */
    static boolean alike(Risk.Cause one, Risk.Cause other) {
        Event.Subject a = one.subject();
        Event.Subject b = other.subject();
        return Objects.equals(a.secret(), b.secret())
                && Objects.equals(a.heldBy(), b.heldBy())
                && Objects.equals(a.owner(), b.owner())
                && Set.copyOf(one.tasks()).equals(Set.copyOf(other.tasks()));
    }

    private static String withoutHold(JudgedTask task, Finding finding, Decision decision, boolean overCap) {
        boolean noop = task.secrets().stream()
                .anyMatch(secret -> secret.findings().contains(finding)
                        && secret.policy().options().mode() == Options.Mode.NOOP);
        if (noop) {
            return "the secret's change mode is noop";
        }
        if (decision.action() == Action.NONE) {
            return "no remedy applies";
        }
        return overCap && decision.action().replacesTasks()
                ? "it is restarted more often than leasewatch.max-restarts allows"
                : "the " + Words.of(decision.action()) + " did not go out; the sweep's log says why";
    }

    private static String shortened(String text) {
        return text.length() > LONGEST_TEXT ? text.substring(0, LONGEST_TEXT) + "..." : text;
    }
}
