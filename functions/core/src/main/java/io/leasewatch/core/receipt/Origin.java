package io.leasewatch.core.receipt;

import io.leasewatch.core.source.Accessor;
import io.leasewatch.core.source.LeaseId;
import io.leasewatch.core.source.Question;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One line of a sources file: one thing that went into a render. */
public sealed interface Origin {
    /** The Vault path that was read. */
    String path();

    /** What must be looked up to judge it. */
    default List<Question> questions() {
        return List.of(new Question.AtPath(path()));
    }

    record Lease(LeaseId id, @Nullable Accessor token) implements Origin {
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
    record Kv2(String path, boolean pinned, int version, Instant stamp) implements Origin {}

    record Kv1(String path) implements Origin {}

    /** The stamp is the last rotation on Vault's clock. */
    record StaticRole(String path, Instant stamp) implements Origin {}

    record Certificate(String path, String serial, Instant notAfter) implements Origin {
        @Override
        public List<Question> questions() {
            return List.of(new Question.AtPath(path), new Question.OfCertificate(path, serial));
        }
    }
}
