package io.leasewatch.core.plan;

import io.leasewatch.core.judge.Reason;
import java.util.Optional;

/** Holds everything for a task whose labels or receipt can't be read: what was meant might have forbidden it. */
final class BadConfig implements Veto {
    static final String NAME = "bad-config";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Optional<Hold> check(Remedy remedy, Situation situation) {
        return remedy.task().findings().stream()
                .filter(finding -> finding.reason() == Reason.BAD_CONFIG)
                .findFirst()
                .flatMap(finding -> hold(null, "until its configuration is corrected", finding.detail()));
    }
}
