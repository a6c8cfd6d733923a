package io.leasewatch.core.audit;

import io.leasewatch.core.scan.Gap;
import io.leasewatch.core.scan.Place;
import io.leasewatch.core.text.Json;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Splits a report that is too large for one reply. An audit stores nothing, so each page comes from a new audit. Tasks
 * are paged in the order of their ARNs, so that a task whose verdict changes meanwhile stays on the same page.
 */
public final class Pages {
    private Pages() {}

    /** Returns as many tasks as fit, starting after the given task ARN, or from the first task if none is given. */
    public static Report page(Report whole, @Nullable String after, long mostBytes) {
        Map<String, Long> sizes = new TreeMap<>();
        whole.tasks().forEach(task -> sizes.merge(task.taskArn(), size(task), Long::sum));
        whole.unwatched().forEach(task -> sizes.merge(task.taskArn(), size(task), Long::sum));
        whole.forecast().forEach(entry -> sizes.merge(entry.taskArn(), size(entry), Long::sum));
        Set<String> chosen = new HashSet<>();
        long room = mostBytes - size(whole.gaps()) - 1024;
        String last = null;
        String next = null;
        for (var entry : sizes.entrySet()) {
            if (after != null && entry.getKey().compareTo(after) <= 0) {
                continue;
            }
            room -= entry.getValue();
            if (room < 0 && last != null) {
                next = last;
                break;
            }
            last = entry.getKey();
            chosen.add(last);
        }
        return new Report(
                whole.schema(),
                whole.generatedAt(),
                whole.account(),
                whole.region(),
                whole.summary(),
                whole.tasks().stream()
                        .filter(task -> chosen.contains(task.taskArn()))
                        .toList(),
                whole.unwatched().stream()
                        .filter(task -> chosen.contains(task.taskArn()))
                        .toList(),
                whole.gaps(),
                next,
                whole.coverage(),
                whole.mode(),
                whole.places(),
                whole.forecast().stream()
                        .filter(entry -> chosen.contains(entry.taskArn()))
                        .toList());
    }

    /** One report from all of its pages, with the summary counted again. */
    public static Report join(List<Report> pages) {
        return join(
                pages,
                pages.stream().flatMap(page -> page.gaps().stream()).distinct().toList(),
                List.of());
    }

    /**
     * One report on several accounts and Regions. Each that could not be read is a gap.
     *
     * @param reports at least one
     */
    public static Report ofPlaces(List<Place> places, Map<Place, Report> reports) {
        return join(List.copyOf(reports.values()), Place.gaps(places, reports, Report::gaps), places);
    }

    private static Report join(List<Report> parts, List<Gap> gaps, List<Place> places) {
        Report first = parts.get(0);
        List<TaskReport> tasks = parts.stream()
                .flatMap(part -> part.tasks().stream())
                .sorted(Audit.URGENCY)
                .toList();
        List<Report.Unwatched> unwatched = parts.stream()
                .flatMap(part -> part.unwatched().stream())
                .sorted(Comparator.comparing(task -> !task.usesVault()))
                .toList();
        return new Report(
                first.schema(),
                first.generatedAt(),
                places.isEmpty() ? first.account() : common(places, Place::account),
                places.isEmpty() ? first.region() : common(places, Place::region),
                Report.Summary.of(tasks),
                tasks,
                unwatched,
                gaps,
                null,
                Coverage.of(tasks, unwatched),
                places.isEmpty() ? first.mode() : common(parts, Report::mode),
                places,
                parts.stream()
                        .flatMap(part -> part.forecast().stream())
                        .sorted(ForecastReport.SOONEST)
                        .toList());
    }

    /** Null unless all have the same. */
    private static <T> @Nullable String common(List<T> all, Function<T, @Nullable String> field) {
        String first = field.apply(all.get(0));
        return all.stream().allMatch(each -> Objects.equals(first, field.apply(each))) ? first : null;
    }

    private static long size(Object value) {
        return Json.write(value).getBytes(StandardCharsets.UTF_8).length + 1L;
    }
}
