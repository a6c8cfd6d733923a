package io.leasewatch.core.plan.rule;

import io.leasewatch.core.plan.Hold;
import io.leasewatch.core.plan.Remedy;
import io.leasewatch.core.plan.RuleInput;
import io.leasewatch.core.plan.SafetyRule;
import io.leasewatch.core.state.Claim;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.text.Words;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Holds a remedy while the service's last one is unverified. A service has one claim, of one kind and bounded size. */
final class InProgress implements SafetyRule {
    private static final String ADVICE =
            "if that takes long, see in the service's ECS events why its tasks are not healthy";

    @Override
    public String name() {
        return "in-progress";
    }

    @Override
    public Kind kind() {
        return Kind.QUEUED;
    }

    @Override
    public Optional<Hold> check(Remedy remedy, RuleInput input) {
        Claim claim = input.state().claim();
        if (claim != null) {
            return hold(
                    claim.verifyBy(),
                    "until our " + Words.of(claim.action()) + " of " + Times.format(claim.at()) + " is verified",
                    ADVICE);
        }
        List<Remedy> approved = input.approved();
        if (approved.isEmpty()) {
            return Optional.empty();
        }
        Remedy first = approved.get(0);
        boolean joins = first.action() == remedy.action()
                && approved.size()
                        < (remedy.replacesTasks() ? remedy.method().mostTasks(input.judged()) : Claim.MOST_CALLS);
        if (joins && !remedy.replacesTasks()) {
            Set<String> trusted = input.state().trustedReloads();
            joins = trusted.contains(first.fingerprint())
                    && trusted.contains(remedy.fingerprint())
                    && approved.stream().mapToInt(InProgress::sources).sum() + sources(remedy) <= Claim.MOST_SOURCES;
        }
        return joins
                ? Optional.empty()
                : hold(null, "until the " + Words.of(first.action()) + " of a sibling is verified", ADVICE);
    }

    private static int sources(Remedy remedy) {
        return remedy.secrets().stream()
                .mapToInt(secret -> Math.max(1, secret.checks().size()))
                .sum();
    }
}
