package io.leasewatch.core.wake;

import io.leasewatch.core.check.CheckResult;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.state.Store;
import io.leasewatch.core.state.Watch;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * Keeps the pulse's list of sources in step with what the tasks read. A source that is dropped by mistake costs a minute's
 * delay at most. One that is kept by mistake wakes a sweep on every beat of the pulse once it changes.
 */
public final class Watches {
    private Watches() {}

    /** @param lookedFor the services that this sweep set out to see, whether or not it could */
    public static void update(Store store, CheckResult check, Predicate<ServiceId> lookedFor) {
        Map<String, Watch> wanted = wanted(check);
        Set<String> unanswered = new HashSet<>();
        check.observation().answers().forEach((question, answer) -> {
            if (question instanceof Question.AtPath at && answer instanceof Answer.Unreachable) {
                unanswered.add(at.path());
            }
        });
        for (Watch stored : store.watches()) {
            Watch seen = wanted.remove(stored.seen().source());
            // The pulse can't read this source either, so keeping the watch causes no wake-up.
            if (seen == null && unanswered.contains(stored.path())) {
                continue;
            }
            Set<ServiceId> readers = new TreeSet<>(stored.services());
            readers.removeIf(lookedFor);
            // If this sweep did not look for one of the source's services, the old version stays, so that the pulse
            // wakes a sweep for that service.
            Watch base = seen != null && readers.isEmpty() ? seen : stored;
            readers.addAll(seen == null ? Set.of() : seen.services());
            var watch = new Watch(base.path(), base.seen(), readers);
            if (readers.isEmpty()) {
                store.unwatch(stored);
            } else if (!watch.equals(stored)) {
                store.watch(watch);
            }
        }
        wanted.values().forEach(store::watch);
    }

    private static Map<String, Watch> wanted(CheckResult check) {
        Map<String, Watch> byName = new TreeMap<>();
        check.observation().answers().forEach((question, answer) -> {
            if (question instanceof Question.AtPath at) {
                answer.polled()
                        .ifPresent(change -> byName.merge(
                                change.source(),
                                new Watch(at.path(), change, new TreeSet<>()),
                                (a, b) -> a.path().compareTo(b.path()) < 0 ? a : b));
            }
        });
        check.watchedTasks()
                .forEach(task -> task.secrets().stream()
                        .flatMap(secret -> secret.checks().stream())
                        .map(each -> byName.get(each.source()))
                        .filter(Objects::nonNull)
                        .forEach(watch -> watch.services().add(task.task().service())));
        byName.values().removeIf(watch -> watch.services().isEmpty());
        return byName;
    }
}
