package io.leasewatch.core.state;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;

/**
 * A summary of the scheduled sweeps of one day, in UTC, for later reports. A quiet day has no events, so only this
 * summary tells it from a day on which no sweep ran.
 *
 * @param silences the silences that ended on this day
 * @param checks how many sweeps were sampled, at one each hour
 * @param faultyChecks how many of those could not read, store, do or deliver something
 * @param coverage as the last sampled sweep without a fault saw it, or else as the day's first sweep did
 */
public record Day(
        LocalDate date,
        Instant firstSweep,
        List<Silence> silences,
        List<ModeChange> modeChanges,
        int checks,
        int faultyChecks,
        Coverage coverage) {
    /**
     * Sweeps start each minute. A gap of a few minutes, from sweeps that found the lock taken or were retried, is
     * ignored.
     */
    public static final Duration SHORTEST_SILENCE = Duration.ofMinutes(5);

    private static final int MOST_ENTRIES = 50;

    /** A time in which no scheduled sweep ran to its end. */
    public record Silence(Instant from, Instant until) {}

    public record ModeChange(Instant at, boolean enforcing) {}

    /** The number of watched tasks, of tasks that use Vault and are not watched, and of secrets at each depth. */
    public record Coverage(
            boolean enforcing, int watched, int unwatchedVaultUsers, int source, int file, int time, int none) {}

    public static Day begun(Instant at, Coverage coverage) {
        return new Day(LocalDate.ofInstant(at, ZoneOffset.UTC), at, List.of(), List.of(), 0, 0, coverage);
    }

    public Day checked(Coverage seen, boolean faulty) {
        return new Day(
                date,
                firstSweep,
                silences,
                modeChanges,
                checks + 1,
                faultyChecks + (faulty ? 1 : 0),
                faulty ? coverage : seen);
    }

    /** Adds a silence. Once the list is full, its last entry is extended, so the day never looks better than it was. */
    public Day with(Silence silence) {
        List<Silence> more = new ArrayList<>(silences);
        // If a sweep died after storing a silence, the next sweep reports one with the same start.
        more.removeIf(earlier -> earlier.from().equals(silence.from()));
        more.add(
                more.size() < MOST_ENTRIES
                        ? silence
                        : new Silence(more.remove(more.size() - 1).from(), silence.until()));
        return new Day(date, firstSweep, more, modeChanges, checks, faultyChecks, coverage);
    }

    public Day with(ModeChange change) {
        List<ModeChange> more = new ArrayList<>(modeChanges.subList(0, Math.min(modeChanges.size(), MOST_ENTRIES - 1)));
        more.add(change);
        return new Day(date, firstSweep, silences, more, checks, faultyChecks, coverage);
    }
}
