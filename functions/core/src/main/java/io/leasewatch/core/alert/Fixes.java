package io.leasewatch.core.alert;

import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.plan.Decision;
import io.leasewatch.core.plan.Hold;
import io.leasewatch.core.plan.Remedies;
import io.leasewatch.core.plan.Remedy;
import io.leasewatch.core.plan.SafetyRule;
import io.leasewatch.core.plan.ServicePlan;
import io.leasewatch.core.plan.rule.SafetyRules;
import io.leasewatch.core.policy.Options;
import io.leasewatch.core.rollout.Waves;
import io.leasewatch.core.state.Action;
import io.leasewatch.core.state.Advice;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.text.Words;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Says what a person can do about a stale task that leasewatch is not fixing. The runbook has an entry for each case. */
public final class Fixes {
    static final String OBSERVE_MODE = "observe-mode";

    /** A lease ends with its token, which nobody renews once the Agent has exited. */
    static final String LONGER_LIFE =
            "give it a longer life, and its token too by the auth role's token_ttl and token_max_ttl";

    private static final String BY_HAND = "restart it yourself";

    private Fixes() {}

    public static Fix of(ServicePlan plan, JudgedTask task, Hold hold) {
        ServiceId id = plan.reviewed().id();
        if (hold.kind() == SafetyRule.Kind.OBSERVING) {
            return byHand(plan, task, hold.why(), "", OBSERVE_MODE);
        }
        String command = switch (hold.by()) {
            case "paused" ->
                plan.input().order(Control.Kind.PAUSE).map(Advice::resume).orElse(null);
            case Waves.HALTED ->
                Remedies.of(task, plan.input()).stream()
                        .flatMap(remedy -> plan.input().haltOf(remedy).stream())
                        .map(halt -> Advice.reset(halt.service()))
                        .findFirst()
                        .orElse(null);
            case "breaker", "reload-failed", "max-restarts" -> Advice.reset(id);
            case Waves.CANARY, "budget" -> Advice.expediteCommand(id);
            case "no-route", "starting" -> objection(plan, task).isEmpty() ? Advice.redeploy(id) : null;
            default -> null;
        };
        return new Fix(hold.why(), hold.advice(), command, hold.by());
    }

    /** @param overCap whether the service has had more restarts than it is allowed */
    static Fix withoutHold(ServicePlan plan, JudgedTask task, Finding finding, boolean overCap) {
        Action action = plan.decisionFor(task).action();
        if (task.secrets().stream()
                .anyMatch(secret -> secret.findings().contains(finding)
                        && secret.policy().options().mode() == Options.Mode.NOOP)) {
            return ofNoop(plan, task);
        }
        if (action == Action.NONE) {
            return byHand(plan, task, "no remedy applies", "", "not-issued");
        }
        if (overCap && action.replacesTasks()) {
            return new Fix(
                    "it is restarted more often than leasewatch.max-restarts allows",
                    "find out what keeps ending or changing " + finding.secret() + "; " + LONGER_LIFE,
                    null,
                    "max-restarts");
        }
        return byHand(
                plan, task, "the " + Words.of(action) + " did not go out; the sweep's log says why", "", "not-issued");
    }

    static Fix ofNoop(ServicePlan plan, JudgedTask task) {
        return byHand(
                plan,
                task,
                "the secret's change mode is noop",
                "; to leave that to leasewatch, set leasewatch.change-mode=restart",
                "noop");
    }

    /** The one command that fixes a stale task that is held or in noop mode, if there is one. */
    public static @Nullable String command(ServicePlan plan, JudgedTask task) {
        Decision decision = plan.decisionFor(task);
        if (decision.hold() != null) {
            return of(plan, task, decision.hold()).command();
        }
        return task.stale() && task.observed().policy().optedIn() && decision.action() == Action.NONE
                ? ofNoop(plan, task).command()
                : null;
    }

    /** Our own advice keeps the safety rules, so where a redeploy would do harm it says that, and gives no command. */
    private static Fix byHand(ServicePlan plan, JudgedTask task, String why, String more, String runbook) {
        return objection(plan, task)
                .map(hold -> new Fix(
                        why,
                        "it needs a restart, but a plain redeploy is not safe (" + hold.why() + "); " + hold.advice(),
                        null,
                        runbook))
                .orElseGet(() -> new Fix(
                        why, BY_HAND + more, Advice.redeploy(plan.reviewed().id()), runbook));
    }

    private static Optional<Hold> objection(ServicePlan plan, JudgedTask task) {
        Remedy redeploy = Remedy.byHand(task);
        return SafetyRules.againstHarm().stream()
                .flatMap(rule -> rule.check(redeploy, plan.input()).stream())
                .findFirst();
    }
}
