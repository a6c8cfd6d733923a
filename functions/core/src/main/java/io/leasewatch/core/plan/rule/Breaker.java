package io.leasewatch.core.plan.rule;

import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.plan.Hold;
import io.leasewatch.core.plan.Remedy;
import io.leasewatch.core.plan.RuleInput;
import io.leasewatch.core.plan.SafetyRule;
import io.leasewatch.core.state.Advice;
import io.leasewatch.core.state.Failures;
import io.leasewatch.core.text.Times;
import java.util.Optional;

/** Holds a remedy that has been tried three times for the same secret and reason, and left it stale each time. */
final class Breaker implements SafetyRule {
    @Override
    public String name() {
        return "breaker";
    }

    @Override
    public Optional<Hold> check(Remedy remedy, RuleInput input) {
        Failures failures = input.state().failures();
        // A re-issued credential that is not yet due does not earn another restart, though it has had no attempts.
        boolean untried = remedy.findings()
                .filter(finding -> !finding.due().reissued()
                        || !remedy.replacesTasks()
                        || Times.reached(finding.due().actBy(), input.now()))
                .anyMatch(finding -> failures.attemptsAt(finding.key()) < Failures.MOST_ATTEMPTS);
        return remedy.findings()
                .filter(finding -> !untried && failures.attemptsAt(finding.key()) >= Failures.MOST_ATTEMPTS)
                .findFirst()
                .flatMap(finding -> hold(
                        null,
                        "three attempts left " + finding.secret() + " stale",
                        ifUsedOnce(remedy, finding) + "fix the cause, then: " + Advice.reset(input.id())));
    }

    /** Vault's audit log shows a credential that was used once and dropped just as it shows one that is in use. */
    private static String ifUsedOnce(Remedy remedy, Finding finding) {
        boolean byLog = remedy.task().observed().held().stream()
                .anyMatch(held -> held.holding().coverage() != null
                        && held.policy().name().equals(finding.secret()));
        return byLog ? Advice.ignoreIfUsedOnce(finding.secret()) + "; otherwise " : "";
    }
}
