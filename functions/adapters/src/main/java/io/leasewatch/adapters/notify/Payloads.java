package io.leasewatch.adapters.notify;

import io.leasewatch.core.text.Json;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;

/** A message in each service's own format. Text goes only into elements that are not read as markup. */
final class Payloads {
    private static final int SLACK_HEADER = 150;
    private static final int PAGERDUTY_KEY = 255;

    private Payloads() {}

    static String of(Message message, Destination destination) {
        return Json.write(
                switch (destination.type()) {
                    case SLACK -> slack(message);
                    case TEAMS -> teams(message);
                    case PAGERDUTY -> pagerDuty(message, Objects.requireNonNull(destination.routingKey()));
                    case WEBHOOK ->
                        Map.of(
                                "account",
                                message.account(),
                                "region",
                                message.region(),
                                "message",
                                message.text(),
                                "detail",
                                message.detail());
                });
    }

    /** The top-level text is what a phone shows. Slack looks for mentions and links in it, unless it is escaped. */
    private static Object slack(Message message) {
        List<Object> blocks = new ArrayList<>();
        blocks.add(slackBlock("header", Message.cut(message.title(), SLACK_HEADER)));
        // A section holds 3,000 characters, so the lines go three at a time.
        List<String> lines = message.lines();
        for (int i = 0; i < lines.size(); i += 3) {
            blocks.add(slackBlock("section", String.join("\n", lines.subList(i, Math.min(i + 3, lines.size())))));
        }
        Stream.ofNullable(message.command()).forEach(command -> blocks.add(slackBlock("section", command)));
        String escaped =
                message.summary().replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
        return Map.of("text", escaped, "mrkdwn", false, "unfurl_links", false, "blocks", blocks);
    }

    private static Object slackBlock(String type, String text) {
        return Map.of("type", type, "text", Map.of("type", "plain_text", "text", text, "emoji", false));
    }

    private static Object teams(Message message) {
        List<Object> body = new ArrayList<>();
        body.add(teamsLine(message.title(), "weight", "Bolder"));
        message.lines().forEach(line -> body.add(teamsLine(line, "weight", "Default")));
        Stream.ofNullable(message.command()).forEach(command -> body.add(teamsLine(command, "fontType", "Monospace")));
        Object card = Map.of("type", "AdaptiveCard", "version", "1.4", "body", body);
        return Map.of(
                "type",
                "message",
                "attachments",
                List.of(Map.of("contentType", "application/vnd.microsoft.card.adaptive", "content", card)));
    }

    /** A TextBlock or a FactSet would be read as Markdown. A TextRun is not, but two braces begin a date function in it. */
    private static Object teamsLine(String text, String style, String value) {
        Object run = Map.of("type", "TextRun", "text", text.replaceAll("\\{(?=\\{)", "{ "), style, value);
        return Map.of("type", "RichTextBlock", "inlines", List.of(run));
    }

    private static Object pagerDuty(Message message, String routingKey) {
        if (message.ends()) {
            return Map.of("routing_key", routingKey, "event_action", "resolve", "dedup_key", incident(message));
        }
        Object payload = Map.of(
                "summary", message.summary(),
                "source", Message.cut(message.service(), PAGERDUTY_KEY),
                "severity", "critical",
                "timestamp", message.detail().at(),
                "custom_details", Map.of("message", message.text(), "event", message.detail()));
        return Map.of(
                "routing_key",
                routingKey,
                "event_action",
                "trigger",
                "dedup_key",
                incident(message),
                "payload",
                payload);
    }

    /** The same for every event of one service, and different for its namesake in another stack, Region or account. */
    private static String incident(Message message) {
        String key = String.join(
                "/", message.account(), message.region(), message.detail().stack(), message.service());
        return key.length() <= PAGERDUTY_KEY
                ? key
                : UUID.nameUUIDFromBytes(key.getBytes(StandardCharsets.UTF_8)).toString();
    }
}
