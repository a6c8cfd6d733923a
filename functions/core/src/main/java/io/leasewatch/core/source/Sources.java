package io.leasewatch.core.source;

import java.util.Collection;
import java.util.Optional;
import java.util.Set;

/** Asks Vault and AWS about secrets. It never mints, renews or revokes one. */
public interface Sources {
    /** Begins one sweep's questions. No answer that could have changed is reused from an earlier sweep. */
    Reader open();

    /** One sweep's questions. It is thread-safe, and only {@link #leasesFrom} throws. */
    interface Reader {
        /** Which Vault cluster and namespace is answering; empty if none is. */
        Optional<String> vaultIdentity();

        /** Says what is about to be asked, so that a source can answer several questions with one call. */
        void expect(Collection<Question> questions);

        Answer ask(Question question);

        /**
         * The leases that Vault lists under a path such as {@code database/creds/app}. One whose revocation keeps failing
         * is among them. Empty if we have no right to list them.
         *
         * @throws io.leasewatch.core.Unavailable if Vault did not answer
         */
        Optional<Set<LeaseId>> leasesFrom(String path);
    }
}
