package io.leasewatch.core.source;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One line of a sources file: one thing that went into a render. */
public sealed interface Credential {
    /** The Vault path that was read. */
    String path();

    /** What must be looked up to judge it. */
    default List<Question> questions() {
        return List.of(new Question.AtPath(path()));
    }

    /**
     * A lease, and the token that it ends with.
     *
     * @param token absent for a batch token, whose end the lease itself shows, and for a hidden one
     * @param tokenHidden whether the template could not see the token, as in an Agent that has a cache
     */
    record Lease(
            LeaseId id,
            @Nullable Accessor token,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean tokenHidden) implements Credential {
        /** Our own mark, and what Go prints for a missing value. Stored deliveries hold these too. */
        private static final Set<String> NO_ACCESSOR = Set.of("-", "%!s(<nil>)", "<nil>");

        public Lease {
            if (token != null && NO_ACCESSOR.contains(token.value())) {
                token = null;
                tokenHidden = true;
            }
        }

        public static Lease of(LeaseId id, @Nullable Accessor token) {
            return new Lease(id, token, false);
        }

        @Override
        public String path() {
            return id.path();
        }

        @Override
        public List<Question> questions() {
            Question role = new Question.AtPath(path());
            Question term = new Question.OfLease(id);
            return token == null ? List.of(role, term) : List.of(role, term, new Question.OfToken(token));
        }
    }

    /** The stamp is the version's creation time on Vault's clock. */
    record Kv2(String path, boolean pinned, int version, Instant stamp) implements Credential {}

    record Kv1(String path) implements Credential {}

    /** The stamp is the last rotation on Vault's clock. */
    record StaticRole(String path, Instant stamp) implements Credential {}

    /** The serial is empty where the evidence hides it, as Vault's audit log does. */
    record Certificate(String path, String serial, Instant notAfter) implements Credential {
        @Override
        public List<Question> questions() {
            Question role = new Question.AtPath(path);
            return serial.isEmpty() ? List.of(role) : List.of(role, new Question.OfCertificate(path, serial));
        }
    }
}
