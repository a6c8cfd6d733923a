package io.leasewatch.core.receipt;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.core.UserError;
import io.leasewatch.core.source.Credential;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads what a receipt says went into one render. A fault here stays with that render, and never spoils the receipt. */
final class RenderParser {
    /** The hook sends this one line in place of a sources file that has too many. */
    private static final String TOO_MANY = "too-many-lines";

    /** These lines name no secret. */
    private static final Pattern ABOUT_THE_AGENT = Pattern.compile("(agent|login) .*");

    /** Only a role is ever read, so that a receipt can't make leasewatch read any other path. */
    private static final Pattern LOGIN =
            Pattern.compile("login +(auth(/(?!\\.\\.?/)[\\w.@ -]+){1,8}/(role|certs)/\\w?[\\w+=,.@-]{0,127}[\\w-])");

    private static final Pattern AGENT = Pattern.compile("agent +(?:once|every +(\\d{1,9}))");

    private RenderParser() {}

    /** @param lines the sources file, or null if it did not match the content */
    static Render parse(String digest, Instant at, @Nullable List<String> lines, JsonNode content) {
        JsonNode certificates = content.path("certificates");
        RenderDetails details = details(lines == null ? List.of() : lines, content);
        List<FileCertificate> readable = certificates
                .valueStream()
                .flatMap(node -> certificate(node).stream())
                .toList();
        boolean broken = readable.size() < certificates.size();
        if (lines == null) {
            return new Render(digest, at, null, null, List.of(), readable, broken, details);
        }
        if (lines.size() > ReceiptParser.MOST_ORIGINS || lines.equals(List.of(TOO_MANY))) {
            String problem = "has more than " + ReceiptParser.MOST_ORIGINS + " lines; render fewer secrets to one file";
            return new Render(digest, at, null, problem, List.of(), readable, broken, details);
        }
        List<Credential> origins = new ArrayList<>();
        List<Unleased> unleased = new ArrayList<>();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            try {
                if (!line.isBlank() && !ABOUT_THE_AGENT.matcher(line).matches()) {
                    SourcesLineParser.unleased(line)
                            .ifPresentOrElse(unleased::add, () -> origins.add(SourcesLineParser.parse(line)));
                }
            } catch (UserError e) {
                String problem = "line " + (i + 1) + " " + e.getMessage();
                return new Render(digest, at, null, problem, List.of(), readable, broken, details);
            }
        }
        return new Render(digest, at, List.copyOf(origins), null, unleased, readable, broken, details);
    }

    private static Optional<FileCertificate> certificate(JsonNode node) {
        try {
            return Optional.of(new FileCertificate(
                    SourcesLineParser.serial(node.path("serial").asText()),
                    Instant.parse(node.path("from").asText()),
                    Instant.parse(node.path("until").asText()),
                    node.path("ca").asBoolean()));
        } catch (IllegalArgumentException | DateTimeException e) {
            return Optional.empty();
        }
    }

    private static RenderDetails details(List<String> lines, JsonNode content) {
        JsonNode signed = content.path("expiring");
        return new RenderDetails(
                firstMatch(LOGIN, lines).map(line -> line.group(1)).orElse(null),
                firstMatch(AGENT, lines)
                        .map(line -> Duration.ofSeconds(Long.parseLong(Objects.requireNonNullElse(line.group(1), "0"))))
                        .orElse(null),
                content.path("key").asBoolean(),
                content.hasNonNull("store"),
                signed.path("until").asLong() > 0
                        ? new RenderDetails.Signed(
                                time(signed.path("from")),
                                time(signed.path("until")),
                                signed.path("rest").asText())
                        : null);
    }

    private static Optional<Matcher> firstMatch(Pattern form, List<String> lines) {
        return lines.stream()
                .map(line -> form.matcher(line.strip()))
                .filter(Matcher::matches)
                .findFirst();
    }

    private static Instant time(JsonNode seconds) {
        return Instant.ofEpochSecond(Math.max(0, Math.min(seconds.asLong(), ReceiptParser.LAST_SECOND)));
    }
}
