package io.leasewatch.core.plan;

import io.leasewatch.core.judge.JudgedSecret;
import java.time.Instant;
import java.util.Optional;

/** Holds a restart for a lease or certificate that was merely issued again, while the loaded one is good. */
final class NotDue implements Veto {
    static final String NAME = "not-due";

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
        Instant actBy = remedy.actBy();
        if (!remedy.replacesTasks()
                || actBy == null
                || !remedy.secrets().stream().allMatch(JudgedSecret::deferrable)) {
            return Optional.empty();
        }
        Instant now = situation.now();
        boolean lastWindow = remedy.options()
                .map(options -> options.timing().window())
                .anyMatch(window ->
                        window != null && window.open(now) && window.next(now).isAfter(actBy));
        return lastWindow
                ? Optional.empty()
                : hold(actBy, "the loaded credential is still good", Hold.expedite(situation.id()));
    }
}
