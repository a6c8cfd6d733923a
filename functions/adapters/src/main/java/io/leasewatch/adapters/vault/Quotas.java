package io.leasewatch.adapters.vault;

import io.leasewatch.adapters.RateLimited;
import io.leasewatch.core.call.Deadline;
import io.leasewatch.core.text.Times;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Slows down to Vault's rate limit quotas. A quota can cover all of Vault or one mount, and a refusal does not say which.
 * So a refusal pauses the calls to its own mount, and under a global quota each mount finds that out for itself.
 */
final class Quotas {
    /** A quota's default interval. It is added to Retry-After, which Vault rounds down. */
    private static final Duration PAUSE = Duration.ofSeconds(1);

    /** So that under a global quota the same mount does not always find it used up. */
    private static final int MOST_JITTER_MILLIS = 200;

    /** A longer wait would hold up the remedies for everything that has been read. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(12);

    /** How long to go on asking while Vault accepts nothing at all. */
    private static final Duration LONGEST_WITHOUT_PROGRESS = Duration.ofSeconds(5);

    /** @param hopeless whether calls fail during the pause, and don't wait for its end */
    private record Pause(Instant refusedSince, Instant until, boolean hopeless) {}

    private final Clock clock;
    private final Map<String, Pause> pauses = new HashMap<>();
    private Instant lastAccepted = Instant.MIN;

    Quotas(Clock clock) {
        this.clock = clock;
    }

    /** Returns when a call to the mount may be made. */
    void await(String mount) {
        for (Duration wait = waitFor(mount); !wait.isZero(); wait = waitFor(mount)) {
            VaultHttp.sleep(wait);
            if (Deadline.current().passed()) {
                throw exceeded(mount);
            }
        }
    }

    synchronized void accepted(String mount) {
        lastAccepted = clock.instant();
        // A reply that overtakes a refusal says nothing about the rest of the pause.
        pauses.computeIfPresent(mount, (unused, pause) -> pause.until().isAfter(lastAccepted) ? pause : null);
    }

    synchronized void refused(String mount, Duration retryAfter) {
        Instant now = clock.instant();
        Pause before = pauses.getOrDefault(mount, new Pause(now, now, false));
        Duration wait =
                retryAfter.plus(PAUSE).plusMillis(ThreadLocalRandom.current().nextInt(MOST_JITTER_MILLIS));
        Instant progress = Times.max(before.refusedSince(), lastAccepted);
        boolean hopeless = before.hopeless()
                || wait.compareTo(LONGEST_WAIT) > 0
                || now.isAfter(progress.plus(LONGEST_WITHOUT_PROGRESS));
        pauses.put(mount, new Pause(before.refusedSince(), now.plus(Times.min(wait, LONGEST_WAIT)), hopeless));
    }

    /** Lets the next call find out whether a quota that we gave up on has been refilled or raised. */
    synchronized void tryAgain() {
        Instant now = clock.instant();
        pauses.replaceAll((mount, pause) -> pause.hopeless() ? new Pause(pause.refusedSince(), now, true) : pause);
    }

    private static RateLimited exceeded(String mount) {
        return new RateLimited("Vault is rate-limiting us at " + mount + "; raise its quota");
    }

    private synchronized Duration waitFor(String mount) {
        Pause pause = pauses.get(mount);
        Instant now = clock.instant();
        if (pause == null || !now.isBefore(pause.until())) {
            return Duration.ZERO;
        }
        if (pause.hopeless()) {
            throw exceeded(mount);
        }
        return Duration.between(now, pause.until());
    }
}
