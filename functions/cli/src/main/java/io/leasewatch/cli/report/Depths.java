package io.leasewatch.cli.report;

import io.leasewatch.cli.terminal.Text;
import io.leasewatch.core.audit.Coverage;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says in words how much an audit checked, and how deep. */
final class Depths {
    private Depths() {}

    static String meaning(String depth) {
        return switch (depth) {
            case "source" -> "checked with Vault";
            case "file" -> "checked for a changed file only";
            case "time" -> "inferred from the task's age";
            default -> "not checked";
        };
    }

    /** A total, and the parts that add up to it. */
    record Breakdown(String total, List<Part> parts) {
        /** Such as "5 tasks: 3 watched, 2 neither watched nor checked". */
        String line() {
            return total + ": " + parts.stream().map(Part::words).collect(Collectors.joining(", "));
        }
    }

    record Part(String kind, int count, String words) {}

    static Breakdown tasks(Coverage coverage) {
        int unjudged = coverage.unwatched() - coverage.auditedOnly();
        return new Breakdown(
                Text.count(coverage.tasks(), "task"),
                present(
                        new Part("watched", coverage.watched(), coverage.watched() + " watched"),
                        new Part("judged", coverage.auditedOnly(), coverage.auditedOnly() + " not watched but checked"),
                        new Part("unjudged", unjudged, unjudged + " neither watched nor checked")));
    }

    /** It has no part if no secret has a depth. */
    static Breakdown secrets(Coverage coverage) {
        Coverage.Depths depth = coverage.depth();
        return new Breakdown(
                Text.count((long) depth.source() + depth.file() + depth.time() + depth.none(), "secret"),
                present(
                        part("source", depth.source()),
                        part("file", depth.file()),
                        part("time", depth.time()),
                        part("none", depth.none())));
    }

    private static Part part(String depth, int count) {
        return new Part(depth, count, count + " " + meaning(depth));
    }

    private static List<Part> present(Part... parts) {
        return Stream.of(parts).filter(part -> part.count() > 0).toList();
    }
}
