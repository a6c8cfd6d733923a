package io.leasewatch.adapters.notify;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.adapters.events.EventDetail;
import io.leasewatch.core.UserError;
import io.leasewatch.core.text.Json;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An {@code at-risk}, {@code at-risk-ended} or {@code notice} event as EventBridge delivers it, and its wording for people. */
public record Message(String account, String region, EventDetail detail) {
    private static final String STARTS = "at-risk";
    private static final String ENDS = "at-risk-ended";

    private static final String NOTICE = "notice";

    /** A page's lines, at this length and in any script, fit in the smallest message that a destination allows: Teams' 28 KB. */
    private static final int LONGEST_LINE = 800;

    /** So does a list of notices with this many characters, or this many entries. */
    private static final int LONGEST_LIST = 5_000;

    private static final int MOST_LISTED = 20;

    /** @throws UserError if it is any other event */
    public static Message of(JsonNode event) {
        JsonNode detail = event.path("detail");
        boolean whole = Stream.of("at", "stack", "cluster", "detail")
                .allMatch(field -> detail.path(field).isTextual());
        try {
            if (whole
                    && List.of(STARTS, ENDS, NOTICE)
                            .contains(detail.path("type").asText())) {
                return new Message(
                        event.path("account").asText(),
                        event.path("region").asText(),
                        Json.MAPPER.treeToValue(detail, EventDetail.class));
            }
        } catch (JsonProcessingException e) {
            // Reported below, without Jackson's reason, which quotes the event.
        }
        throw new UserError(
                "the event is not at-risk, at-risk-ended or notice; send {\"test\": \"OWNER\"} for a test page,"
                        + " or {} to deliver the dead letters");
    }

    /** A page for a service that does not exist, and its end. */
    public static List<Message> test(String account, String region, String stack, String owner, Instant now) {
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

    boolean ends() {
        return detail.type().equals(ENDS);
    }

    /** Whether it is for working hours, and must open no incident. */
    boolean notice() {
        return detail.type().equals(NOTICE);
    }

    /** Messages of one thread must be delivered in order: a service's pages and their ends, or the copies of one notice. */
    String thread() {
        return notice() ? NOTICE + "#" + detail.id() : service();
    }

    /** Such as {@code prod/api}. Standalone tasks have no service, and go by their family. */
    public String service() {
        return name(detail.cluster(), detail.service(), detail.family());
    }

    private static String name(@Nullable String cluster, @Nullable String service, @Nullable String family) {
        return cluster + "/" + (service != null ? service : "family:" + family);
    }

    String title() {
        int more = detail.notices().size() - 1;
        return oneLine((notice() ? "Notice: " : ends() ? "No longer at risk: " : "At risk: ")
                + service()
                + (more > 0 ? ", and " + more + " more" : ""));
    }

    /** The title, with what is wrong or how it ended. */
    String summary() {
        String about = !ends() && detail.secret() != null ? detail.secret() + ": " : "";
        return oneLine(title() + " - " + about + detail.detail());
    }

    /** All but the title and the command. */
    List<String> lines() {
        List<String> lines = new ArrayList<>();
        if (detail.notices().size() > 1) {
            addNotices(lines);
        } else {
            addOne(lines);
        }
        add(lines, "Stack", detail.stack() + ", in " + region + " of account " + account);
        return lines;
    }

    @Nullable
    String command() {
        return detail.command() == null ? null : oneLine(detail.command());
    }

    /** The whole message as plain text. */
    String text() {
        return title() + "\n\n" + String.join("\n", lines()) + (command() == null ? "" : "\n\n" + command());
    }

    private void addOne(List<String> lines) {
        add(lines, ends() ? "Outcome" : "Problem", detail.detail());
        add(lines, "Owner", detail.owner());
        add(lines, "Secret", String.join(", ", detail.secrets()));
        add(lines, "Source", String.join(", ", detail.sources()));
        if (!ends()) {
            add(lines, "Deadline", deadline(detail.deadline()));
            add(
                    lines,
                    notice()
                            ? "Not fixed by leasewatch"
                            : detail.observeMode() ? "Not restarted" : detail.heldBy() == null ? "Why" : "Held",
                    detail.hold());
            addAdvice(lines, detail.advice(), detail.fix());
            add(lines, "Runbook", detail.runbook());
        }
    }

    private void addNotices(List<String> lines) {
        add(lines, "Owner", detail.owner());
        int listed = 0;
        for (EventDetail.Notice each : detail.notices()) {
            if (listed == MOST_LISTED || lines.stream().mapToInt(String::length).sum() > LONGEST_LIST) {
                add(lines, "Not shown", (detail.notices().size() - listed) + " more; leasewatch history has them all");
                break;
            }
            add(
                    lines,
                    name(each.cluster(), each.service(), each.family()),
                    each.detail()
                            + (each.deadline() == null || Times.reached(each.deadline(), detail.at())
                                    ? ""
                                    : " at " + deadline(each.deadline()))
                            + "; " + each.hold());
            addAdvice(lines, each.advice(), each.fix());
            listed++;
        }
        add(lines, "Runbook", "docs/runbook.md#notices");
    }

    private static void addAdvice(List<String> lines, @Nullable String advice, @Nullable String fix) {
        add(lines, "What to do", advice);
        if (fix != null && (advice == null || !advice.contains(fix))) {
            add(lines, "Command", fix);
        }
    }

    private @Nullable String deadline(@Nullable Instant deadline) {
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
