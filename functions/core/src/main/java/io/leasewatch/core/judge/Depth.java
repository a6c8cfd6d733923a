package io.leasewatch.core.judge;

import io.leasewatch.core.observe.Holding;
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

    /** @param readings those of the secret's sources */
    static Depth of(SecretUnderReview review, List<Reading> readings) {
        Holding holding = review.holding();
        if (readings.isEmpty() || !readings.stream().allMatch(Depth::answered)) {
            return holding.loaded() == null ? NONE : FILE;
        }
        boolean byTimes = !review.unreportedPaths().isEmpty()
                || readings.stream()
                        .anyMatch(reading ->
                                reading.kind() == Reading.Kind.KV1 || reading.kind() == Reading.Kind.INJECTED);
        if (byTimes) {
            return TIME;
        }
        return holding.loaded() == null || holding.loaded().unleased().isEmpty() ? SOURCE : FILE;
    }

    /** A lease that only a label names has no evidence, and yet its age was compared with its role's max_ttl. */
    private static boolean answered(Reading reading) {
        return reading.findings().stream().noneMatch(finding -> switch (finding.reason()) {
            case SOURCE_UNREACHABLE, BAD_CONFIG -> true;
            case NO_EVIDENCE -> reading.expiry() == null;
            default -> false;
        });
    }
}
