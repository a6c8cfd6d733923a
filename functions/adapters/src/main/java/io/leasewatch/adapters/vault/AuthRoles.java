package io.leasewatch.adapters.vault;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Cache;
import io.leasewatch.core.call.Memo;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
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
        return (login.matches()
                        ? rolePath(login.group(1), token.path("meta")).flatMap(path -> limits(login.group(1), path))
                        : Optional.<Answer.AuthRole>empty())
                .map(role -> term.limitedTo(role.maxTtl()))
                .orElse(term);
    }

    /** The limits of a role that a sources file or Vault's log names. */
    Answer role(Question.OfAuthRole question) {
        String id = question.id();
        String mount = id != null ? question.path() : question.path().replaceFirst("/[^/]+/[^/]+$", "");
        Optional<String> path = id == null
                ? Optional.of(question.path())
                : pathsById.get(List.of(mount, id), unused -> search(mount, id));
        return path.flatMap(found -> limits(mount, found))
                .map(Answer.class::cast)
                .orElseGet(() -> new Answer.Unreachable(
                        "its auth role could not be read; grant leasewatch read on "
                                + (id == null ? question.path() : mount + "/role/+, and list on " + mount + "/roles/"),
                        true,
                        false));
    }

    /** A role's own limits hold only within its mount's. */
    private Optional<Answer.AuthRole> limits(String mount, String path) {
        return read(path).flatMap(role -> {
            Duration period = Fields.seconds(role, "token_period");
            Duration explicit = Fields.seconds(role, "token_explicit_max_ttl");
            boolean batch = role.path("token_type").asText().equals("batch");
            if (period != null) {
                return Optional.of(new Answer.AuthRole(period, explicit, batch));
            }
            return read("sys/internal/ui/mounts/" + mount)
                    .map(data -> data.path("config"))
                    .flatMap(config -> Optional.ofNullable(Fields.seconds(config, "max_lease_ttl"))
                            .map(ofMount -> {
                                Duration max = Stream.of(Fields.seconds(role, "token_max_ttl"), explicit)
                                        .filter(Objects::nonNull)
                                        .reduce(ofMount, Times::min);
                                Duration ttl = Stream.of(
                                                Fields.seconds(role, "token_ttl"),
                                                Fields.seconds(config, "default_lease_ttl"))
                                        .filter(Objects::nonNull)
                                        .findFirst()
                                        .orElse(max);
                                String forced = config.path("token_type").asText();
                                boolean byDefault = forced.equals("default-batch")
                                        && !role.path("token_type").asText().equals("service");
                                return new Answer.AuthRole(
                                        Times.min(ttl, max),
                                        max,
                                        !forced.equals("service") && (batch || byDefault || forced.equals("batch")));
                            }));
        });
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
