package io.leasewatch.core.plan;

import java.util.Optional;

/** Holds a restart while another service of the same group is down, for whatever reason. */
final class Group implements Veto {
    @Override
    public String name() {
        return "group";
    }

    @Override
    public Optional<Hold> check(Remedy remedy, Situation situation) {
        if (!situation.disrupts(remedy)) {
            return Optional.empty();
        }
        return situation.state().learned().groups().stream()
                .sorted()
                .flatMap(group -> situation.neighbours().peerDown(group, situation.id()).stream())
                .findFirst()
                .flatMap(peer -> hold(
                        null, "until " + peer + ", of the same group, is steady", "see: leasewatch explain " + peer));
    }
}
