package io.leasewatch.core.state;

import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a service is doing with a changed secret that leasewatch rolled out to it.
 *
 * @param soakingSince since when it has been healthy and fresh with the change; absent while it is not
 * @param provenAt when it had been so for the whole soak period
 */
public record TrialNote(
        String version,
        Taking taking,
        @Nullable Instant soakingSince,
        @Nullable Instant provenAt,
        @Nullable Failure failure) {
    /**
     * How the service received the change.
     *
     * @param secrets the names of some of the secrets that carry it; empty if that is not known
     * @param definitionArn the task definition at the time. Tasks of a later one run other code, and are not blamed on
     *     it
     * @param reloaded whether healthy tasks received it by a reload. They then count, as well as the tasks that started
     *     later
     */
    public record Taking(
            Instant at, Set<String> secrets, @Nullable String definitionArn, boolean reloaded) {}

    /** @param symptom completes the sentence "the service took the change, and ..." */
    public record Failure(Instant at, String symptom) {}

    public TrialNote soaking(@Nullable Instant since) {
        return new TrialNote(version, taking, since, provenAt, failure);
    }

    public TrialNote proven(Instant at) {
        return new TrialNote(version, taking, null, at, failure);
    }

    public TrialNote failed(Failure how) {
        return new TrialNote(version, taking, null, provenAt, how);
    }
}
