package io.leasewatch.core.plan.rule;

import io.leasewatch.core.plan.Hold;
import io.leasewatch.core.plan.Remedy;
import io.leasewatch.core.plan.RuleInput;
import io.leasewatch.core.plan.SafetyRule;
import io.leasewatch.core.policy.Options;
import java.util.Optional;
import java.util.Set;

/** Holds a restart while another service of the same group is down, for whatever reason. */
final class Group implements SafetyRule {
    @Override
    public String name() {
        return "group";
    }

    @Override
    public Kind kind() {
        return Kind.IN_LINE;
    }

    @Override
    public Optional<Hold> check(Remedy remedy, RuleInput input) {
        if (!input.disrupts(remedy)) {
            return Optional.empty();
        }
        Set<String> groups = input.state().restarts().groups();
        if (!groups.containsAll(Options.groups(input.judged().options()))) {
            return hold(
                    null,
                    "until a full sweep has found the other members of its group",
                    "if that takes long, see why sweeps don't finish: leasewatch doctor");
        }
        return groups.stream()
                .sorted()
                .flatMap(group -> input.otherServices().peerDown(group, input.id()).stream())
                .findFirst()
                .flatMap(peer -> hold(
                        null, "until " + peer + ", of the same group, is steady", "see: leasewatch explain " + peer));
    }
}
