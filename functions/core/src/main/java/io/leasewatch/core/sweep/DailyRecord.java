package io.leasewatch.core.sweep;

import io.leasewatch.core.act.SweepDeadlines;
import io.leasewatch.core.check.CheckResult;
import io.leasewatch.core.judge.Depth;
import io.leasewatch.core.state.Day;
import io.leasewatch.core.state.EventStore;
import io.leasewatch.core.state.StackState;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;

/** Keeps the day's summary. It is written once an hour, and when sweeps resume or the mode changes. */
final class DailyRecord {

    private DailyRecord() {}

    /** @param memory as the last scheduled sweep left it */
    static void keep(
            EventStore eventStore, StackState memory, CheckResult check, boolean faulty, SweepDeadlines deadlines) {
        Instant now = deadlines.start();
        Instant last = memory.lastSweep();
        boolean enforcing = check.settings().enforcing();
        boolean newHour = last == null || last.isBefore(now.truncatedTo(ChronoUnit.HOURS));
        boolean resumed = last != null
                && now.isAfter(last.plus(Times.max(
                        Day.SHORTEST_SILENCE,
                        Duration.between(now, deadlines.end()).plusMinutes(1))));
        boolean newMode = memory.deployed() == null || memory.deployed().enforcing() != enforcing;
        if (!newHour && !resumed && !newMode) {
            return;
        }
        Day.Coverage coverage = coverage(check);
        Day fresh = Day.begun(now, coverage);
        Day day = eventStore.days(fresh.date()).stream()
                .filter(stored -> stored.date().equals(fresh.date()))
                .findFirst()
                .orElse(fresh)
                .checked(coverage, faulty);
        if (resumed) {
            day = day.with(new Day.Silence(Objects.requireNonNull(last), now));
        }
        eventStore.keepDay(newMode ? day.with(new Day.ModeChange(now, enforcing)) : day);
    }

    private static Day.Coverage coverage(CheckResult check) {
        Map<Depth, Integer> secrets = new EnumMap<>(Depth.class);
        check.watchedTasks()
                .flatMap(task -> task.secrets().stream())
                .forEach(secret -> secrets.merge(secret.depth(), 1, Integer::sum));
        long unwatched = check.observation().services().stream()
                .flatMap(service -> service.tasks().stream())
                .filter(task -> task.task().running() && !task.policy().optedIn() && task.mentionsVault())
                .count();
        return new Day.Coverage(
                check.settings().enforcing(),
                (int) check.watchedTasks().count(),
                (int) unwatched,
                secrets.getOrDefault(Depth.SOURCE, 0),
                secrets.getOrDefault(Depth.FILE, 0),
                secrets.getOrDefault(Depth.TIME, 0),
                secrets.getOrDefault(Depth.NONE, 0));
    }
}
