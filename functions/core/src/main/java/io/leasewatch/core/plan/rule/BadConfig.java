package io.leasewatch.core.plan.rule;

import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.plan.Hold;
import io.leasewatch.core.plan.Remedy;
import io.leasewatch.core.plan.RuleInput;
import io.leasewatch.core.plan.SafetyRule;
import java.util.Optional;

/** Holds everything for a task whose labels or receipt can't be read: the broken label may be one that forbids the remedy. */
final class BadConfig implements SafetyRule {

    @Override
    public String name() {
        return "bad-config";
    }

    @Override
    public Kind kind() {
        return Kind.MISCONFIGURED;
    }

    @Override
    public Optional<Hold> check(Remedy remedy, RuleInput input) {
        return remedy.task().findings().stream()
                .filter(finding -> finding.reason() == Reason.BAD_CONFIG && finding.holdsRestart())
                .findFirst()
                .flatMap(finding -> hold(null, "until its configuration is corrected", finding.detail()));
    }
}
