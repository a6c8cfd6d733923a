package io.leasewatch.core.sweep;

import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.judge.Reason;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.state.Store;
import io.leasewatch.core.state.Watch;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Keeps the pulse's list of sources in step with what the tasks read. */
final class Watches {
    private Watches() {}

    /** @param whole whether every service was seen, so that a source nobody was seen to read is read by nobody */
    static void update(Store store, Survey survey, boolean whole) {
        Map<String, Watch> wanted = wanted(survey);
        if (wanted.isEmpty() && !whole) {
            return;
        }
        Set<ServiceId> seen =
                survey.plans().stream().map(plan -> plan.standing().id()).collect(Collectors.toSet());
        boolean answered = survey.tasks()
                .flatMap(task -> task.findings().stream())
                .noneMatch(finding -> finding.reason() == Reason.SOURCE_UNREACHABLE);
        for (Watch stored : store.watches()) {
            Watch watch = wanted.remove(stored.seen().source());
            if (watch == null) {
                if (whole && answered) {
                    store.unwatch(stored);
                }
            } else if (!watch.equals(stored) && (whole || seen.containsAll(stored.services()))) {
                // Had some of its services not been seen, the new version would hide the change from them.
                store.watch(watch);
            }
        }
        wanted.values().forEach(store::watch);
    }

    private static Map<String, Watch> wanted(Survey survey) {
        Map<String, Watch> byName = new TreeMap<>();
        survey.observation().answers().forEach((question, answer) -> {
            if (question instanceof Question.AtPath at) {
                answer.polled()
                        .ifPresent(change -> byName.merge(
                                change.source(),
                                new Watch(at.path(), change, new TreeSet<>()),
                                (a, b) -> a.path().compareTo(b.path()) < 0 ? a : b));
            }
        });
        survey.tasks()
                .forEach(task -> task.secrets().stream()
                        .flatMap(secret -> secret.readings().stream())
                        .map(reading -> byName.get(reading.source()))
                        .filter(Objects::nonNull)
                        .forEach(watch -> watch.services().add(task.task().service())));
        byName.values().removeIf(watch -> watch.services().isEmpty());
        return byName;
    }
}
