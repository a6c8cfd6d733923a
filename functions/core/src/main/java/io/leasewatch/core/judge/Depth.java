package io.leasewatch.core.judge;

import io.leasewatch.core.compare.CredentialCheck;
import io.leasewatch.core.compare.SecretUnderReview;
import io.leasewatch.core.holding.Holding;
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

    /** @param checks those of the secret's sources */
    static Depth of(SecretUnderReview review, List<CredentialCheck> checks) {
        Holding holding = review.holding();
        if (checks.isEmpty() || !checks.stream().allMatch(Depth::answered)) {
            return holding.loaded() == null ? NONE : FILE;
        }
        boolean byTimes = !review.unreportedPaths().isEmpty()
                || checks.stream()
                        .anyMatch(check -> check.kind() == CredentialCheck.Kind.KV1
                                || check.kind() == CredentialCheck.Kind.INJECTED);
        if (byTimes) {
            return TIME;
        }
        return holding.loaded() == null || holding.loaded().unleased().isEmpty() ? SOURCE : FILE;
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
