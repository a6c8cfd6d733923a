package io.leasewatch.core.judge;

import io.leasewatch.core.compare.CredentialCheck;
import io.leasewatch.core.compare.JudgedCredential;
import io.leasewatch.core.holding.Holding;
import io.leasewatch.core.source.Credential;
import java.util.List;

/** How deep the check of one secret went, from the deepest. A secret of several parts has its shallowest part's. */
public enum Depth {
    /** What the process holds was checked against its source. */
    SOURCE,
    /** The file was compared with what the process loaded, and a certificate in it with its own expiry. */
    FILE,
    /** What the process holds was inferred from the task's age, or from the time of its last reload. */
    TIME,
    /** Nothing could be checked. */
    NONE;

    /** @param loaded the credentials that the process holds */
    static Depth of(Holding holding, List<JudgedCredential> loaded) {
        List<JudgedCredential> ofSources = loaded.stream()
                .filter(each -> !each.held().credential().questions().isEmpty())
                .toList();
        boolean undated = loaded.stream()
                .anyMatch(each -> each.held().credential() instanceof Credential.Undated
                        && each.check().findings().isEmpty());
        if (ofSources.isEmpty() && undated) {
            return FILE;
        }
        if (ofSources.isEmpty()
                || !ofSources.stream().map(JudgedCredential::check).allMatch(Depth::answered)) {
            return holding.loaded() == null ? NONE : FILE;
        }
        if (ofSources.stream()
                .map(each -> each.held().credential())
                .anyMatch(credential -> credential instanceof Credential.Labelled
                        || credential instanceof Credential.Kv1
                        || credential instanceof Credential.Injected)) {
            return TIME;
        }
        return undated
                        || (holding.loaded() != null
                                && !holding.loaded().unleased().isEmpty())
                ? FILE
                : SOURCE;
    }

    /** A lease that only a label names has no evidence, and yet its age was compared with its role's max_ttl. */
    private static boolean answered(CredentialCheck check) {
        return check.findings().stream().noneMatch(finding -> switch (finding.reason()) {
            case SOURCE_UNREACHABLE, BAD_CONFIG -> true;
            case NO_EVIDENCE -> check.expiry() == null;
            default -> false;
        });
    }
}
