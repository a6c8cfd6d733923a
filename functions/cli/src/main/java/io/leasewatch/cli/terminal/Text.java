package io.leasewatch.cli.terminal;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.text.Json;
import io.leasewatch.core.text.Times;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Words as the commands print them. */
public final class Text {
    private static final Pattern BREAKS = Pattern.compile("[\\t\\r\\n]+");
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]");

    private Text() {}

    /** On one line, with nothing that a terminal obeys and nothing that reorders or hides what is around it. */
    public static String clean(String text) {
        return UNPRINTABLE.matcher(BREAKS.matcher(text).replaceAll(" ")).replaceAll("?");
    }

    public static String count(long number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }

    /** {@code in 4m}, {@code 2h ago} or {@code now}. */
    public static String relative(Instant time, Instant now) {
        Duration gap = Duration.between(now, time);
        if (gap.abs().toSeconds() == 0) {
            return "now";
        }
        return gap.isNegative() ? Times.format(gap) + " ago" : "in " + Times.format(gap);
    }

    /** The time, and how far off it is. */
    public static String when(Instant time, Instant now) {
        return Times.format(time) + " (" + relative(time, now) + ")";
    }

    /** The first few, and how many more there are. */
    public static String some(Collection<String> items, int most) {
        String first = items.stream().limit(most).collect(Collectors.joining(", "));
        return items.size() > most ? first + " and " + (items.size() - most) + " more" : first;
    }

    /** Makes a sentence of each clause. A clause that begins with a path or a name keeps its case. */
    public static String sentences(List<String> clauses) {
        return clauses.stream()
                .map(clause -> clause.matches("(?s)(?!leasewatch)[a-z']+[ :].*")
                        ? Character.toUpperCase(clause.charAt(0)) + clause.substring(1)
                        : clause)
                .collect(Collectors.joining(". ", "", "."));
    }

    /** Returns {@code CLUSTER/SERVICE}. The service is null for a standalone task. */
    public static String service(String cluster, @Nullable String service) {
        return cluster + "/" + Objects.requireNonNullElse(service, "(standalone)");
    }

    public static String taskId(String arn) {
        return Task.idOf(arn);
    }

    /** Enough of a task's id for {@code explain}. */
    public static String shortId(String arn) {
        String id = taskId(arn);
        return id.substring(0, Math.min(id.length(), 12));
    }

    /** Indented JSON in ASCII, which is as safe to print as it is to parse. */
    public static String json(Object value) {
        try {
            return Json.MAPPER
                    .writerWithDefaultPrettyPrinter()
                    .with(JsonWriteFeature.ESCAPE_NON_ASCII)
                    .writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
