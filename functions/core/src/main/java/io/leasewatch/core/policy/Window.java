package io.leasewatch.core.policy;

import io.leasewatch.core.UserError;
import io.leasewatch.core.text.Words;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A maintenance window, such as {@code Mon-Fri 22:00-02:00 Europe/Berlin}. The days are those on which it opens. */
public record Window(Set<DayOfWeek> days, LocalTime from, LocalTime to, ZoneId zone) {
    private static final Pattern FORM = Pattern.compile("(\\D*)(\\d{1,2}):(\\d\\d) ?- ?(\\d{1,2}):(\\d\\d)(.*)");

    public static Window parse(String text) {
        Matcher form = FORM.matcher(
                text.replaceAll("[\\s\\h]+", " ").replaceAll("\\p{Pd}", "-").strip());
        if (!form.matches()) {
            throw new UserError(
                    Words.quote(text) + " is not a window; write it like Mon-Fri 22:00-02:00 Europe/Berlin");
        }
        if (form.group(2).equals("24")) {
            throw new UserError("a window can't open at 24:" + form.group(3) + "; open it at 00:" + form.group(3)
                    + " on the next day");
        }
        return new Window(
                days(form.group(1)),
                time(form.group(2), form.group(3)),
                time(form.group(4), form.group(5)),
                zone(form.group(6).strip()));
    }

    public boolean open(Instant now) {
        return openings(now).anyMatch(span -> !now.isBefore(span.start()) && now.isBefore(span.end()));
    }

    /** When it next opens after now, even if it is open. */
    public Instant next(Instant now) {
        return openings(now).map(Span::start).filter(now::isBefore).findFirst().orElseThrow();
    }

    private record Span(Instant start, Instant end) {}

    private Stream<Span> openings(Instant now) {
        LocalDate today = LocalDate.ofInstant(now, zone);
        return today.minusDays(1)
                .datesUntil(today.plusDays(9))
                .filter(day -> days.contains(day.getDayOfWeek()))
                .map(this::opening);
    }

    private Span opening(LocalDate day) {
        var opens = day.atTime(from);
        var closes = (to.isAfter(from) ? day : day.plusDays(1)).atTime(to);
        Instant start = opens.atZone(zone).toInstant();
        Instant end = closes.atZone(zone).withLaterOffsetAtOverlap().toInstant();
        // A window that falls in the hour skipped by daylight saving opens an hour late, and keeps its length.
        return new Span(start, end.isAfter(start) ? end : start.plus(Duration.between(opens, closes)));
    }

    private static Set<DayOfWeek> days(String text) {
        Set<DayOfWeek> days = EnumSet.noneOf(DayOfWeek.class);
        for (String range : text.replaceAll(" ?- ?", "-").split("[ ,]+", -1)) {
            if (range.isEmpty() || range.equalsIgnoreCase("daily")) {
                continue;
            }
            String[] ends = range.split("-", 2);
            DayOfWeek last = day(ends[ends.length - 1]);
            for (DayOfWeek day = day(ends[0]); day != last; day = day.plus(1)) {
                days.add(day);
            }
            days.add(last);
        }
        return days.isEmpty() ? EnumSet.allOf(DayOfWeek.class) : days;
    }

    private static DayOfWeek day(String text) {
        return Arrays.stream(DayOfWeek.values())
                .filter(day -> text.length() >= 3 && day.name().startsWith(text.toUpperCase(Locale.ROOT)))
                .findFirst()
                .orElseGet(() -> Words.parse(DayOfWeek.class, text));
    }

    private static LocalTime time(String hour, String minute) {
        try {
            return (hour + minute).equals("2400")
                    ? LocalTime.MIDNIGHT
                    : LocalTime.of(Integer.parseInt(hour), Integer.parseInt(minute));
        } catch (DateTimeException e) {
            throw new UserError(hour + ":" + minute + " is not a time of day; use 00:00 to 24:00");
        }
    }

    private static ZoneId zone(String text) {
        Set<String> known = new TreeSet<>(ZoneId.getAvailableZoneIds());
        String id = text.isEmpty() ? "UTC" : text;
        try {
            return ZoneId.of(
                    known.stream().filter(id::equalsIgnoreCase).findFirst().orElse(id));
        } catch (DateTimeException e) {
            throw new UserError(
                    Words.quote(text) + " is not a time zone; did you mean " + Words.nearest(id, known) + "?");
        }
    }
}
