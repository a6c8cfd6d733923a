package io.leasewatch.core.vaultlog;

import io.leasewatch.core.text.Times;
import java.time.Instant;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What the log shows of one display name under one Vault role. It is stored by its field names.
 *
 * @param name {@code MOUNT-ROLENAME/TASKID}
 * @param vaultRole the id of the role in Vault. It tells apart two mounts that give the same display name
 * @param mount the AWS auth mount, without slashes at its ends; absent until a login shows it
 * @param logBegins where a backfill's log began, since that reaches further back than the subscription
 * @param paths by {@link Read#source}
 */
public record Session(
        String name,
        String vaultRole,
        @Nullable String mount,
        @Nullable Instant firstLogin,
        @Nullable Instant logBegins,
        Map<String, Reads> paths) {

    /** One more than this is kept, which shows that the limit was passed. */
    public static final int MOST_PATHS = 100;

    Session and(Session other) {
        var all = new TreeMap<>(paths);
        other.paths.forEach((path, reads) -> all.merge(path, reads, Reads::and));
        while (all.size() > MOST_PATHS + 1) {
            all.pollLastEntry();
        }
        return new Session(
                name,
                vaultRole,
                mount != null ? mount : other.mount,
                earlier(firstLogin, other.firstLogin),
                earlier(logBegins, other.logBegins),
                Collections.unmodifiableMap(all));
    }

    /** Whether this task and IAM role made it. The whole name is compared: {@code aws-my-app/} also ends in {@code -app/}. */
    boolean madeBy(String roleName, String taskId) {
        return mount != null && name.equals(mount.replace('/', '-') + "-" + roleName + "/" + taskId);
    }

    static @Nullable Instant earlier(@Nullable Instant one, @Nullable Instant other) {
        return one == null ? other : other == null ? one : Times.min(one, other);
    }
}
