package io.leasewatch.core.text;

import io.leasewatch.core.UserError;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Durations as people type and read them, and comparisons of times that may be absent. */
public final class Times {
    /** How far ECS's clock and a source's may differ. */
    public static final Duration SKEW = Duration.ofSeconds(3);

    private static final Pattern PART = Pattern.compile("\\G\\s*(\\d{1,9}(?:\\.\\d{1,3})?)\\s*(ms|s|m|h|d|w)");
    private static final Map<String, Long> MILLIS =
            Map.of("ms", 1L, "s", 1_000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L, "w", 604_800_000L);
    private static final Duration LONGEST = Duration.ofDays(3650);

    private Times() {}

    /** Reads {@code 90s}, {@code 1h30m} or {@code PT90S}. A bare number other than 0 is refused: it has no unit. */
    public static Duration parse(String text) {
        String typed = text.strip().toLowerCase(Locale.ROOT);
        return (typed.length() > 64 ? Optional.<Duration>empty() : typed.startsWith("p") ? iso(typed) : parts(typed))
                .filter(duration -> !duration.isNegative() && duration.compareTo(LONGEST) <= 0)
                .orElseThrow(() -> new UserError(
                        Words.quote(text) + " is not a duration of up to ten years; write it like 90s, 15m or 1h30m"));
    }

    private static Optional<Duration> iso(String typed) {
        try {
            return Optional.of(Duration.parse(typed));
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }

    private static Optional<Duration> parts(String typed) {
        Duration total = Duration.ZERO;
        Matcher part = PART.matcher(typed);
        int end = 0;
        while (part.find()) {
            long unit = Objects.requireNonNull(MILLIS.get(part.group(2)));
            total = total.plusMillis(Math.round(Double.parseDouble(part.group(1)) * unit));
            end = part.end();
        }
        return typed.equals("0") || (end > 0 && end == typed.length()) ? Optional.of(total) : Optional.empty();
    }

    /** The two largest units, such as {@code 1h30m}. */
    public static String format(Duration duration) {
        Duration length = duration.abs();
        long[] counts = {length.toDays(), length.toHoursPart(), length.toMinutesPart(), length.toSecondsPart()};
        for (int i = 0; i < 3; i++) {
            if (counts[i] > 0) {
                String rest = counts[i + 1] == 0 ? "" : "" + counts[i + 1] + "dhms".charAt(i + 1);
                return "" + counts[i] + "dhms".charAt(i) + rest;
            }
        }
        return counts[3] + "s";
    }

    public static String format(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS).toString();
    }

    /** The earliest of the items' times, or null if no item has one. */
    public static <T> @Nullable Instant earliest(Collection<T> items, Function<T, @Nullable Instant> time) {
        Instant earliest = null;
        for (T item : items) {
            Instant next = time.apply(item);
            if (next != null && (earliest == null || next.isBefore(earliest))) {
                earliest = next;
            }
        }
        return earliest;
    }

    /** Whether the time is present and has come. */
    public static boolean reached(@Nullable Instant time, Instant now) {
        return time != null && !now.isBefore(time);
    }

    public static <T extends Comparable<? super T>> T min(T a, T b) {
        return a.compareTo(b) <= 0 ? a : b;
    }

    public static <T extends Comparable<? super T>> T max(T a, T b) {
        return a.compareTo(b) >= 0 ? a : b;
    }

    /** A time that does not change from one sweep to the next, so that storing it causes no write each minute. */
    public static @Nullable Instant storable(@Nullable Instant time, Instant now) {
        return time == null
                ? null
                : reached(time, now)
                        ? Instant.EPOCH
                        : time.truncatedTo(ChronoUnit.MINUTES).plus(1, ChronoUnit.MINUTES);
    }
}
