package io.leasewatch.core.period;

import io.leasewatch.core.scan.Place;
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
 * @param notRecorded the times with no daily summary: before the stack was deployed, or past the history's
 *     retention. Nothing is known about whether sweeps ran in them
 * @param longestStale the ten stale findings that were open longest
 * @param actions by action, such as {@code redeploy}
 */
public record PeriodReport(
        int schema,
        Instant generatedAt,
        Place place,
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
        List<Mode> modeChanges,
        Watched watched) {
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
     * Stale findings. Those that were open at the start and those that opened add up to the five outcomes. Unknown ones are only counted in {@code unknownOpened}.
     *
     * @param unstated closed with no recorded outcome
     * @param open at the end of the period
     * @param medianStaleSeconds of those that closed in the period, and of the open ones so far; absent if there is none
     * @param worstStaleSeconds of the same
     */
    public record Findings(
            int openAtStart,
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

    /** The actions that were taken in the period, by what had come of them at its end. */
    public record Actions(int taken, int verified, int failed, int pending) {}

    /**
     * The services that are watched when the report is made.
     *
     * @param problem why some may be missing
     */
    public record Watched(List<String> services, @Nullable String problem) {}

    /** An operator's order, with its reason. */
    public record Order(Instant at, String by, String detail) {}

    public record Mode(Instant at, String mode) {}
}
