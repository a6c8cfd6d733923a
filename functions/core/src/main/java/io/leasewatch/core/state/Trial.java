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
public record Trial(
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
     *     it. If it is absent, the next look takes the service's current one
     * @param reloaded whether healthy tasks received it by a reload. They then count, as well as the tasks that started
     *     later
     */
    public record Taking(
            Instant at, Set<String> secrets, @Nullable String definitionArn, boolean reloaded) {}

    /**
     * @param symptom completes the sentence "the service took the change, and ..."
     * @param detached whether the service has been reset or deleted since, so that what it does now says nothing about the change
     */
    public record Failure(Instant at, String symptom, boolean detached) {}

    public static Trial begun(String version, Taking taking) {
        return new Trial(version, taking, null, null, null);
    }

    public boolean proven() {
        return provenAt != null && failure == null;
    }

    public boolean detached() {
        return failure != null && failure.detached();
    }

    public Trial soaking(@Nullable Instant since) {
        return new Trial(version, taking, since, provenAt, failure);
    }

    public Trial proven(Instant at) {
        return new Trial(version, taking, null, at, failure);
    }

    public Trial failed(Instant at, String symptom) {
        return new Trial(version, taking, null, provenAt, new Failure(at, symptom, false));
    }

    public Trial under(String definitionArn) {
        return new Trial(
                version,
                new Taking(taking.at(), taking.secrets(), definitionArn, taking.reloaded()),
                soakingSince,
                provenAt,
                failure);
    }

    /** Returns it with its failure, if it has one, detached. */
    public Trial detach() {
        return failure == null
                ? this
                : new Trial(version, taking, null, provenAt, new Failure(failure.at(), failure.symptom(), true));
    }
}
