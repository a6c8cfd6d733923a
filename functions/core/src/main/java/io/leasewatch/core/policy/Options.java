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
 * @param command what is sent, in signal and script mode
 * @param restart absent unless a label chose, since an explicit choice lifts some vetoes
 */
public record Options(
        Mode mode,
        @Nullable Command command,
        OnFailure onFailure,
        @Nullable Restart restart,
        MaxUnavailable maxUnavailable,
        @Nullable String group,
        Timing timing) {
    public enum Mode {
        RESTART,
        SIGNAL,
        SCRIPT,
        NOOP
    }

    public enum OnFailure {
        RESTART,
        ALERT
    }

    public enum Restart {
        REDEPLOY,
        STOP
    }

    public enum When {
        NEEDED,
        CHANGED
    }

    /** @param awaitRender whether a restart, too, waits for the Agent to show that a KV write changed the file */
    public record Timing(
            Duration leadTime,
            Duration settle,
            Duration renderTimeout,
            Duration rolloutTimeout,
            When when,
            boolean awaitRender,
            @Nullable Window window) {}

    /** The groups that any of these name, in order. */
    public static Set<String> groups(Stream<Options> all) {
        return all.map(Options::group).filter(Objects::nonNull).collect(Collectors.toCollection(TreeSet::new));
    }
}
