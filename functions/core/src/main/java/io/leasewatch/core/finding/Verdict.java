package io.leasewatch.core.finding;

import java.util.List;

/** In order of precedence: a task is stale if any secret is, else unknown if any is. */
public enum Verdict {
    STALE,
    UNKNOWN,
    FRESH;

    public static Verdict of(List<Finding> findings) {
        return findings.isEmpty() ? FRESH : findings.stream().anyMatch(Finding::stale) ? STALE : UNKNOWN;
    }
}
