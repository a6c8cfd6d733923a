package io.leasewatch.core.policy;

import io.leasewatch.core.reload.Command;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How one secret is handled.
 *
 * @param command what is sent, in a mode that reloads
 * @param restart absent unless a label chose, since an explicit choice lifts some safety rules
 * @param maxRestarts how many rounds of restarts are allowed in an hour
 */
public record Options(
        Mode mode,
        @Nullable Command command,
        OnFailure onFailure,
        @Nullable Restart restart,
        MaxUnavailable maxUnavailable,
        @Nullable String group,
        Timing timing,
        int maxRestarts) {
    public static final int DEFAULT_MAX_RESTARTS = 4;
    public static final Duration DEFAULT_SOAK = Duration.ofMinutes(2);

    public enum Mode {
        RESTART,
        SIGNAL,
        SCRIPT,
        HTTP,
        NOOP;

        public boolean reloads() {
            return this != RESTART && this != NOOP;
        }
    }

    public enum OnFailure {
        RESTART,
        ALERT
    }

    public enum Restart {
        REDEPLOY,
        STOP,
        SURGE
    }

    public enum When {
        NEEDED,
        CHANGED
    }

    /**
     * When to act, and how long to wait.
     *
     * @param awaitRender whether a restart, too, waits for the Agent to show that a KV write changed the file, if a label says
     * @param renewMargin how long before the end the client renews, if a label says; it is not overdue until then
     * @param confirm if present, a reload counts only when the app notes a load within this time
     * @param soak how long replacements must stay healthy and fresh before a change goes to more services
     */
    public record Timing(
            Duration leadTime,
            Duration settle,
            Duration renderTimeout,
            Duration rolloutTimeout,
            When when,
            @Nullable Boolean awaitRender,
            @Nullable Window window,
            @Nullable Duration renewMargin,
            @Nullable Duration confirm,
            Duration soak) {}

    /** The groups that any of these name, in order. */
    public static Set<String> groups(Stream<Options> all) {
        return all.map(Options::group).filter(Objects::nonNull).collect(Collectors.toCollection(TreeSet::new));
    }
}
