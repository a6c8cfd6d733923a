package io.leasewatch.e2e.bench;

import io.leasewatch.sandbox.Sandbox;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The CPU time of each command, function and hook command, on a small input and on one ten times the usual size. */
final class Sizes {
    private final Map<String, List<Double>> rows = new LinkedHashMap<>();
    private final List<String> failures = new ArrayList<>();

    private Sizes() {}

    static void measure(Sandbox sandbox, Figures figures) {
        var sizes = new Sizes();
        try {
            for (boolean large : List.of(false, true)) {
                figures.progress(large ? "the large inputs" : "the small inputs");
                SizedFiles.measure(sandbox, sizes, large);
                try (Sandbox own = new Sandbox()) {
                    SizedFleet.measureWithHook(own, sizes, large);
                }
                try (Sandbox own = new Sandbox()) {
                    SizedFleet.measureWithLog(own, sizes, large);
                }
            }
        } finally {
            figures.note("%-50s %6s %6s", "seconds of CPU", "small", "large");
            sizes.rows.forEach((name, seconds) -> figures.note(
                    "%-50s %s",
                    name,
                    String.join(" ", seconds.stream().map("%6.2f"::formatted).toList())));
        }
        if (!sizes.failures.isEmpty()) {
            throw new IllegalStateException(String.join("\n", sizes.failures));
        }
    }

    void add(String name, double cpuSeconds) {
        rows.computeIfAbsent(name, unused -> new ArrayList<>()).add(cpuSeconds);
    }

    /** The benchmark fails unless the command printed this, since one that refuses its input is quick. */
    void add(String name, Timing timing, String expected) {
        String printed = timing.output() + timing.stderr();
        if (!timing.finished() || !printed.contains(expected)) {
            failures.add(name + " should print " + expected + ", and ended with "
                    + printed.substring(Math.max(0, printed.length() - 600)));
        }
        add(name, timing.cpu());
    }
}
