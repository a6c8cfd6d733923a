package io.leasewatch.core.plan;

import java.util.Optional;

/** Holds a changed source back from other services until the first to take it is healthy and fresh. */
final class Canary implements Veto {
    @Override
    public String name() {
        return "canary";
    }

    @Override
    public boolean yields() {
        return true;
    }

    @Override
    public Optional<Hold> check(Remedy remedy, Situation situation) {
        return remedy.changes()
                .flatMap(change -> situation.neighbours().canary(change).stream()
                        .filter(canary -> !canary.equals(situation.id()))
                        .map(canary -> "until " + canary + " is healthy and fresh with " + change.source()))
                .findFirst()
                .flatMap(why -> hold(remedy.actBy(), why, Hold.expedite(situation.id())));
    }
}
