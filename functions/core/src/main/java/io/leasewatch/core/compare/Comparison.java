package io.leasewatch.core.compare;

/** One thing that a process holds, which can go stale. Each kind is one class. */
public interface Comparison {
    CredentialCheck read(SecretUnderReview review);
}
