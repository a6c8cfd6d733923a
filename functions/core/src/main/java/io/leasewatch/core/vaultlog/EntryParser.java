package io.leasewatch.core.vaultlog;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.leasewatch.core.text.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds the audit entries in one line. A shipper may have put text before an entry, wrapped it in JSON of its own, as
 * an object or as a string, or joined several entries into one line.
 */
final class EntryParser {
    /** How often a brace may turn out not to start JSON. The limit keeps a line of braces from taking quadratic time. */
    private static final int MOST_FALSE_STARTS = 4;

    private static final int DEEPEST_WRAPPER = 4;

    private final byte[] bytes;
    private final int start;
    private final JsonParser json;
    private final Entry entry = new Entry();

    private EntryParser(byte[] bytes, int start, JsonParser json) {
        this.bytes = bytes;
        this.start = start;
        this.json = json;
    }

    /**
     * What one line holds. The entries refer to its bytes, so they must be used before the bytes are overwritten.
     *
     * @param broken the text from each brace that starts no whole JSON, unless an entry follows it
     */
    record Found(List<Entry> entries, List<String> broken) {}

    static Found parse(byte[] bytes, int from, int to) {
        var found = new Found(new ArrayList<>(1), new ArrayList<>());
        scan(bytes, from, to, 0, found);
        return found;
    }

    private static void scan(byte[] bytes, int from, int to, int depth, Found found) {
        int falseStarts = 0;
        int brokenAt = -1;
        int at = from;
        while (at < to && falseStarts < MOST_FALSE_STARTS) {
            if (bytes[at] != '{') {
                at++;
                continue;
            }
            try (JsonParser json = Json.MAPPER.getFactory().createParser(bytes, at, to - at)) {
                var parser = new EntryParser(bytes, at, json);
                Entry entry = parser.read();
                int end = parser.position();
                if (entry.hasRequest
                        && !entry.time.isEmpty()
                        && (entry.type.equals("request") || entry.type.equals("response"))) {
                    found.entries().add(entry);
                    brokenAt = -1;
                } else {
                    unwrap(tree(bytes, at, end), depth, found);
                }
                at = Math.max(end, at + 1);
            } catch (IOException e) {
                // Jackson's reason is dropped, because it quotes the line.
                falseStarts++;
                brokenAt = brokenAt < 0 ? at : brokenAt;
                at++;
            }
        }
        if (brokenAt >= 0) {
            found.broken()
                    .add(new String(bytes, brokenAt, Math.min(to - brokenAt, CutEntry.START), StandardCharsets.UTF_8));
        }
    }

    private static void unwrap(JsonNode wrapper, int depth, Found found) {
        if (depth >= DEEPEST_WRAPPER) {
            return;
        }
        for (JsonNode value : wrapper) {
            if (value.isArray()) {
                unwrap(value, depth + 1, found);
            } else if (value.isObject() || value.isTextual()) {
                byte[] inner = (value.isObject() ? value.toString() : value.asText()).getBytes(StandardCharsets.UTF_8);
                scan(inner, 0, inner.length, depth + 1, found);
            }
        }
    }

    private Entry read() throws IOException {
        json.nextToken();
        for (String field = firstField(); field != null; field = nextField()) {
            switch (field) {
                case "type" -> entry.type = text();
                case "time" -> entry.time = text();
                case "error" -> entry.failed = !text().isEmpty();
                case "auth" -> readAuth();
                case "request" -> readRequest();
                case "response" -> readResponse();
                default -> json.skipChildren();
            }
        }
        return entry;
    }

    private void readAuth() throws IOException {
        for (String field = firstField(); field != null; field = nextField()) {
            switch (field) {
                case "display_name" -> entry.displayName = text();
                case "metadata" -> readMetadata();
                case "client_token" -> entry.token = text();
                case "token_ttl" -> entry.tokenTtl = number();
                case "token_issue_time" -> entry.tokenIssuedAt = text();
                case "token_type" -> entry.batchToken = text().equals("batch");
                default -> json.skipChildren();
            }
        }
    }

