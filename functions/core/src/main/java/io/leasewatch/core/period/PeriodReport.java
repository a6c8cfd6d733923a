package io.leasewatch.core.period;

import io.leasewatch.core.state.Day;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What happened in a period, in the shape of its public JSON. Fields are only ever added within a schema version.
 *
 * @param gaps when no scheduled sweep ran
 * @param notRecorded the times with no daily summary: before the stack or this release was deployed, or past the history's
 *     retention. Nothing is known about whether sweeps ran in them
 * @param longestStale the ten stale findings that were open longest
 * @param actions by action, such as {@code redeploy}
 */
public record PeriodReport(
        int schema,
        Instant generatedAt,
        Instant since,
        Instant until,
        List<DayReport> days,
        List<Span> gaps,
        List<Span> notRecorded,
        Findings findings,
        List<Stale> longestStale,
        List<Missed> deadlinesMissed,
        Map<String, Actions> actions,
        List<Order> controls,
        List<Mode> modeChanges) {
    public static final int SCHEMA = 1;

    public record Span(Instant from, Instant until) {
        public Duration length() {
            return Duration.between(from, until);
        }
    }

    /** The fields are those of {@link Day}. */
    public record DayReport(
            LocalDate date,
            String mode,
            int watched,
            int unwatchedVaultUsers,
            int source,
            int file,
            int time,
            int none,
            int checks,
            int faultyChecks) {}

    /**
     * Stale findings. Unknown ones are only counted in {@code unknownOpened}.
     *
     * @param unstated closed by a release that recorded no outcome
     * @param open at the end of the period
     * @param medianStaleSeconds of those that closed in the period; absent if none did
     * @param worstStaleSeconds of those, and of the open ones so far
     */
    public record Findings(
            int opened,
            int fixed,
            int unwatched,
            int gone,
            int unstated,
            int open,
            int unknownOpened,
            @Nullable Long medianStaleSeconds,
            @Nullable Long worstStaleSeconds) {}

    /** @param outcome {@code fixed}, {@code unwatched}, {@code gone}, {@code unstated} or {@code open}, as in {@link Findings} */
    public record Stale(String service, String secret, String reason, Instant openedAt, long seconds, String outcome) {}

    /**
     * A finding that was open when its credential ended.
     *
     * @param deadWhenFound whether it had ended before the finding opened, as when it is revoked
     * @param closedAt absent if it was still open at the end of the period
     */
    public record Missed(
            String service,
            String secret,
            String reason,
            Instant deadline,
            boolean deadWhenFound,
            @Nullable Instant closedAt) {}

    public record Actions(int taken, int verified, int failed) {}

    /** An operator's order, with its reason. */
    public record Order(Instant at, String by, String detail) {}

    public record Mode(Instant at, String mode) {}
}
