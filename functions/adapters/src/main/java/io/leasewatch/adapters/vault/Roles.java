package io.leasewatch.adapters.vault;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.adapters.SetUpGap;
import io.leasewatch.core.call.Memo;
import io.leasewatch.core.source.Answer;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the roles of the database and PKI engines for one sweep: their limits, and whether they can still issue. */
final class Roles {
    private final VaultClient vault;
    private final Memo<String, Reply> replies = new Memo<>();

    Roles(VaultClient vault) {
        this.vault = vault;
    }

    /** Every right that this uses is optional. Without any, the mount's limit is all that is known. */
    Answer ofDatabase(Mounts.Mount mount, String name) {
        Reply role = read(mount.path() + "roles/" + name);
        if (role.status() == 404) {
            return new Answer.Absent(role.notMounted());
        }
        Duration max = Stream.of(Fields.seconds(role.data(), "max_ttl"), mount.maxTtl())
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder())
                .orElse(null);
        String connection = role.data().path("db_name").asText();
        String obstacle = !connection.isEmpty() && deleted(mount.path() + "config", connection)
                ? "its connection " + mount.path() + "config/" + connection + " is deleted; create it again"
                : null;
        return new Answer.Role(
                false,
                Fields.seconds(role.data(), "default_ttl"),
                max,
                role.ok() && max != null,
                false,
                obstacle,
                null);
    }

    /** @param chosenIssuer the one that the path names, if any */
    Answer ofPki(Mounts.Mount mount, String name, @Nullable String chosenIssuer) {
        Reply role = read(mount.path() + "roles/" + name);
        if (role.status() == 404) {
            return new Answer.Absent(role.notMounted());
        }
        String ref = chosenIssuer != null
                ? chosenIssuer
                : role.data().path("issuer_ref").asText("default");
        Reply issuer = publicIssuer(mount.path(), ref);
        boolean missing = issuer.says("unable to find PKI issuer") || issuer.says("no default issuer");
        if (issuer.status() >= 500 && !missing) {
            throw issuer.refusal("read", mount.path() + "issuer/" + ref + "/json");
        }
        Duration own = Fields.seconds(role.data(), "max_ttl");
        return new Answer.Role(
                true,
                null,
                // Unlike a lease, a certificate may outlast its mount's limit, which only stands in for the role's.
                own == null && role.ok() ? mount.maxTtl() : own,
                role.ok(),
                role.data().path("generate_lease").asBoolean(),
                missing ? "its issuer " + ref + " does not exist; import or generate it" : null,
                issuer.ok()
                        ? issuer(
                                issuer.data(),
                                read(mount.path() + "issuer/" + ref).data())
                        : null);
    }

    /** For a mount that our policy has no rule on. Present if it shows an issuer, which takes no token. */
    Optional<Answer> ofPkiWithoutRights(String mount, @Nullable String chosenIssuer) {
        Reply issuer = publicIssuer(mount, Objects.requireNonNullElse(chosenIssuer, "default"));
        return issuer.ok()
                ? Optional.of(
                        new Answer.Role(true, null, null, false, false, null, issuer(issuer.data(), issuer.data())))
                : Optional.empty();
    }

    /** The connections are listed and not read, because a connection's URL can hold a password. */
    private boolean deleted(String folder, String connection) {
        Reply listing = replies.get(folder, vault::list);
        if (listing.denied()) {
            return false;
        }
        if (!listing.ok() && listing.status() != 404) {
            throw listing.refusal("list", folder);
        }
        return listing.data()
                .path("keys")
                .valueStream()
                .noneMatch(key -> key.asText().equals(connection));
    }

    private Reply publicIssuer(String mount, String ref) {
        return replies.get(mount + "issuer/" + ref + "/json", vault::getWithoutToken);
    }

    /** @param settings empty if we may not read them; Vault's default is to refuse */
    private static Answer.Role.Issuer issuer(JsonNode issuer, JsonNode settings) {
        byte[] pem = issuer.path("certificate").asText().getBytes(StandardCharsets.UTF_8);
        try {
            var certificate = (X509Certificate)
                    CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(pem));
            String behavior = settings.path("leaf_not_after_behavior").asText();
            return new Answer.Role.Issuer(
                    certificate.getNotAfter().toInstant(), !behavior.equals("truncate") && !behavior.equals("permit"));
        } catch (CertificateException e) {
            throw new SetUpGap("its issuer's certificate can't be read");
        }
    }

    /** The reply is the data, a 404 or a denial. */
    private Reply read(String endpoint) {
        Reply reply = replies.get(endpoint, vault::get);
        if (!reply.ok() && !reply.denied() && reply.status() != 404) {
            throw reply.refusal("read", endpoint);
        }
        return reply;
    }

    boolean isPki(String mount) {
        Reply issuer = publicIssuer(mount, "default");
        return issuer.ok() || issuer.says("no default issuer");
    }
}
