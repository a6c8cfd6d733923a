package io.leasewatch.core.verify;

import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.state.Advice;
import io.leasewatch.core.state.Claim;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.state.EventStamp;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.Setbacks;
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
        Map<String, Integer> attempts = new TreeMap<>(state.setbacks().attempts());
        attempts.keySet().removeAll(claim.aim().findingKeys());
        return state.withSetbacks(state.setbacks().withAttempts(attempts))
                .withClaim(null)
                .withEvent(stamp.event(Event.Type.ACTION_VERIFIED, state.id(), Event.Subject.of(claim), tasks, detail));
    }

    /** Ends the claim as one that did not work, and counts it against these findings. */
    static ServiceState failed(ServiceState state, Claim claim, Set<String> keys, String detail, EventStamp stamp) {
        Event event = stamp.event(
                Event.Type.ACTION_FAILED,
                state.id(),
                Event.Subject.of(claim),
                claim.aim().targets(),
                detail);
        return counted(state.withEvent(event), claim, keys, stamp);
    }

    /**
     * Counts one more attempt against each finding. All of a secret's findings share the highest count: a KV write is first
     * source-changed and then render-drift too, and that one fault should open the breaker after three attempts, not six.
     */
    static ServiceState counted(ServiceState state, Claim claim, Set<String> keys, EventStamp stamp) {
        Map<String, Integer> bySecret = new HashMap<>();
        keys.forEach(key -> bySecret.merge(secretOf(key), state.setbacks().attemptsAt(key) + 1, Math::max));
        Map<String, Integer> attempts = new TreeMap<>(state.setbacks().attempts());
        keys.forEach(key -> attempts.put(key, Objects.requireNonNull(bySecret.get(secretOf(key)))));
        List<String> opened = keys.stream()
                .filter(key -> Objects.equals(attempts.get(key), Setbacks.MOST_ATTEMPTS))
                .sorted()
                .toList();
        ServiceState next =
                state.withSetbacks(state.setbacks().withAttempts(attempts)).withClaim(null);
        if (opened.isEmpty()) {
            return next;
        }
        String detail = "three attempts left " + String.join(", ", opened) + "; fix the cause, then: "
                + Advice.reset(state.id())
                + opened.stream().flatMap(Attempts::ignoreAdvice).findFirst().orElse("");
        return next.withEvent(stamp.event(
                Event.Type.BREAKER_OPENED,
                state.id(),
                Event.Subject.of(claim),
                claim.aim().targets(),
                detail));
    }

    /** A lease that is dead in every new task may be one that is dropped on purpose. A file that no label names has no tag. */
    private static Stream<String> ignoreAdvice(String findingKey) {
        String secret = secretOf(findingKey);
        return findingKey.endsWith(" " + Words.of(Reason.LEASE_GONE)) && !secret.startsWith("/")
                ? Stream.of(". Or, " + Advice.ignoreIfUsedOnce(secret))
                : Stream.empty();
    }

    private static String secretOf(String findingKey) {
        return findingKey.substring(0, findingKey.lastIndexOf(' '));
    }
}
