package io.leasewatch.core.rollout;

import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.source.Change;
import io.leasewatch.core.state.Advice;
import io.leasewatch.core.state.SecretNames;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.Trial;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The changes that are halted because of one service, in words. */
public final class Halts {
    private static final int MOST_NAMED = 3;

    private Halts() {}

    /**
     * Returns, by source, the service's failures that need a person for as long as they stand.
     *
     * @param awaited whether another service is held because of this one. If none is, a failure needs nobody when it came long after the
     *     soak, or when the service has no tasks
     */
    public static Map<String, Trial> needingAPerson(ServiceState state, JudgedService judged, boolean awaited) {
        Map<String, Trial> failed = new TreeMap<>(state.trials());
        failed.values()
                .removeIf(trial -> trial.failure() == null
                        || !(awaited
                                || (judged.desired() > 0
                                        && !trial.detached()
                                        && Trials.closelyWatched(
                                                trial, trial.failure().at()))));
        return failed;
    }

    /** Any of the changes that a service took together may be the cause, so it names them all. */
    public static String describe(ServiceId service, Map<String, Trial> failed) {
        Trial.Failure last = failed.values().stream()
                .map(Trial::failure)
                .filter(Objects::nonNull)
                .max(Comparator.comparing(Trial.Failure::at))
                .orElseThrow();
        return service + " took "
                + failed.entrySet().stream()
                        .limit(MOST_NAMED)
                        .map(trial -> Changes.describe(
                                new Change(trial.getKey(), trial.getValue().version())))
                        .collect(Collectors.joining(" and "))
                + (failed.size() > MOST_NAMED ? " and more" : "") + ", and " + last.symptom();
    }

    public static SecretNames secrets(Map<String, Trial> failed) {
        return SecretNames.of(
                failed.values().stream()
                        .flatMap(trial -> trial.taking().secrets().stream())
                        .toList(),
                failed.keySet());
    }

    public static String advice(ServiceId failed) {
        return "write a good version, or if the secret is not the cause: " + Advice.reset(failed);
    }
}
