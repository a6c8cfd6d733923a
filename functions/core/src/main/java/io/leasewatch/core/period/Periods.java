package io.leasewatch.core.period;

import io.leasewatch.core.scan.Place;
import io.leasewatch.core.state.Day;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out the report for one period. */
public final class Periods {
    /** How far before the period to read, for the deadlines of the findings that were open at its start. */
    public static final Duration LOOK_BACK = Duration.ofDays(45);

    private final Instant since;
    private final Instant until;
    private final Place place;
    private final PeriodReport.Watched watched;

    public Periods(Instant since, Instant until, Place place, PeriodReport.Watched watched) {
        this.place = place;
        this.watched = watched;
        this.since = since;
        this.until = until;
    }

    /**
     * @param events oldest first, from {@link #LOOK_BACK} before the period until now
     * @param states the services as they are stored now
     * @param days oldest first, from the period's start until now, since a gap is stored on the day when it ends
     * @param lastSweep when the last scheduled sweep began
     */
    public PeriodReport report(
            List<Event> events, List<ServiceState> states, List<Day> days, @Nullable Instant lastSweep, Instant now) {
        List<Event> within =
                events.stream().filter(event -> contains(event.at())).toList();
        List<PeriodReport.Span> gaps = gaps(days, lastSweep, now);
        var findings = new FindingTally(
                Openings.restored(events, states).stream()
                        .filter(event -> event.at().isBefore(until))
                        .toList(),
                since,
                until);
        return new PeriodReport(
                PeriodReport.SCHEMA,
                seconds(now),
                place,
                since,
                until,
                days.stream()
                        .filter(day -> clip(startOf(day), startOf(day).plus(Duration.ofDays(1)))
                                .findAny()
                                .isPresent())
                        .map(Periods::day)
                        .toList(),
                gaps,
                notRecorded(days, gaps),
                findings.totals(),
                findings.longest(),
                findings.missed(),
                ActionTally.of(
                        events.stream()
                                .filter(event -> event.at().isBefore(until))
                                .toList(),
                        since),
                within.stream()
                        .filter(event -> event.type() == Event.Type.CONTROL)
                        .map(event -> new PeriodReport.Order(seconds(event.at()), event.by(), event.detail()))
                        .toList(),
                days.stream()
                        .flatMap(day -> day.modeChanges().stream())
                        .filter(change -> contains(change.at()))
                        .map(change -> new PeriodReport.Mode(seconds(change.at()), mode(change.enforcing())))
                        .toList(),
                watched);
    }

    private List<PeriodReport.Span> gaps(List<Day> days, @Nullable Instant lastSweep, Instant now) {
        Stream<Day.Silence> current = Stream.ofNullable(lastSweep)
                .filter(last -> now.isAfter(last.plus(Day.SHORTEST_SILENCE)))
                .map(last -> new Day.Silence(last, now));
        // A sweep that stores a gap and then dies leaves the same start to be reported again, with a later end.
        Map<Instant, Instant> ends = Stream.concat(days.stream().flatMap(day -> day.silences().stream()), current)
                .collect(Collectors.toMap(Day.Silence::from, Day.Silence::until, Times::max, TreeMap::new));
        return ends.entrySet().stream()
                .flatMap(gap -> clip(gap.getKey(), gap.getValue()))
                .toList();
    }

    /** What neither a day's summary nor a gap accounts for. */
    private List<PeriodReport.Span> notRecorded(List<Day> days, List<PeriodReport.Span> gaps) {
        List<PeriodReport.Span> known = Stream.concat(
                        gaps.stream(),
                        days.stream()
                                .map(day -> new PeriodReport.Span(
                                        day.firstSweep(), startOf(day).plus(Duration.ofDays(1)))))
                .sorted(Comparator.comparing(PeriodReport.Span::from))
                .toList();
        List<PeriodReport.Span> missing = new ArrayList<>();
        Instant reached = since;
        for (PeriodReport.Span span : known) {
            clip(reached, span.from()).forEach(missing::add);
            reached = Times.max(reached, span.until());
        }
        clip(reached, until).forEach(missing::add);
        // The first sweep of a day comes a little after midnight.
        missing.removeIf(span -> span.length().compareTo(Day.SHORTEST_SILENCE) <= 0 && !known.isEmpty());
        return missing;
    }

    private static PeriodReport.DayReport day(Day day) {
        Day.Coverage seen = day.coverage();
        return new PeriodReport.DayReport(
                day.date(),
                mode(seen.enforcing()),
                seen.watched(),
                seen.unwatchedVaultUsers(),
                seen.source(),
                seen.file(),
                seen.time(),
                seen.none(),
                day.checks(),
                day.faultyChecks());
    }

    private static String mode(boolean enforcing) {
        return enforcing ? "enforce" : "observe";
    }

    private static Instant startOf(Day day) {
        return day.date().atStartOfDay(ZoneOffset.UTC).toInstant();
    }

    static Instant seconds(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS);
    }

    private boolean contains(Instant time) {
        return !time.isBefore(since) && time.isBefore(until);
    }

    /** The part of this time that lies in the period, if any does. */
    private Stream<PeriodReport.Span> clip(Instant from, Instant to) {
        var span = new PeriodReport.Span(seconds(Times.max(from, since)), seconds(Times.min(to, until)));
        return span.from().isBefore(span.until()) ? Stream.of(span) : Stream.empty();
    }
}
