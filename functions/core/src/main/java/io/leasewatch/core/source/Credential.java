package io.leasewatch.core.source;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One thing that a task can hold: a line of a sources file, a read in Vault's log, or what its definition names. */
public sealed interface Credential {
    /** The Vault path that was read; or else what ECS injects it from, or the file that it is in. */
    String path();

    /** Whether its path is that of a source, and not of the file in which it was found. */
    default boolean hasASource() {
        return !(this instanceof InFile || this instanceof Signed);
    }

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
    record Kv2(String path, boolean pinned, int version, Instant stamp) implements Credential {
        /** As {@link Answer.Kv2.Version#identity} has it. */
        public String identity() {
            return version + "@" + stamp;
        }
    }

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

    /** Whatever is at a path that a label names. Only Vault can say which kind it is. */
    record Labelled(VaultPath label) implements Credential {
        @Override
        public String path() {
            return label.path();
        }
    }

    /** A value that ECS put in a container's environment. The path is its {@code valueFrom}. */
    record Injected(String path) implements Credential {
        @Override
        public List<Question> questions() {
            return List.of(new Question.OfInjected(path));
        }
    }

    /** A secret for which Vault gave no lease, version or date, such as an AWS static key. */
    record Undated(String path) implements Credential {
        @Override
        public List<Question> questions() {
            return List.of();
        }
    }

    /** A KV secret that was not there when the task asked for it, and that Vault's log shows was there at this later time. */
    record Missed(String path, Instant thereAt) implements Credential {}

    /** A certificate that was found in the file at this path, and that no sources file names. */
    record InFile(String path, String serial, Instant notBefore, Instant notAfter, boolean authority)
            implements Credential {
        /** A certificate that was valid for longer than this before it was rendered was not issued for that render. */
        public static final Duration LONGEST_BACKDATING = Duration.ofDays(1);

        @Override
        public List<Question> questions() {
            return List.of();
        }
    }

    /** An SSH certificate or a JWT that Vault signed for the file at this path. */
    record Signed(String path, Instant from, Instant until) implements Credential {
        @Override
        public List<Question> questions() {
            return List.of();
        }
    }
}
