package io.leasewatch.sandbox.aws;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.sandbox.Json;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An answer to a call. */
public record Reply(int status, Map<String, String> headers, String body) {
    /** No answer: the connection is cut. */
    public static final Reply LOST = new Reply(0, Map.of(), "");

    /** A success in the JSON protocol. */
    public static Reply ok(JsonNode output) {
        return new Reply(200, Map.of("content-type", "application/x-amz-json-1.1"), output.toString());
    }

    public boolean succeeded() {
        return status >= 200 && status < 300;
    }

    /** The body as JSON. */
    public JsonNode json() {
        return Json.parse(body);
    }

    /** The text of the first XML element with this name, or nothing. */
    public String element(String name) {
        Matcher found = Pattern.compile("<" + name + ">([^<]*)<").matcher(body);
        return found.find() ? found.group(1) : "";
    }

    /** The same answer with another body. */
    public Reply withBody(String changed) {
        return new Reply(status, headers, changed);
    }

    /** Makes text safe inside an XML element. */
    public static String escapeXml(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }
}
