package io.leasewatch.core.plan;

import io.leasewatch.core.judge.JudgedSecret;
import io.leasewatch.core.policy.Window;
import io.leasewatch.core.text.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Holds a restart until the maintenance window opens. */
final class OutsideWindow implements Veto {
    static final String NAME = "window";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public boolean yields() {
        return true;
    }

    @Override
    public Optional<Hold> check(Remedy remedy, Situation situation) {
        Instant now = situation.now();
        List<Window> closed = new ArrayList<>();
        for (JudgedSecret secret : remedy.secrets()) {
            Window window = secret.policy().options().timing().window();
            if (window != null && !window.open(now)) {
                closed.add(window);
            } else if (!secret.deferrable()) {
                return Optional.empty();
            }
        }
        Instant opens = Times.earliest(closed, window -> window.next(now));
        if (!remedy.replacesTasks() || opens == null) {
            return Optional.empty();
        }
        Instant actBy = remedy.actBy();
        return hold(
                actBy == null ? opens : Times.min(opens, actBy),
                "outside the maintenance window",
                Hold.expedite(situation.id()));
    }
}
