package io.leasewatch.core.scan;

import io.leasewatch.core.source.Question;

/**
 * The questions that are likely to be slow or to fail together, and so wait only for each other.
 *
 * @param place the first segment of a Vault path, or an AWS Region
 */
record LookupGroup(Kind kind, String place) implements Comparable<LookupGroup> {
    /** The most urgent first. */
    enum Kind {
        LEASES,
        TOKENS,
        PATHS,
        SECRETS_MANAGER,
        PARAMETER_STORE
    }

    static LookupGroup of(Question question) {
        if (question instanceof Question.OfInjected injected) {
            String[] arn = injected.valueFrom().split(":", 5);
            return new LookupGroup(
                    injected.valueFrom().contains("secretsmanager") ? Kind.SECRETS_MANAGER : Kind.PARAMETER_STORE,
                    arn.length == 5 ? arn[3] : "");
        }
        if (question instanceof Question.AtPath at) {
            return under(at.path());
        }
        if (question instanceof Question.OfAuthRole role) {
            return under(role.path());
        }
        if (question instanceof Question.OfCertificate certificate) {
            return under(certificate.path());
        }
        return new LookupGroup(question instanceof Question.OfLease ? Kind.LEASES : Kind.TOKENS, "");
    }

    private static LookupGroup under(String path) {
        return new LookupGroup(Kind.PATHS, path.split("/", 2)[0]);
    }

    boolean ofVault() {
        return kind != Kind.SECRETS_MANAGER && kind != Kind.PARAMETER_STORE;
    }

    @Override
    public int compareTo(LookupGroup other) {
        return kind != other.kind ? kind.compareTo(other.kind) : place.compareTo(other.place);
    }
}
