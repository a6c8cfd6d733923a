package io.leasewatch.cli.onboard;

import io.leasewatch.core.source.VaultPath;
import java.util.Arrays;
import java.util.Optional;

/** A kind of secret, and so the Agent template that renders it. */
enum Kind {
    DATABASE("database/creds/[^/]+", "DATABASE", "env"),
    STATIC_ROLE("database/static-creds/[^/]+", "STATIC", "env"),
    LEASE("(aws|azure|consul|kubernetes|nomad|rabbitmq)/creds/[^/]+|aws/sts/[^/]+", "LEASE", "json"),
    PKI("pki([_-][^/]+)?/issue/[^/]+", "PKI", "crt"),
    KV2("[^/]+/data/.+", "KV2", "env"),
    /** No shape gives it away: the CLI spells a KV v2 path in the same way. */
    KV1("", "KV1", "env");

    private final String shape;
    final String variablePrefix;
    final String extension;

    Kind(String shape, String variablePrefix, String extension) {
        this.shape = shape;
        this.variablePrefix = variablePrefix;
        this.extension = extension;
    }

    /** Empty unless the path has both an engine's usual mount and that engine's shape, or KV v2's {@code data}. */
    static Optional<Kind> of(VaultPath path) {
        return Arrays.stream(values())
                .filter(kind -> path.path().matches(kind.shape))
                .findFirst();
    }

    boolean rendersVariables() {
        return extension.equals("env");
    }
}
