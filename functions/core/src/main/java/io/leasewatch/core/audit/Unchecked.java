package io.leasewatch.core.audit;

import io.leasewatch.core.compare.CredentialCheck;
import io.leasewatch.core.holding.Evidence;
import io.leasewatch.core.judge.Depth;
import io.leasewatch.core.judge.JudgedSecret;
import io.leasewatch.core.receipt.Render;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Says what could be wrong with a fresh secret. These are the blind spots of docs/reference/credentials.md. */
final class Unchecked {
    private Unchecked() {}

    static List<String> of(JudgedSecret secret) {
        Set<String> limits = new LinkedHashSet<>();
        if (secret.depth() == Depth.NONE) {
            return List.of();
        }
        Render loaded = secret.holding().loaded();
        if (secret.depth() == Depth.FILE) {
            limits.add(
                    loaded != null
                                    && !loaded.knownOrigins().isEmpty()
                                    && !loaded.unleased().isEmpty()
                            ? "whether the part of the file that has no lease still works"
                            : "whether what is in the file still works, and whether its renderer keeps it current");
        }
        if (secret.depth() == Depth.TIME) {
            limits.add("which version the process holds; that is inferred from times");
        }
        secret.checks().forEach(check -> add(check, secret, limits));
        if (secret.holding().evidence() == Evidence.DELIVERED) {
            limits.add("whether the app acted on its last signal or script; leasewatch.confirm checks that");
        } else if (secret.holding().evidence() == Evidence.INFERRED && loaded != null) {
            limits.add("what the app loaded; it notes no load, so the first render is assumed");
        }
        return List.copyOf(limits);
    }

    private static boolean hasLease(JudgedSecret secret, String source) {
        return secret.checks().stream()
                .anyMatch(check -> check.kind() == CredentialCheck.Kind.LEASE
                        && check.source().equals(source));
    }

    private static void add(CredentialCheck check, JudgedSecret secret, Set<String> limits) {
        switch (check.kind()) {
            case LEASE -> {
                limits.add("whether the lease's user was removed outside Vault");
                if (check.expiry() != null && check.expiry().ceiling() == null) {
                    limits.add("when the lease reaches its max_ttl; that shows only once a renewal is short or late");
                }
            }
            case STATIC_ROLE -> limits.add("when the next rotation comes; the old password fails at that moment");
            case CERTIFICATE -> {
                limits.add("whether the certificate's issuer has expired or is revoked");
                if (check.source().equals(secret.policy().file())) {
                    limits.add("whether the certificate is revoked");
                } else if (check.state().contains("not stored in Vault")) {
                    limits.add(
                            "whether the certificate is revoked; with no_store, Vault learns of that only by its PEM");
                }
                if (!check.source().equals(secret.policy().file()) && !hasLease(secret, check.source())) {
                    limits.add("whether the certificate ends with its token, unless the policy may read its role");
                }
            }
            default -> {}
        }
    }
}
