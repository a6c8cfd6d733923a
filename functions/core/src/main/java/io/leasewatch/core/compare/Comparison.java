package io.leasewatch.core.compare;

/** Compares one kind of credential with its source. */
interface Comparison {
    CredentialCheck read(SecretUnderReview review);
}
