package io.leasewatch.core.state;

import java.time.Instant;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a service is doing with a changed secret that leasewatch rolled out to it.
 *
 * @param soakingSince since when it has been healthy and fresh with the change; absent while it is not
 * @param provenAt when it had been so for the whole soak period
 * @param healedAt when it came through a second soak after a failure. The next failure is final
 */
public record Trial(
        String version,
        Taking taking,
        Baseline before,
        @Nullable Instant soakingSince,
        @Nullable Instant provenAt,
        @Nullable Failure failure,
        @Nullable Instant healedAt) {

    /** A trial that was stored with no baseline compares with a service that was well. */
    public Trial {
        before = Objects.requireNonNullElse(before, Baseline.WELL);
    }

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
     * What was wrong with the service before it took the change. The change is blamed only for what is worse.
     *
     * @param unhealthy how many of its tasks were unhealthy
     * @param down whether none of the others was healthy. The change can then be proven, and can't be blamed
     * @param stopsAnHour how often its tasks were failing; absent until its stopped tasks have been read
     */
    public record Baseline(
            int unhealthy, boolean down, @Nullable Integer stopsAnHour) {
        public static final Baseline WELL = new Baseline(0, false, 0);

        public int stops() {
            return Objects.requireNonNullElse(stopsAnHour, 0);
        }

        public boolean well() {
            return unhealthy == 0 && stops() == 0;
        }
    }

    /**
     * @param symptom completes the sentence "the service took the change, and ..."
     * @param detached whether the service has been reset or deleted since, so that what it does now says nothing about the change
     */
    public record Failure(Instant at, String symptom, boolean detached) {}

    public static Trial begun(String version, Taking taking) {
        return new Trial(version, taking, Baseline.WELL, null, null, null, null);
    }

    public boolean proven() {
        return provenAt != null && failure == null;
    }

    public boolean detached() {
        return failure != null && failure.detached();
    }

    public Trial comparedWith(Baseline baseline) {
        return new Trial(version, taking, baseline, soakingSince, provenAt, failure, healedAt);
    }

    public Trial soaking(@Nullable Instant since) {
        return new Trial(version, taking, before, since, provenAt, failure, healedAt);
    }

    /** It has come through its soak, which also ends a failure. */
    public Trial proven(Instant at) {
        return new Trial(version, taking, before, null, at, null, failure == null ? healedAt : at);
    }

    public Trial failed(Instant at, String symptom) {
        return new Trial(version, taking, before, null, provenAt, new Failure(at, symptom, false), healedAt);
    }

    /** Lets a final failure heal after all, as it may once a later version has been written. */
    public Trial withAnotherChance() {
        return new Trial(version, taking, before, soakingSince, provenAt, failure, null);
    }

    public Trial under(String definitionArn) {
        var taken = new Taking(taking.at(), taking.secrets(), definitionArn, taking.reloaded());
        return new Trial(version, taken, before, soakingSince, provenAt, failure, healedAt);
    }

    /** Returns it with its failure, if it has one, detached. */
    public Trial detach() {
        return failure == null
                ? this
                : new Trial(
                        version,
                        taking,
                        before,
                        null,
                        provenAt,
                        new Failure(failure.at(), failure.symptom(), true),
                        healedAt);
    }
}
