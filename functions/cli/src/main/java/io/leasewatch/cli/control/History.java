package io.leasewatch.cli.control;

import io.leasewatch.cli.terminal.Csv;
import io.leasewatch.cli.terminal.Grid;
import io.leasewatch.cli.terminal.Screen;
import io.leasewatch.cli.terminal.Style;
import io.leasewatch.cli.terminal.Text;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.text.Words;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes events, oldest first. */
final class History {
    private History() {}

    /** An event in the words of the public formats. */
    record Entry(
            Instant at,
            String type,
            @Nullable String cluster,
            @Nullable String service,
            @Nullable String secret,
            @Nullable String reason,
            @Nullable String action,
            @Nullable String heldBy,
            @Nullable Instant deadline,
            @Nullable Long staleSeconds,
            List<String> tasks,
            String by,
            String detail,
            @Nullable String outcome,
            List<String> secrets,
            List<String> sources,
            @Nullable String owner) {
        static Entry of(Event event) {
            ServiceId id = event.service();
            Event.Subject subject = event.subject();
            return new Entry(
                    event.at().truncatedTo(ChronoUnit.SECONDS),
                    Words.of(event.type()),
                    id == null ? null : id.cluster(),
                    id == null ? null : id.name(),
                    subject.secret(),
                    word(subject.reason()),
                    word(subject.action()),
                    subject.heldBy(),
                    subject.deadline(),
                    event.staleSeconds(),
                    event.tasks(),
                    event.by(),
                    event.detail(),
                    word(subject.outcome()),
                    subject.secretNames(),
                    subject.sources(),
                    subject.owner());
        }

        private static @Nullable String word(@Nullable Enum<?> constant) {
            return constant == null ? null : Words.of(constant);
        }
    }

    static void write(List<Event> events, ListFormat format, Screen screen) {
        List<Event> sorted =
                events.stream().sorted(Comparator.comparing(Event::at)).toList();
        List<Entry> entries = sorted.stream().map(Entry::of).toList();
        switch (format) {
            case TABLE -> table(sorted, screen);
            case JSON -> screen.writer().println(Text.json(entries));
            case CSV -> csv(entries, screen.writer());
        }
    }

    private static void table(List<Event> events, Screen screen) {
        if (events.isEmpty()) {
            return;
        }
        var grid = new Grid("TIME", "SERVICE", "EVENT", "ABOUT", "OPEN FOR", "BY");
        for (Event event : events) {
            Entry entry = Entry.of(event);
            Long seconds = entry.staleSeconds();
            grid.row(
                    Style.PLAIN.of(Times.format(entry.at())),
                    Style.PLAIN.of(service(entry)),
                    (Words.of(Event.Closure.UNWATCHED).equals(entry.outcome()) ? Style.DOUBTFUL : style(entry.type()))
                            .of(entry.type()),
                    Style.PLAIN.of(Stream.of(
                                    entry.secrets().isEmpty() ? null : String.join(",", entry.secrets()),
                                    entry.reason(),
                                    entry.action(),
                                    hold(event),
                                    entry.outcome())
                            .filter(Objects::nonNull)
                            .collect(Collectors.joining(" "))),
                    Style.PLAIN.of(seconds == null ? "" : Times.format(Duration.ofSeconds(seconds))),
                    Style.PLAIN.of(entry.by()));
            entry.detail().lines().forEach(grid::note);
        }
        grid.print(screen);
    }

    private static @Nullable String hold(Event event) {
        Event.Subject subject = event.subject();
        return subject.observeMode() ? "(observe mode)" : subject.heldBy();
    }

    private static String service(Entry entry) {
        String name = Objects.requireNonNullElse(entry.service(), "(all)");
        return entry.cluster() == null || entry.cluster().equals(Control.EVERYTHING)
                ? name
                : entry.cluster() + "/" + name;
    }

    private static Style style(String type) {
        return switch (Words.parse(Event.Type.class, type)) {
            case ACTION_FAILED, BREAKER_OPENED, AT_RISK -> Style.BAD;
            case FINDING_OPENED, ACTION_HELD, NOTICE -> Style.DOUBTFUL;
            case FINDING_CLOSED, ACTION_VERIFIED, AT_RISK_ENDED -> Style.GOOD;
            default -> Style.PLAIN;
        };
    }

    private static void csv(List<Entry> entries, PrintWriter out) {
        Csv.print(
                Stream.of(
                        "at",
                        "type",
                        "cluster",
                        "service",
                        "secret",
                        "reason",
                        "action",
                        "held_by",
                        "deadline",
                        "stale_seconds",
                        "tasks",
                        "by",
                        "detail",
                        "outcome",
                        "secrets",
                        "sources",
                        "owner"),
                out);
        for (Entry each : entries) {
            Csv.print(
                    Stream.<@Nullable Object>of(
                                    each.at(),
                                    each.type(),
                                    each.cluster(),
                                    each.service(),
                                    each.secret(),
                                    each.reason(),
                                    each.action(),
                                    each.heldBy(),
                                    each.deadline(),
                                    each.staleSeconds(),
                                    String.join(" ", each.tasks()),
                                    each.by(),
                                    each.detail(),
                                    each.outcome(),
                                    String.join("|", each.secrets()),
                                    String.join("|", each.sources()),
                                    each.owner())
                            .map(cell -> Objects.toString(cell, "")),
                    out);
        }
    }
}
