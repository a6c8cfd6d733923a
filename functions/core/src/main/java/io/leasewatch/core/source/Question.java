package io.leasewatch.core.source;

import org.jspecify.annotations.Nullable;

/** One thing to look up. Equal questions are asked once a sweep, however many tasks raise them. */
public sealed interface Question {
    /** Asked only while Vault does not say which cluster it is. The answer is an {@code Unreachable} that says why. */
    Question VAULT_ITSELF = new AtPath("sys/health");

    /** Answered by what the mount holds there: {@code Kv2}, {@code Current} (KV v1), {@code Rotation} or {@code Role}. */
    record AtPath(String path) implements Question {}

    /** Answered by a {@code Term}. */
    record OfLease(LeaseId lease) implements Question {}

    /** Answered by a {@code Term}. */
    record OfToken(Accessor accessor) implements Question {}

    /** Answered by a {@code Revocation}. The path is the one that issued the certificate. */
    record OfCertificate(String path, String serial) implements Question {}

    /** A task definition's {@code valueFrom}. Answered by {@code Current}, or {@code Pinned}. */
    record OfInjected(String valueFrom) implements Question {}

    /**
     * Answered by an {@code AuthRole}.
     *
     * @param path such as {@code auth/aws/role/app}; or only the mount, if the role is known by its id
     */
    record OfAuthRole(String path, @Nullable String id) implements Question {
        public static OfAuthRole withId(String mount, String id) {
            return new OfAuthRole(mount, id);
        }
    }
}