    private void readMetadata() throws IOException {
        for (String field = firstField(); field != null; field = nextField()) {
            switch (field) {
                case "account_id" -> entry.account = text();
                case "role_id" -> entry.vaultRole = text();
                default -> json.skipChildren();
            }
        }
    }

    private void readRequest() throws IOException {
        entry.hasRequest = isObject();
        for (String field = firstField(); field != null; field = nextField()) {
            switch (field) {
                case "operation" -> entry.operation = text();
                case "path" -> entry.path = text();
                case "request_uri" -> entry.uri = text();
                case "mount_type" -> entry.mountType = text();
                case "mount_point" -> entry.mountPoint = text();
                case "namespace" -> entry.namespace = textOf("path");
                case "data" -> entry.requestData = lazyTree();
                default -> json.skipChildren();
            }
        }
    }

    private void readResponse() throws IOException {
        entry.lacksData = isObject();
        for (String field = firstField(); field != null; field = nextField()) {
            switch (field) {
                case "data" -> {
                    entry.lacksData = false;
                    entry.responseData = lazyTree();
                }
                // A Vault that writes the time first is too old to leave a field out, and gives a 404 a response with
                // only its mount.
                case "mount_type" -> {
                    entry.lacksData &= entry.time.isEmpty();
                    json.skipChildren();
                }
                case "auth" -> readGrant();
                case "wrap_info" -> entry.wrapped = skipObject();
                case "secret" -> {
                    entry.hasSecret = isObject();
                    entry.leaseId = textOf("lease_id");
                }
                default -> json.skipChildren();
            }
        }
    }

    private void readGrant() throws IOException {
        entry.issuesToken = isObject();
        for (String field = firstField(); field != null; field = nextField()) {
            if (field.equals("token_ttl")) {
                entry.grant = number();
            } else {
                json.skipChildren();
            }
        }
    }

    /** Zero for anything but a number of seconds that a token can have. */
    private long number() throws IOException {
        json.skipChildren();
        return json.hasToken(JsonToken.VALUE_NUMBER_INT) && json.getNumberType() == JsonParser.NumberType.INT
                ? Math.max(0, json.getIntValue())
                : 0;
    }

    /** One field of the object that the parser is at. */
    private String textOf(String wanted) throws IOException {
        String text = "";
        for (String field = firstField(); field != null; field = nextField()) {
            if (field.equals(wanted)) {
                text = text();
            } else {
                json.skipChildren();
            }
        }
        return text;
    }

    /** Moves to the value of the object's first field. A value that is no object is skipped. */
    private @Nullable String firstField() throws IOException {
        if (isObject()) {
            return nextField();
        }
        json.skipChildren();
        return null;
    }

    private @Nullable String nextField() throws IOException {
        String name = json.nextFieldName();
        if (name != null) {
            json.nextToken();
        }
        return name;
    }

    private String text() throws IOException {
        json.skipChildren();
        return json.hasToken(JsonToken.VALUE_STRING) ? json.getText() : "";
    }

    private boolean isObject() {
        return json.hasToken(JsonToken.START_OBJECT);
    }

    private boolean skipObject() throws IOException {
        boolean object = isObject();
        json.skipChildren();
        return object;
    }

    private Supplier<JsonNode> lazyTree() throws IOException {
        int from = position() - 1;
        if (!skipObject()) {
            return MissingNode::getInstance;
        }
        int to = position();
        return () -> tree(bytes, from, to);
    }

    /** The index after the last byte that was parsed. */
    private int position() {
        return start + (int) json.currentLocation().getByteOffset();
    }

    private static JsonNode tree(byte[] bytes, int from, int to) {
        try {
            return from < to ? Json.MAPPER.readTree(bytes, from, to - from) : MissingNode.getInstance();
        } catch (IOException e) {
            return MissingNode.getInstance();
        }
    }
}
