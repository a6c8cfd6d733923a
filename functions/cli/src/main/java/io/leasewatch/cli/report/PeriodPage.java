package io.leasewatch.cli.report;

import com.samskivert.mustache.Mustache;
import io.leasewatch.cli.terminal.Text;
import io.leasewatch.core.period.PeriodReport;
import io.leasewatch.core.period.PeriodReport.DayReport;
import io.leasewatch.core.scan.Place;
import io.leasewatch.core.text.Times;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A period's report as one page, with no script and no other file. The template escapes every value. */
public final class PeriodPage {
    /** @param recorded whether it is known that no sweep ran, where otherwise nothing is known */
    record Silence(PeriodReport.Span span, boolean recorded) {}

    private PeriodPage() {}

    /** @param reports at least one, all of the same period */
    public static void write(List<PeriodReport> reports, List<Place> unread, PrintWriter out) {
        PeriodReport first = reports.get(0);
        Map<String, Object> model = Map.of(
                "since", first.since(),
                "until", first.until(),
                "generatedAt", first.generatedAt(),
                "several", reports.size() + unread.size() > 1,
                "places", reports.stream().map(PeriodPage::section).toList(),
                "unread",
                        unread.stream()
                                .map(place -> Map.of("name", name(place), "why", String.valueOf(place.unread())))
                                .toList());
        // The style goes in before the template is compiled, because the formatter would put it on one line.
        Mustache.compiler()
                .zeroIsFalse(true)
                .withFormatter(PeriodPage::format)
                .compile(AuditPage.resource("period.html")
                        .replace("{{style}}", AuditPage.resource("page.css") + AuditPage.resource("period.css")))
                .execute(model, out);
    }

    private static String name(Place place) {
        return "Account %s, %s, %s"
                .formatted(
                        Objects.requireNonNullElse(place.account(), "not known"),
                        Objects.requireNonNullElse(place.region(), "no Region"),
                        place.stack() != null ? "stack " + place.stack() : "table " + place.table());
    }

    private static Map<String, Object> section(PeriodReport report) {
        Map<String, Object> model = new HashMap<>();
        model.put("report", report);
        model.put("name", name(report.place()));
        model.put("watchedFor", watchedFor(report));
        model.put("complete", report.gaps().isEmpty() && report.notRecorded().isEmpty());
        model.put(
                "silences",
                Stream.concat(
                                report.gaps().stream().map(span -> new Silence(span, true)),
                                report.notRecorded().stream().map(span -> new Silence(span, false)))
                        .sorted(Comparator.comparing(silence -> silence.span().from()))
                        .toList());
        model.put("checks", report.days().stream().mapToInt(DayReport::checks).sum());
        model.put(
                "faulty",
                report.days().stream().mapToInt(DayReport::faultyChecks).sum());
        model.put("median", seconds(report.findings().medianStaleSeconds()));
        model.put("worst", seconds(report.findings().worstStaleSeconds()));
        model.put("missed", (int) report.deadlinesMissed().stream()
                .filter(missed -> !missed.deadWhenFound())
                .count());
        int total = report.findings().openAtStart() + report.findings().opened();
        model.put("total", total);
        model.put("listed", report.longestStale().size());
        model.put("cutShort", report.longestStale().size() < total);
        model.put(
                "longest",
                report.longestStale().stream()
                        .map(stale -> Map.of(
                                "finding",
                                stale,
                                "length",
                                seconds(stale.seconds()),
                                "ending",
                                ending(stale.outcome())))
                        .toList());
        model.put(
                "actions",
                report.actions().entrySet().stream()
                        .map(entry -> Map.of("name", entry.getKey(), "counts", entry.getValue()))
                        .toList());
        model.put("charts", charts(report));
        model.put(
                "lastDay",
                report.days().stream()
                        .skip(Math.max(0, report.days().size() - 1))
                        .toList());
        return model;
    }

    private static String format(Object value) {
        if (value instanceof Instant time) {
            return Times.format(time).replace('T', ' ').replace("Z", "");
        }
        if (value instanceof Integer count) {
            return String.format(Locale.ROOT, "%,d", count);
        }
        return value instanceof Duration length ? Times.format(length) : Text.clean(String.valueOf(value));
    }

    private static String watchedFor(PeriodReport report) {
        long whole =
                Math.max(1, Duration.between(report.since(), report.until()).toMillis());
        long without = Stream.concat(report.gaps().stream(), report.notRecorded().stream())
                .mapToLong(span -> span.length().toMillis())
                .sum();
        // Rounded down, so that a short gap never reads as 100%.
        long thousandths = 1000 * (whole - without) / whole;
        return String.format(Locale.ROOT, "%.1f%%", thousandths / 10.0);
    }

    private static List<DayChart> charts(PeriodReport report) {
        return List.of(
                DayChart.of(
                        report,
                        "Secrets, by how deep the check went",
                        depth("source", DayReport::source),
                        depth("file", DayReport::file),
                        depth("time", DayReport::time),
                        depth("none", DayReport::none)),
                DayChart.of(
                        report,
                        "Tasks",
                        new DayChart.Series("watched", "watched", DayReport::watched),
                        new DayChart.Series(
                                "unjudged", "use Vault, and are not watched", DayReport::unwatchedVaultUsers)));
    }

    private static DayChart.Series depth(String depth, ToIntFunction<DayReport> count) {
        return new DayChart.Series(depth, Depths.meaning(depth), count);
    }

    private static String ending(String outcome) {
        return switch (outcome) {
            case "fixed" -> "Fixed";
            case "unwatched" -> "No longer watched";
            case "gone" -> "Service gone";
            case "open" -> "Still open";
            default -> "Closed";
        };
    }

    private static String seconds(@Nullable Long count) {
        return count == null ? "none" : Times.format(Duration.ofSeconds(count));
    }
}
