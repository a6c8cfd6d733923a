package io.leasewatch.core.finding;

import io.leasewatch.core.text.Words;

/** Identifies a finding within its service, from one sweep to the next. */
public record FindingKey(String secret, Reason reason) implements Comparable<FindingKey> {
    @Override
    public int compareTo(FindingKey other) {
        int bySecret = secret.compareTo(other.secret);
        return bySecret != 0 ? bySecret : Words.of(reason).compareTo(Words.of(other.reason));
    }

    /** For example, "db lease-gone". */
    @Override
    public String toString() {
        return secret + " " + Words.of(reason);
    }
}
