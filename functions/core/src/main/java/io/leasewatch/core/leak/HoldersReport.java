package io.leasewatch.core.leak;

import io.leasewatch.core.scan.Gap;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Who holds a secret, in the shape of the public JSON. Fields are only ever added within a schema version.
 *
 * @param before absent if everything from the path counts, whenever it was taken
 * @param tasksRead how many tasks were looked at, in these clusters
 * @param possible the Vault users whose holdings can't be seen
 * @param gaps what could not be read; tasks in a gap are in no list
 */
public record HoldersReport(
        int schema,
        Instant generatedAt,
        String path,
        @Nullable Instant before,
        List<String> clusters,
        int tasksRead,
        List<Holder> holders,
        List<Possible> possible,
        List<Gap> gaps,
        List<String> warnings) {
    public static final int SCHEMA = 1;

    /**
     * @param service absent for a standalone task
     * @param status {@code starting}, {@code running} or {@code draining}
     * @param cannotReplace why a request to replace would leave it, or its replacement, holding the secret
     */
    public record Holder(
            String cluster,
            @Nullable String service,
            String taskArn,
            @Nullable String owner,
            Instant createdAt,
            String status,
            boolean optedIn,
            @Nullable String cannotReplace,
            List<Held> holds) {}

    /**
     * @param secret its name in the labels; absent if it is not watched
     * @param takenAt the earliest time at which the task can have taken it
     * @param current whether a new task would read the same value, because its source has not changed since
     */
    public record Held(
            @Nullable String secret,
            String kind,
            String source,
            String held,
            @Nullable Integer version,
            @Nullable String serial,
            Instant takenAt,
            boolean current,
            String evidence,
            String seenIn) {}

    public record Possible(
            String cluster,
            @Nullable String service,
            String taskArn,
            @Nullable String owner,
            Instant createdAt,
            String status,
            String why) {}

    /** 1 while a holder remains, 3 while only possible ones do or something could not be read, and 0 when none does. */
    public int proof() {
        if (!holders.isEmpty()) {
            return 1;
        }
        return possible.isEmpty() && gaps.isEmpty() ? 0 : 3;
    }
}
