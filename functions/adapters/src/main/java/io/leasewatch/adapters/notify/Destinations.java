package io.leasewatch.adapters.notify;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.core.UserError;
import io.leasewatch.core.text.Json;
import io.leasewatch.core.text.Words;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the secret that {@code NotifySecretArn} names holds. A wrong entry is left out and reported, and the others are
 * used. No report quotes the secret, since a URL or key may have been put in any place.
 */
record Destinations(List<Destination> usable, List<String> problems) {
    static final Destinations NONE = new Destinations(List.of(), List.of());

    private static final String PAGERDUTY = "https://events.pagerduty.com/v2/enqueue";
    private static final String EVERY_OWNER = "*";
    private static final int MOST = 200;

    static Destinations parse(String secret) {
        JsonNode list = Json.tree(secret.replaceFirst("^\uFEFF", ""))
                .map(root -> root.path("destinations"))
                .filter(JsonNode::isArray)
                .orElse(null);
        if (list == null || list.size() > MOST) {
            return unreadable(
                    "it must be JSON like {\"destinations\": [{\"type\": \"slack\", \"url\": \"...\"}]}, with up to "
                            + MOST + " entries");
        }
        List<Destination> usable = new ArrayList<>();
        List<String> problems = new ArrayList<>();
        for (int i = 0; i < list.size(); i++) {
            try {
                usable.add(entry(i + 1, list.get(i)));
            } catch (UserError e) {
                problems.add("destination " + (i + 1) + " in the secret of NotifySecretArn " + e.getMessage());
            }
        }
        return new Destinations(usable, problems);
    }

    static Destinations unreadable(String why) {
        return new Destinations(List.of(), List.of("the secret of NotifySecretArn can't be used: " + why));
    }

    /** The same without those that open incidents. */
    Destinations quiet() {
        return new Destinations(
                usable.stream()
                        .filter(each -> each.type() != Destination.Type.PAGERDUTY)
                        .toList(),
                problems);
    }

    /** Those that name the owner or, if none does, those that name nobody; and those that take everything. */
    List<Destination> of(@Nullable String owner) {
        boolean named = usable.stream().anyMatch(destination -> names(destination, owner));
        return usable.stream()
                .filter(destination -> destination.owners().contains(EVERY_OWNER)
                        || (named
                                ? names(destination, owner)
                                : destination.owners().isEmpty()))
                .toList();
    }

    private static boolean names(Destination destination, @Nullable String owner) {
        return destination.owners().stream()
                .anyMatch(each -> !each.equals(EVERY_OWNER) && each.equalsIgnoreCase(owner));
    }

    private static Destination entry(int number, JsonNode entry) {
        Destination.Type type = Stream.of(Destination.Type.values())
                .filter(each ->
                        Words.of(each).equalsIgnoreCase(entry.path("type").asText()))
                .findFirst()
                .orElseThrow(() -> new UserError("needs a type: slack, teams, pagerduty or webhook"));
        boolean pages = type == Destination.Type.PAGERDUTY;
        List<String> fields = switch (type) {
            case PAGERDUTY -> List.of("type", "routingKey", "url", "owners");
            case WEBHOOK -> List.of("type", "url", "authorization", "owners");
            case SLACK, TEAMS -> List.of("type", "url", "owners");
        };
        if (entry.propertyStream().anyMatch(field -> !fields.contains(field.getKey()))) {
            throw new UserError("has an unknown field; it may have " + String.join(", ", fields));
        }
        return new Destination(
                number,
                type,
                url(entry.path("url").asText(pages ? PAGERDUTY : "")),
                pages ? credential(entry, "routingKey") : null,
                entry.has("authorization") ? credential(entry, "authorization") : null,
                owners(entry.path("owners")));
    }

    /** The URL is a credential, so it may leave the machine only under TLS. */
    private static URI url(String text) {
        try {
            URI url = new URI(text.strip());
            String host = url.getHost();
            if (host != null
                    && url.getUserInfo() == null
                    && url.getPort() <= 65_535
                    && ("https".equals(url.getScheme())
                            || ("http".equals(url.getScheme())
                                    && Set.of("127.0.0.1", "[::1]").contains(host)))) {
                return url;
            }
        } catch (URISyntaxException e) {
            // Reported below, without the reason, which quotes the URL.
        }
        throw new UserError("needs a url that begins with https:// and has no user name or space");
    }

    private static String credential(JsonNode entry, String field) {
        String text = entry.path(field).asText("").strip();
        if (!text.matches("[ -~]+")) {
            throw new UserError("needs its " + field + " as one line of ASCII text");
        }
        return text;
    }

    private static List<String> owners(JsonNode owners) {
        if (!owners.isMissingNode()
                && !(owners.isArray() && owners.valueStream().allMatch(JsonNode::isTextual))) {
            throw new UserError("needs its owners as a list, like [\"payments\"]");
        }
        return owners.valueStream().map(owner -> owner.asText().strip()).toList();
    }
}
