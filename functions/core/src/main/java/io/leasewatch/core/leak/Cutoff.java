package io.leasewatch.core.leak;

import io.leasewatch.core.UserError;
import io.leasewatch.core.compare.SecretPath;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The time that parts what has leaked from what replaces it. For leases and certificates that is now. For a value that
 * tasks share, it is just before the new value was written.
 *
 * @param assumptions what was taken to be the new value, for the operator to check
 */
public record Cutoff(Instant time, List<String> assumptions) {
    /** An older write is as likely to be a routine rotation, whose value is the one that has leaked. */
    private static final Duration JUST_WRITTEN = Duration.ofMinutes(15);

    /**
     * @param all every holder of anything from the path
     * @param given the operator's own time
     * @param earlier the time of an earlier request for this path, which was for another leak
     * @throws UserError if the leaked value may still be the current one, so that new tasks would read it again
     */
    public static Cutoff of(
            SecretPath path, HoldersReport all, @Nullable Instant given, @Nullable Instant earlier, Instant now) {
        List<Source> shared = all.sources().stream().filter(Source::shared).toList();
        if (given != null) {
            for (Source source : shared) {
                if (source.unchangedSince(given, path)) {
                    throw new UserError(stillCurrent(source) + "; write a new value first");
                }
            }
            return new Cutoff(given, List.of());
        }
        Instant time = now;
        List<String> assumptions = new ArrayList<>();
        for (Source source : shared) {
            Instant writtenAt = source.writtenAt();
            Instant cutoff = source.cutoff();
            if (writtenAt == null || cutoff == null) {
                throw new UserError(
                        "leasewatch can't tell whether %s has changed, so new tasks might read the leaked value; write a new one, and then add --before 0s"
                                .formatted(source.source()));
            }
            if (path.version() > 0
                    ? Objects.equals(source.version(), path.version())
                    : !isNew(source, writtenAt, all, earlier, now)) {
                throw new UserError(stillCurrent(source) + "; write a new value first"
                        + (path.version() > 0 ? "" : ". If that is already the new value, add --before " + cutoff));
            }
            time = Times.min(time, cutoff);
            assumptions.add("Taking %s, written %s, as the new value, and every earlier one as leaked."
                    .formatted(source.currentValue(), Times.format(writtenAt)));
        }
        return new Cutoff(time, assumptions);
    }

    /** Whether it has just replaced a value that running tasks still hold. */
    private static boolean isNew(
            Source source, Instant writtenAt, HoldersReport all, @Nullable Instant earlier, Instant now) {
        boolean answeredAnEarlierLeak = earlier != null && !writtenAt.isAfter(earlier);
        return !answeredAnEarlierLeak
                && !Objects.equals(source.version(), 1)
                && writtenAt.plus(JUST_WRITTEN).isAfter(now)
                && all.holders().stream()
                        .filter(holder -> holder.createdAt().isBefore(writtenAt))
                        .flatMap(holder -> holder.holds().stream())
                        .anyMatch(held -> held.source().equals(source.source()) && !held.current());
    }

    private static String stillCurrent(Source source) {
        return "new tasks would still read %s, written %s"
                .formatted(source.currentValue(), Times.format(Objects.requireNonNull(source.writtenAt())));
    }
}
