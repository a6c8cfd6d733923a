package io.leasewatch.core.receipt;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.core.UserError;
import io.leasewatch.core.source.Credential;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads what a receipt says went into one render. A fault here stays with that render, and never spoils the receipt. */
final class RenderParser {
    /** The hook sends this one line in place of a sources file that has too many. */
    private static final String TOO_MANY = "too-many-lines";

    /** These lines name no secret. */
    private static final Pattern ABOUT_THE_AGENT = Pattern.compile("(agent|login) .*");

    private RenderParser() {}

    /** @param lines the sources file, or null if it did not match the content */
    static Render parse(String digest, Instant at, @Nullable List<String> lines, JsonNode certificates) {
        List<FileCertificate> readable = certificates
                .valueStream()
                .flatMap(node -> certificate(node).stream())
                .toList();
        boolean broken = readable.size() < certificates.size();
        if (lines == null) {
            return new Render(digest, at, null, null, List.of(), readable, broken);
        }
        if (lines.size() > ReceiptParser.MOST_ORIGINS || lines.equals(List.of(TOO_MANY))) {
            String problem = "has more than " + ReceiptParser.MOST_ORIGINS + " lines; render fewer secrets to one file";
            return new Render(digest, at, null, problem, List.of(), readable, broken);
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
                return new Render(digest, at, null, problem, List.of(), readable, broken);
            }
        }
        return new Render(digest, at, List.copyOf(origins), null, unleased, readable, broken);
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
}
