package io.leasewatch.adapters.notify;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.adapters.events.EventDetail;
import io.leasewatch.core.UserError;
import io.leasewatch.core.plan.Hold;
import io.leasewatch.core.text.Json;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An {@code at-risk} or {@code at-risk-ended} event as EventBridge delivers it, and its wording for people. */
public record Notice(String account, String region, EventDetail detail) {
    private static final String STARTS = "at-risk";
    private static final String ENDS = "at-risk-ended";

    /** Nine lines of this length, in any script, fit in the smallest message that a destination allows: Teams' 28 KB. */
    private static final int LONGEST_LINE = 800;

    /** @throws UserError if it is any other event */
    public static Notice of(JsonNode event) {
        JsonNode detail = event.path("detail");
        boolean whole = Stream.of("at", "stack", "cluster", "detail")
                .allMatch(field -> detail.path(field).isTextual());
        try {
            if (whole && List.of(STARTS, ENDS).contains(detail.path("type").asText())) {
                return new Notice(
                        event.path("account").asText(),
                        event.path("region").asText(),
                        Json.MAPPER.treeToValue(detail, EventDetail.class));
            }
        } catch (JsonProcessingException e) {
            // Reported below, without Jackson's reason, which quotes the event.
        }
        throw new UserError(
                "the event is neither at-risk nor at-risk-ended; send {\"test\": \"OWNER\"} for a test page,"
                        + " or {} to deliver the dead letters");
    }

    /** A page for a service that does not exist, and its end. */
    public static List<Notice> test(String account, String region, String stack, String owner, Instant now) {
        return Stream.of(STARTS, ENDS)
                .map(type -> of(Json.MAPPER
                        .createObjectNode()
                        .put("account", account)
                        .put("region", region)
                        .set(
                                "detail",
                                Json.MAPPER
                                        .createObjectNode()
                                        .put("schema", EventDetail.SCHEMA)
                                        .put("id", "test-" + type + "-" + now.toEpochMilli())
                                        .put("type", type)
                                        .put(
                                                "at",
                                                now.plusMillis(type.equals(ENDS) ? 1 : 0)
                                                        .toString())
                                        .put("stack", stack)
                                        .put("by", "test")
                                        .put("cluster", "test")
                                        .put("service", "(test page)")
                                        .put("owner", owner.isBlank() ? null : owner)
                                        .put("detail", "this is a test, and nothing is wrong")
                                        .set("tasks", Json.MAPPER.createArrayNode()))))
                .toList();
    }

    boolean starts() {
        return detail.type().equals(STARTS);
    }

    /** Such as {@code prod/api}. Standalone tasks have no service, and go by their family. */
    public String service() {
        return detail.cluster() + "/" + (detail.service() != null ? detail.service() : "family:" + detail.family());
    }

    String title() {
        return oneLine((starts() ? "At risk: " : "No longer at risk: ") + service());
    }

    /** The title, with what is wrong or how it ended. */
    String summary() {
        String about = starts() && detail.secret() != null ? detail.secret() + ": " : "";
        return oneLine(title() + " - " + about + detail.detail());
    }

    /** All but the title and the command. */
    List<String> lines() {
        List<String> lines = new ArrayList<>();
        add(lines, starts() ? "Problem" : "Outcome", detail.detail());
        add(lines, "Owner", detail.owner());
        add(lines, "Secret", String.join(", ", detail.secrets()));
        add(lines, "Source", String.join(", ", detail.sources()));
        if (starts()) {
            add(lines, "Deadline", deadline());
            add(lines, Hold.isObserveMode(detail.heldBy(), detail.hold()) ? "Not restarted" : "Held", detail.hold());
            add(lines, "What to do", detail.advice());
        }
        add(lines, "Stack", detail.stack() + ", in " + region + " of account " + account);
        return lines;
    }

    @Nullable
    String command() {
        return detail.command() == null ? null : oneLine(detail.command());
    }

    /** The whole notice as plain text. */
    String text() {
        return title() + "\n\n" + String.join("\n", lines()) + (command() == null ? "" : "\n\n" + command());
    }

    private @Nullable String deadline() {
        Instant deadline = detail.deadline();
        if (deadline == null) {
            return null;
        }
        return Times.reached(deadline, detail.at())
                ? "passed; the credential no longer works"
                : Times.format(deadline) + ", in " + Times.format(Duration.between(detail.at(), deadline));
    }

    private static void add(List<String> lines, String label, @Nullable String text) {
        if (!Objects.requireNonNullElse(text, "").isBlank()) {
            lines.add(oneLine(label + ": " + text));
        }
    }

    /** A line break in a label or a reason must not let it pass for one of our own lines. */
    static String oneLine(String text) {
        return cut(text.replaceAll("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]", " "), LONGEST_LINE);
    }

    static String cut(String text, int most) {
        if (text.length() <= most) {
            return text;
        }
        int end = most - 3;
        return text.substring(0, Character.isHighSurrogate(text.charAt(end - 1)) ? end - 1 : end) + "...";
    }
}
