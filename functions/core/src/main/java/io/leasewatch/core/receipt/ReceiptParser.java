package io.leasewatch.core.receipt;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.core.UserError;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.text.Json;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a receipt. A message never quotes the body, which holds lease ids. */
public final class ReceiptParser {
    public static final int FORMAT = 1;
    public static final int MOST_BYTES = 128 * 1024;
    public static final int MOST_FILES = 200;
    public static final int MOST_ORIGINS = 200;
    static final long LAST_SECOND = 253_402_300_799L;
    private static final Pattern DIGEST = Pattern.compile("\\p{XDigit}{16,128}");
    private static final Pattern NAME = Pattern.compile("[\\w-]{1,255}");

    private ReceiptParser() {}

    /** @throws UserError whose message follows the words "the receipt" */
    public static Receipt parse(String body) {
        if (body.length() > MOST_BYTES || body.getBytes(StandardCharsets.UTF_8).length > MOST_BYTES) {
            throw new UserError("is larger than 128 KiB; narrow LEASEWATCH_FILES to the secret files");
        }
        JsonNode root = Json.tree(body)
                .filter(JsonNode::isObject)
                .orElseThrow(
                        () -> new UserError("is not a JSON object; only the hook should send to the receipt queue"));
        long format = number(root, "v", 1, Long.MAX_VALUE);
        if (format > FORMAT) {
            throw new UserError("has format " + format + ", which is newer than this leasewatch; upgrade the stack");
        }
        return new Receipt(
                number(root, "seq", 0, Long.MAX_VALUE),
                Duration.ofSeconds(
                        number(root, "heartbeat", 1, Duration.ofDays(7).toSeconds())),
                hint(Task.idOf(root.path("cluster").asText(""))),
                hint(root.path("reporter").asText("")),
                list(root, "files", MOST_FILES).stream()
                        .map(ReceiptParser::file)
                        .toList(),
                problem(root.path("problem").asText("")),
                OrderReport.parse(root.path("orders")));
    }

    private static @Nullable String problem(String code) {
        return switch (code) {
            case "" -> null;
            case "state-unwritable" ->
                "the reporter can't write to its state volume, which is full or read-only; free some space, or mount it writable";
            case "too-large" ->
                "the files would not fit in a receipt (" + MOST_FILES
                        + " files, 128 KiB); narrow LEASEWATCH_FILES to the secret files";
            default -> "the reporter has a problem that this leasewatch does not know; check its log";
        };
    }

    private static Receipt.File file(JsonNode node) {
        List<JsonNode> loads = node.hasNonNull("loads") ? list(node, "loads", MOST_FILES) : List.of();
        return new Receipt.File(
                text(node, "path").replaceAll("/{2,}", "/"),
                node.hasNonNull("rendered") ? render(node.get("rendered")) : null,
                node.hasNonNull("first") ? load("-", node.get("first")) : null,
                loads.stream().map(load -> load(text(load, "by"), load)).toList());
    }

    private static Load load(String by, JsonNode node) {
        if (node.hasNonNull("changed") && !node.get("changed").isBoolean()) {
            throw malformed("changed");
        }
        return new Load(
                by,
                render(node),
                node.path("changed").asBoolean(),
                node.path("env").asBoolean());
    }

    private static Render render(JsonNode node) {
        String digest = text(node, "digest");
        if (!DIGEST.matcher(digest).matches()) {
            throw malformed("digest");
        }
        Instant at = Instant.ofEpochSecond(number(node, "at", 0, LAST_SECOND));
        List<String> lines = node.hasNonNull("sources")
                ? list(node, "sources", Integer.MAX_VALUE).stream()
                        .map(line -> line.isTextual() ? line.asText() : "?")
                        .toList()
                : null;
        return RenderParser.parse(digest, at, lines, node);
    }

    private static @Nullable String hint(String text) {
        return NAME.matcher(text).matches() ? text : null;
    }

    private static String text(JsonNode parent, String field) {
        JsonNode node = parent.path(field);
        if (!node.isTextual() || node.asText().isEmpty() || node.asText().length() > 4096) {
            throw malformed(field);
        }
        return node.asText();
    }

    private static long number(JsonNode parent, String field, long least, long most) {
        JsonNode node = parent.path(field);
        if (!node.isIntegralNumber() || !node.canConvertToLong() || node.asLong() < least || node.asLong() > most) {
            throw malformed(field);
        }
        return node.asLong();
    }

    private static List<JsonNode> list(JsonNode parent, String field, int most) {
        JsonNode node = parent.path(field);
        if (!node.isArray()) {
            throw malformed(field);
        }
        if (node.size() > most) {
            throw new UserError("has more than " + most + " " + field + "; report fewer");
        }
        return node.valueStream().toList();
    }

    private static UserError malformed(String field) {
        return new UserError("has no valid \"" + field + "\"; only the hook should send to the receipt queue");
    }
}
