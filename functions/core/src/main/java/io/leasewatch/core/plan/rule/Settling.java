package io.leasewatch.core.plan.rule;

import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.holding.Evidence;
import io.leasewatch.core.judge.JudgedSecret;
import io.leasewatch.core.plan.Hold;
import io.leasewatch.core.plan.Remedy;
import io.leasewatch.core.plan.RuleInput;
import io.leasewatch.core.plan.SafetyRule;
import io.leasewatch.core.state.Advice;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** Holds a remedy while the change is very new, so that changes close together get one. It can't do so for ever. */
final class Settling implements SafetyRule {
    private static final int MOST_PERIODS = 6;

    @Override
    public String name() {
        return "settling";
    }

    @Override
    public boolean yields() {
        return true;
    }

    @Override
    public Kind kind() {
        return Kind.PLANNED;
    }

    @Override
    public Optional<Hold> check(Remedy remedy, RuleInput input) {
        // This file's source changes faster than the Agent renders, so waiting for it to be quiet would never end.
        if (!remedy.replacesTasks() && remedy.secrets().stream().anyMatch(secret -> secret.renderBy() != null)) {
            return Optional.empty();
        }
        Instant since = input.heldSince(this);
        return remedy.task().secrets().stream()
                .flatMap(secret -> changes(secret).flatMap(finding -> quietAt(secret, finding, since).stream()))
                .max(Comparator.naturalOrder())
                .filter(input.now()::isBefore)
                .flatMap(quiet ->
                        hold(quiet, "the change is very new, and more may follow", Advice.expedite(input.id())));
    }

    /** The render that follows a write is no second change. */
    private static Stream<Finding> changes(JudgedSecret secret) {
        boolean written = secret.findings().stream().anyMatch(finding -> finding.reason() == Reason.SOURCE_CHANGED);
        return secret.findings().stream().filter(finding -> !written || finding.reason() != Reason.RENDER_DRIFT);
    }

    private static Optional<Instant> quietAt(JudgedSecret secret, Finding finding, Instant since) {
        Duration chosen = secret.policy().options().timing().settle();
        // Judged by times alone, a replacement that started within the clocks' skew would look stale too.
        boolean byTimes = finding.evidence() != Evidence.CONFIRMED && finding.change() != null;
        Duration settle = byTimes ? Times.max(chosen, Times.SKEW) : chosen;
        return Optional.ofNullable(finding.due().changedAt())
                .map(changedAt -> Times.min(changedAt.plus(settle), since.plus(settle.multipliedBy(MOST_PERIODS))));
    }
}
