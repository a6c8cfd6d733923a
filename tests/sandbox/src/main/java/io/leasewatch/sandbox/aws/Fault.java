package io.leasewatch.sandbox.aws;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/** A fault that is in force until it is closed or used up. */
public final class Fault implements AutoCloseable {
    private final Predicate<Request> matches;
    private final int skip;
    private final int times;
    private final BiFunction<Request, Handler, Reply> effect;
    private final List<Fault> inForce;
    private final AtomicInteger seen = new AtomicInteger();

    Fault(
            Predicate<Request> matches,
            int skip,
            int times,
            BiFunction<Request, Handler, Reply> effect,
            List<Fault> inForce) {
        this.matches = matches;
        this.skip = skip;
        this.times = times;
        this.effect = effect;
        this.inForce = inForce;
    }

    /** How many calls it has struck. */
    public int hits() {
        return Math.max(0, Math.min(times, seen.get() - skip));
    }

    @Override
    public void close() {
        inForce.remove(this);
    }

    Handler around(Handler next) {
        return request -> {
            int turn = matches.test(request) ? seen.getAndIncrement() - skip : -1;
            if (turn == times - 1) {
                close();
            }
            return turn >= 0 && turn < times ? effect.apply(request, next) : next.handle(request);
        };
    }
}
