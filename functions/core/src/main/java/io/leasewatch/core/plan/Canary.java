package io.leasewatch.core.plan;

import io.leasewatch.core.source.Change;
import java.util.Optional;
import java.util.stream.Stream;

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
        // Any restart takes every change, whichever secret it is for.
        Stream<Change> changes = remedy.replacesTasks()
                ? remedy.task().secrets().stream().flatMap(secret -> secret.changes().stream())
                : remedy.changes();
        return changes.flatMap(change -> situation.neighbours().canary(change).stream()
                        .filter(canary -> !canary.equals(situation.id()))
                        .map(canary -> "until " + canary + " is healthy and fresh with " + change.source()))
                .findFirst()
                .flatMap(why -> hold(remedy.actBy(), why, Hold.expedite(situation.id())));
    }
}
