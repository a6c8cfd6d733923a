package io.leasewatch.core.period;

import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.finding.Verdict;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.text.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Pairs the events that open and close each stale finding, and counts those of one period. */
final class FindingTally {
    private static final int MOST_LISTED = 10;

    private final Map<List<String>, Event> open = new LinkedHashMap<>();
    private final List<Event> closed = new ArrayList<>();
    private final List<PeriodReport.Missed> missed = new ArrayList<>();
    private final Instant since;
    private final Instant until;
    private int openAtStart;
    private int opened;
    private int closesLost;
    private int unknownOpened;

    /** @param events oldest first, up to the period's end */
    FindingTally(List<Event> events, Instant since, Instant until) {
        this.since = since;
        this.until = until;
        events.stream().filter(event -> event.at().isBefore(since)).forEach(this::add);
        openAtStart = open.size();
        events.stream().filter(event -> !event.at().isBefore(since)).forEach(this::add);
        open.values().forEach(opening -> noteIfMissed(opening, null));
        missed.sort(
                Comparator.comparing(PeriodReport.Missed::deadline).thenComparing(PeriodReport.Missed::deadWhenFound));
    }

    private void add(Event event) {
        Reason reason = event.subject().reason();
        boolean opens = event.type() == Event.Type.FINDING_OPENED;
        if (reason == null || (!opens && event.type() != Event.Type.FINDING_CLOSED)) {
            return;
        }
        boolean within = !event.at().isBefore(since);
        List<String> key = Openings.key(event);
        if (reason.verdict() != Verdict.STALE) {
            unknownOpened += opens && within ? 1 : 0;
        } else if (opens) {
            closesLost += open.put(key, event) != null && within ? 1 : 0;
            opened += within ? 1 : 0;
        } else {
            Event opening = open.remove(key);
            if (within) {
                openAtStart += opening == null ? 1 : 0;
                closed.add(event);
                Stream.ofNullable(opening).forEach(each -> noteIfMissed(each, event.at()));
            }
        }
    }

    private void noteIfMissed(Event opening, @Nullable Instant closedAt) {
        Event.Subject subject = opening.subject();
        Instant deadline = subject.deadline();
        if (deadline != null && deadline.isBefore(Objects.requireNonNullElse(closedAt, until))) {
            missed.add(new PeriodReport.Missed(
                    String.valueOf(opening.service()),
                    String.valueOf(subject.secret()),
                    Words.of(Objects.requireNonNull(subject.reason())),
                    Periods.seconds(deadline),
                    !deadline.isAfter(opening.at()),
                    closedAt == null ? null : Periods.seconds(closedAt)));
        }
    }

    /** One credential can have several findings at once, such as drift, expiring and then gone. It is listed once. */
    List<PeriodReport.Missed> missed() {
        Map<List<String>, PeriodReport.Missed> latest = new HashMap<>();
        List<PeriodReport.Missed> listed = new ArrayList<>();
        for (PeriodReport.Missed each : missed) {
            List<String> secret = List.of(each.service(), each.secret());
            PeriodReport.Missed earlier = latest.get(secret);
            boolean repeats = earlier != null
                    && !Times.reached(earlier.closedAt(), each.deadline())
                    && (each.deadWhenFound() || !earlier.deadWhenFound());
            if (!repeats) {
                latest.put(secret, each);
                listed.add(each);
            }
        }
        return listed;
    }

    List<PeriodReport.Stale> longest() {
        return everyStale().limit(MOST_LISTED).toList();
    }

    /** Longest first. */
    private Stream<PeriodReport.Stale> everyStale() {
        Stream<PeriodReport.Stale> ended = closed.stream()
                .flatMap(event -> Stream.ofNullable(event.staleSeconds())
                        .map(seconds -> stale(event, event.at().minusSeconds(seconds), seconds, outcome(event))));
        Stream<PeriodReport.Stale> lasting = open.values().stream()
                .map(event -> stale(
                        event, event.at(), Duration.between(event.at(), until).toSeconds(), "open"));
        return Stream.concat(ended, lasting)
                .sorted(Comparator.comparing(PeriodReport.Stale::seconds).reversed());
    }

    private static String outcome(Event closing) {
        Event.Closure outcome = closing.subject().outcome();
        return outcome == null ? "unstated" : Words.of(outcome);
    }

    private static PeriodReport.Stale stale(Event event, Instant openedAt, long seconds, String outcome) {
        return new PeriodReport.Stale(
                String.valueOf(event.service()),
                String.valueOf(event.subject().secret()),
                Words.of(Objects.requireNonNull(event.subject().reason())),
                Periods.seconds(openedAt),
                seconds,
                outcome);
    }

    PeriodReport.Findings totals() {
        List<Long> seconds = everyStale().map(PeriodReport.Stale::seconds).toList();
        Long worst = seconds.isEmpty() ? null : seconds.get(0);
        Long median = seconds.isEmpty()
                ? null
                : (seconds.get((seconds.size() - 1) / 2) + seconds.get(seconds.size() / 2)) / 2;
        return new PeriodReport.Findings(
                openAtStart,
                opened,
                count(Event.Closure.FIXED),
                count(Event.Closure.UNWATCHED),
                count(Event.Closure.GONE),
                count(null) + closesLost,
                open.size(),
                unknownOpened,
                median,
                worst);
    }

    private int count(Event.@Nullable Closure outcome) {
        return (int) closed.stream()
                .filter(event -> event.subject().outcome() == outcome)
                .count();
    }
}
