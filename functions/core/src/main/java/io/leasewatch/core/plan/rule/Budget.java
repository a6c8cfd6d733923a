package io.leasewatch.core.plan.rule;

import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.plan.Hold;
import io.leasewatch.core.plan.Remedy;
import io.leasewatch.core.plan.RuleInput;
import io.leasewatch.core.plan.SafetyRule;
import io.leasewatch.core.state.Advice;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Holds a restart while the most services allowed are restarting. Only an operator's expedite lifts it. */
final class Budget implements SafetyRule {
    @Override
    public String name() {
        return "budget";
    }

    @Override
    public Kind kind() {
        return Kind.FOR_A_SLOT;
    }

    @Override
    public Optional<Hold> check(Remedy remedy, RuleInput input) {
        Set<ServiceId> disrupted = input.otherServices().disrupted();
        if (!input.disrupts(remedy)
                || input.expedited()
                || hasAPlace(input)
                || disrupted.size() < input.orders().settings().budget()) {
            return Optional.empty();
        }
        List<ServiceId> some = disrupted.stream().limit(5).toList();
        return hold(
                null,
                "until one of the " + disrupted.size() + " restarting services is done, among them " + some,
                "raise the Budget parameter, or " + Advice.expedite(input.id()));
    }

    /** A rescue takes no place, and yet leaves its service among the disrupted if it fails. */
    private static boolean hasAPlace(RuleInput input) {
        return input.otherServices().disrupted().contains(input.id())
                && input.otherServices().states().stream()
                                .filter(other ->
                                        !other.id().equals(input.id()) && other.claim() != null && other.disrupted())
                                .count()
                        < input.orders().settings().budget();
    }
}
