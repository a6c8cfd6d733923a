package io.leasewatch.core.state;

import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.source.ChangeRecord;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The DynamoDB table, as sweeps use it. It is thread-safe. Any method may throw {@link io.leasewatch.core.Unavailable}.
 */
public interface Store {
    /**
     * A service's state, and the revision that a conditional write of it must match.
     *
     * @param problem why the stored state can't be read, in which case it must not be written over
     */
    record Stored(
            ServiceState state,
            @Nullable String revision,
            @Nullable String problem) {
        public static Stored nothing(ServiceId id) {
            return new Stored(ServiceState.empty(id), null, null);
        }
    }

    /**
     * Everything that a sweep reads from the table before it looks at ECS.
     *
     *
     * @param bookmark absent unless the last full sweep could not finish
     */
    record Contents(
            List<Stored> services,
            List<Control> controls,
            StackState memory,

            @Nullable Bookmark bookmark,
            List<ReplaceRequest> replaceRequests) {}

    /** Reads what a sweep needs. */
    Contents contents();

    /** Returns a sentence for each item that a read has had to leave out since the last call. It makes no call to the table. */
    List<String> takeDamaged();

    /** Takes the lock if it is free, has expired by now, or is this owner's already. */
    boolean lock(String owner, Instant now, Instant until);

    /** Frees the lock if it is still this owner's. */
    void unlock(String owner);

    /** Returns the state of every service, by a strongly consistent read. */
    List<Stored> services();

    /**
     * Writes the state, or removes it if it is empty. The result is empty if another write came after {@code prior} was
     * read.
     */
    Optional<Stored> save(Stored prior, ServiceState next);

    List<Control> controls();

    StackState memory();

    void remember(StackState memory);

    /**
     * Stores where the next full sweep begins. Null removes the bookmark.
     */
    void mark(@Nullable Bookmark bookmark);

    /** Returns every change record, by the name of its source. */
    Map<String, ChangeRecord> changeRecords();

    void keepChangeRecord(ChangeRecord changeRecord);

    /** Removes the change record of a source that no task reads any more. */
    void forget(ChangeRecord changeRecord);

    List<Watch> watches();

    void watch(Watch watch);

    void unwatch(Watch watch);

    /**
     * Returns the leases that the pulse looks for.
     */
    List<LeaseWatch> leaseWatches();

    /** Stores the watch, or removes it if it names no lease. */
    void watchLeases(LeaseWatch watch);
}
