package io.leasewatch.cli.report;

import io.leasewatch.cli.terminal.Text;
import io.leasewatch.core.audit.Report;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The warnings that most services have. On each row they would hide the one that matters, so they are said once.
 *
 * @param texts each wording of them
 * @param lines one for each, with an example
 */
record CommonWarnings(Set<String> texts, List<String> lines) {
    private static final int FEWEST_SERVICES = 5;
    /** Images, paths and times, in which one warning differs from service to service. */
    private static final Pattern PARTICULAR = Pattern.compile("[/:\\d]");

    static CommonWarnings of(Report report) {
        Names names = Names.in(report);
        long all = report.tasks().stream().map(names::of).distinct().count();
        Map<String, Set<String>> servicesByText = new LinkedHashMap<>();
        report.tasks()
                .forEach(task -> task.warnings()
                        .forEach(text -> servicesByText
                                .computeIfAbsent(text, key -> new LinkedHashSet<>())
                                .add(names.of(task))));
        Set<String> texts = new TreeSet<>();
        List<String> lines = new ArrayList<>();
        for (List<String> alike : Groups.by(List.copyOf(servicesByText.keySet()), CommonWarnings::gist)
                .values()) {
            List<String> services = alike.stream()
                    .flatMap(text -> servicesByText.getOrDefault(text, Set.of()).stream())
                    .distinct()
                    .toList();
            if (services.size() >= FEWEST_SERVICES && services.size() * 2L > all) {
                texts.addAll(alike);
                lines.add("Warning for %d of %s, such as %s: %s"
                        .formatted(services.size(), Text.count(all, "service"), services.get(0), alike.get(0)));
            }
        }
        return new CommonWarnings(texts, lines);
    }

    private static List<String> gist(String warning) {
        return Stream.of(warning.split(" ", -1))
                .filter(word -> !PARTICULAR.matcher(word).find())
                .toList();
    }
}
