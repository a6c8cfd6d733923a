package io.leasewatch.core.verify;

import io.leasewatch.core.finding.FindingKey;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.state.Advice;
import io.leasewatch.core.state.Claim;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.state.EventStamp;
import io.leasewatch.core.state.Failures;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.text.Words;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Counts the remedies that left a finding stale, and opens the breaker. */
final class Attempts {
    private Attempts() {}

    /** Ends the claim as one that worked. */
    static ServiceState verified(ServiceState state, Claim claim, List<String> tasks, String detail, EventStamp stamp) {
        Map<FindingKey, Integer> attempts = new TreeMap<>(state.failures().attempts());
        attempts.keySet().removeAll(claim.goal().findingKeys());
        return state.withFailures(state.failures().withAttempts(attempts))
                .withClaim(null)
                .withEvent(stamp.event(Event.Type.ACTION_VERIFIED, state.id(), Event.Subject.of(claim), tasks, detail));
    }

    /** Ends the claim as one that did not work, and counts it against these findings. */
    static ServiceState failed(ServiceState state, Claim claim, Set<FindingKey> keys, String detail, EventStamp stamp) {
        Event event = stamp.event(
                Event.Type.ACTION_FAILED,
                state.id(),
                Event.Subject.of(claim),
                claim.goal().targets(),
                detail);
        return counted(state.withEvent(event), claim, keys, stamp);
    }

    /**
     * Counts one more attempt against each finding. All of a secret's findings share the highest count: a KV write is first
     * source-changed and then render-drift too, and that one fault should open the breaker after three attempts, not six.
     */
    static ServiceState counted(ServiceState state, Claim claim, Set<FindingKey> keys, EventStamp stamp) {
        Map<String, Integer> bySecret = new HashMap<>();
        keys.forEach(key -> bySecret.merge(key.secret(), state.failures().attemptsAt(key) + 1, Math::max));
        Map<FindingKey, Integer> attempts = new TreeMap<>(state.failures().attempts());
        keys.forEach(key -> attempts.put(key, Objects.requireNonNull(bySecret.get(key.secret()))));
        List<FindingKey> opened = keys.stream()
                .filter(key -> Objects.equals(attempts.get(key), Failures.MOST_ATTEMPTS))
                .sorted()
                .toList();
        ServiceState next =
                state.withFailures(state.failures().withAttempts(attempts)).withClaim(null);
        if (opened.isEmpty()) {
            return next;
        }
        String detail = "three attempts left " + Words.list(opened) + "; fix the cause, then: "
                + Advice.reset(state.id())
                + opened.stream().flatMap(Attempts::ignoreAdvice).findFirst().orElse("");
        return next.withEvent(stamp.event(
                Event.Type.BREAKER_OPENED,
                state.id(),
                Event.Subject.of(claim),
                claim.goal().targets(),
                detail));
    }

    /** A lease that is dead in every new task may be one that is dropped on purpose. A file that no label names has no tag. */
    private static Stream<String> ignoreAdvice(FindingKey finding) {
        String secret = finding.secret();
        return finding.reason() == Reason.LEASE_GONE && !secret.startsWith("/")
                ? Stream.of(". Or, " + Advice.ignoreIfUsedOnce(secret))
                : Stream.empty();
    }
}
