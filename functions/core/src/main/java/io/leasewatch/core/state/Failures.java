package io.leasewatch.core.state;

import io.leasewatch.core.finding.FindingKey;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What has gone wrong with a service's remedies. A reset clears it.
 *
 * @param attempts the number of remedies after which each finding was still open
 * @param unsettled whether a restart was given up on, and the service has not been seen steady since
 * @param reloads by task ARN, commands that did not get through
 * @param harm why no command may go to any task of the service
 */
public record Failures(
        Map<FindingKey, Integer> attempts,
        boolean unsettled,
        Map<String, ReloadFailure> reloads,
        @Nullable String harm) {

    public static final Failures NONE = new Failures(Map.of(), false, Map.of(), null);

    /** After this many attempts the breaker opens, and a command whose result was never seen counts as failed. */
    public static final int MOST_ATTEMPTS = 3;

    /**
     * @param unknowns how often the command may have run, with no result seen
     * @param failed whether leasewatch has stopped trying
     */
    public record ReloadFailure(Instant since, int unknowns, boolean failed, String detail) {}

    public int attemptsAt(FindingKey finding) {
        return attempts.getOrDefault(finding, 0);
    }

    public Failures withAttempts(Map<FindingKey, Integer> updated) {
        return new Failures(updated, unsettled, reloads, harm);
    }

    public Failures withUnsettled(boolean updated) {
        return new Failures(attempts, updated, reloads, harm);
    }

    public Failures withReloads(Map<String, ReloadFailure> updated) {
        return new Failures(attempts, unsettled, updated, harm);
    }

    public Failures withHarm(String updated) {
        return new Failures(attempts, unsettled, reloads, updated);
    }
}
