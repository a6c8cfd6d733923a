package io.leasewatch.lambda;

import io.leasewatch.core.text.Json;
import java.io.PrintStream;
import java.time.Clock;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One JSON object a line. Metrics are written here too, in CloudWatch's embedded format, and so cost no call. */
final class Log {
    private final PrintStream out;
    private final String stack;
    private final Clock clock;

    Log(PrintStream out, String stack, Clock clock) {
        this.out = out;
        this.stack = stack;
        this.clock = clock;
    }

    void info(String message, Map<String, ?> fields) {
        write("INFO", message, fields);
    }

    void warn(String message) {
        write("WARN", message, Map.of());
    }

    /** The only dimension is the stack, since each combination is billed as a metric of its own. */
    void metrics(Map<String, Long> counts) {
        List<Map<String, String>> names = counts.keySet().stream()
                .map(name -> Map.of("Name", name, "Unit", "Count"))
                .toList();
        Map<String, Object> directive =
                Map.of("Namespace", "leasewatch", "Dimensions", List.of(List.of("Stack")), "Metrics", names);
        Map<String, Object> fields = new LinkedHashMap<>(counts);
        fields.put("Stack", stack);
        fields.put("_aws", Map.of("Timestamp", clock.millis(), "CloudWatchMetrics", List.of(directive)));
        write("INFO", "metrics", fields);
    }

    private void write(String level, String message, Map<String, ?> fields) {
        Map<String, Object> line = new LinkedHashMap<>();
        line.put("time", clock.instant().toString());
        line.put("level", level);
        line.put("message", message);
        line.putAll(new TreeMap<>(fields));
        out.println(Json.write(line));
    }
}
