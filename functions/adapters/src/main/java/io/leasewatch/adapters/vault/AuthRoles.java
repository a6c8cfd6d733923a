package io.leasewatch.adapters.vault;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Cache;
import io.leasewatch.core.call.Memo;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds how long a token can live, for one sweep. Its lookup does not say, so this reads the role that it logged in
 * with. That right is optional.
 */
final class AuthRoles {
    private static final Pattern LOGIN = Pattern.compile("(auth/.+)/login");

    private final VaultClient vault;
    private final Cache<String, String> idsByPath;
    private final Memo<String, Optional<JsonNode>> replies = new Memo<>();
    private final Memo<List<String>, Optional<String>> pathsById = new Memo<>();

    /** @param idsByPath the id of each role that has been read, which is kept from one sweep to the next */
    AuthRoles(VaultClient vault, Cache<String, String> idsByPath) {
        this.vault = vault;
        this.idsByPath = idsByPath;
    }

    /** The term with its role's limit, or as it is if that can't be found. */
    Answer.Term limit(Answer.Term term, JsonNode token) {
        Matcher login = LOGIN.matcher(token.path("path").asText());
        if (!login.matches()) {
            return term;
        }
        String mount = login.group(1);
        JsonNode role = rolePath(mount, token.path("meta")).flatMap(this::read).orElse(null);
        if (role == null) {
            return term;
        }
        if (Fields.seconds(role, "token_period") != null) {
            return term.limitedTo(null);
        }
        Duration own = Fields.seconds(role, "token_max_ttl");
        return read("sys/internal/ui/mounts/" + mount)
                .map(data -> Fields.seconds(data.path("config"), "max_lease_ttl"))
                .map(ofMount -> term.limitedTo(own == null ? ofMount : Times.min(own, ofMount)))
                .orElse(term);
    }

    /** AppRole, JWT and Kubernetes name the role in a token's metadata. The AWS method gives only its id. */
    private Optional<String> rolePath(String mount, JsonNode meta) {
        String id = meta.path("role_id").asText();
        return Stream.of("role_name", "role")
                .map(field -> meta.path(field).asText())
                .filter(name -> name.matches("[^/]+"))
                .findFirst()
                .map(name -> mount + "/role/" + name)
                .or(() -> id.isEmpty()
                        ? Optional.empty()
                        : pathsById.get(List.of(mount, id), unused -> search(mount, id)));
    }

    private Optional<String> search(String mount, String id) {
        return idsByPath.asMap().keySet().stream()
                .filter(path -> path.startsWith(mount + "/role/") && id.equals(idsByPath.getIfPresent(path)))
                .findFirst()
                .or(() -> replies.get(mount + "/roles", folder -> data(vault.list(folder), "list", folder)).stream()
                        .flatMap(listing -> listing.path("keys").valueStream())
                        .map(name -> mount + "/role/" + name.asText())
                        .filter(path -> idOf(path).equals(id))
                        .findFirst());
    }

    private String idOf(String path) {
        String id = idsByPath.getIfPresent(path);
        if (id == null) {
            id = read(path).map(role -> role.path("role_id").asText()).orElse("");
            idsByPath.put(path, id);
        }
        return id;
    }

    private Optional<JsonNode> read(String path) {
        return replies.get(path, unused -> data(vault.get(path), "read", path));
    }

    private static Optional<JsonNode> data(Reply reply, String capability, String path) {
        if (reply.denied() || reply.status() == 404) {
            return Optional.empty();
        }
        if (!reply.ok()) {
            throw reply.refusal(capability, path);
        }
        return Optional.of(reply.data());
    }
}
