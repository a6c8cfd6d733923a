package io.leasewatch.core.source;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.call.Memo;
import java.util.Optional;
import java.util.Set;

/** Lists each role's leases at most once in a look. After one failure it asks for no more, as each could take seconds. */
public final class LeaseLists {
    private final Sources.Reader reader;
    private final Memo<String, Optional<Set<LeaseId>>> lists = new Memo<>();
    private volatile boolean failed;

    public LeaseLists(Sources.Reader reader) {
        this.reader = reader;
    }

    /** Empty if the leases from this path may not be listed, or could not be. */
    public Optional<Set<LeaseId>> of(String path) {
        return lists.get(path, this::list);
    }

    private Optional<Set<LeaseId>> list(String path) {
        try {
            return failed ? Optional.empty() : reader.leasesFrom(path);
        } catch (Unavailable e) {
            failed = true;
            return Optional.empty();
        }
    }
}
