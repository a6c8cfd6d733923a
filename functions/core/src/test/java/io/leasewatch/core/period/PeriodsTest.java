package io.leasewatch.core.period;

import static io.leasewatch.core.world.Timeline.START;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.scan.Place;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.state.Store;
import io.leasewatch.core.world.Fault;
import io.leasewatch.core.world.InAWorld;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Reports on what real sweeps have stored. The world starts at noon. */
class PeriodsTest extends InAWorld {
    private PeriodReport report(Instant since, Instant until) {
        List<Event> events = world.table.history.stream()
                .filter(event -> !event.at().isBefore(since.minus(Periods.LOOK_BACK)))
                .sorted(Comparator.comparing(Event::at))
                .toList();
        PeriodReport report = new Periods(
                        since,
                        until,
                        new Place(null, null, null, null, null, null, null),
                        new PeriodReport.Watched(List.of(), null))
                .report(
                        events,
                        world.table.services().stream().map(Store.Stored::state).toList(),
                        world.table.days(LocalDate.ofInstant(since, ZoneOffset.UTC)),
                        world.table.memory().lastSweep(),
                        now());
        PeriodReport.Findings all = report.findings();
        assertThat(all.openAtStart() + all.opened())
                .as("the findings add up")
                .isEqualTo(all.fixed() + all.unwatched() + all.gone() + all.unstated() + all.open());
        return report;
    }

    private static long median(List<PeriodReport.Stale> listed) {
        return (listed.get((listed.size() - 1) / 2).seconds()
                        + listed.get(listed.size() / 2).seconds())
                / 2;
    }

    private void watchSparsely(Duration length) {
        for (Instant end = now().plus(length); now().isBefore(end); pass(ofMinutes(5))) {
            sweep();
        }
    }

    @Test
    void aQuietPeriodAndADeadWatchdogLookDifferent() {
        start(service("api").reads(CONFIG));
        Instant began = now();
        watchSparsely(ofHours(14));

        PeriodReport quiet = report(began, now());
        assertThat(quiet.gaps()).isEmpty();
        assertThat(quiet.notRecorded()).isEmpty();
        assertThat(quiet.days())
                .extracting(
                        PeriodReport.DayReport::source,
                        PeriodReport.DayReport::watched,
                        PeriodReport.DayReport::checks,
                        PeriodReport.DayReport::mode)
                .containsExactly(tuple(2, 2, 12, "enforce"), tuple(2, 2, 2, "enforce"));

        Instant last = now().minus(ofMinutes(5));
        pass(ofDays(3));
        assertThat(report(began, now()).gaps()).containsExactly(new PeriodReport.Span(last, now()));

        Instant resumed = now();
        watchSparsely(ofHours(1));
        assertThat(report(began, now()).gaps()).containsExactly(new PeriodReport.Span(last, resumed));
        assertThat(report(began, now()).notRecorded()).isEmpty();
        assertThat(report(began, last.plus(ofDays(1))).gaps())
                .containsExactly(new PeriodReport.Span(last, last.plus(ofDays(1))));
    }

    @Test
    void theTimeBeforeTheFirstSummaryIsNotRecordedAndIsNoGap() {
        Instant since = START.minus(ofDays(2));
        assertThat(report(since, START).notRecorded()).containsExactly(new PeriodReport.Span(since, START));
        watchSparsely(ofHours(1));

        PeriodReport report = report(since, now());

        assertThat(report.notRecorded()).containsExactly(new PeriodReport.Span(since, START));
        assertThat(report.gaps()).isEmpty();
    }

    @Test
    void aWatchdogThatRunsButCannotSeeIsShownByItsFaultsAndKeepsItsLastCoverage() {
        start(service("api").reads(CONFIG));
        watchSparsely(ofHours(1));
        world.vault.seal();
        watchSparsely(ofHours(2));

        assertThat(report(START, now()).days())
                .extracting(PeriodReport.DayReport::source, PeriodReport.DayReport::faultyChecks)
                .containsExactly(tuple(2, 2));
    }

    @Test
    void showsEachChangeOfMode() {
        watch(ofMinutes(3));
        Instant changed = now();
        world.watchdog.settings = new Settings(List.of(), false, 5, Set.of(), List.of(), null);
        watch(ofMinutes(3));

        assertThat(report(START, now()).modeChanges())
                .containsExactly(new PeriodReport.Mode(START, "enforce"), new PeriodReport.Mode(changed, "observe"));
    }

    @Test
    void countsFindingsByOutcomeAndTellsAMissedDeadlineFromARevocation() {
        var revoked = start(service("revoked").tasks(1).reads(DB));
        var late = start(service("late").tasks(1).reads(DB).labelled("change-mode=noop"));
        var dropped = start(service("dropped")
                .tasks(1)
                .reads(OTHER)
                .with(spec -> spec.receipts = false)
                .labelled("change-mode=noop"));
        Instant began = now();
        revoked.task(0).revoke();
        late.task(0).restartAgent();
        write(OTHER);
        watch(ofMinutes(10));
        dropped.tags.put("leasewatch.ignore", "true");
        Instant middle = now();
        watch(ofMinutes(40));

        PeriodReport report = report(began, now());

        assertThat(report.findings())
                .extracting(
                        PeriodReport.Findings::fixed,
                        PeriodReport.Findings::unwatched,
                        PeriodReport.Findings::medianStaleSeconds,
                        PeriodReport.Findings::worstStaleSeconds)
                .containsExactly(1, 1, median(report.longestStale()), 3000L);
        assertThat(report.findings().open()).isPositive();
        assertThat(report.deadlinesMissed())
                .filteredOn(missed -> !missed.deadWhenFound())
                .extracting(PeriodReport.Missed::service)
                .containsExactly("prod/late");
        assertThat(report.deadlinesMissed()).hasSize(2);
        assertThat(report.deadlinesMissed().get(0))
                .matches(missed ->
                        missed.service().equals("prod/revoked") && missed.deadWhenFound() && missed.closedAt() != null);
        assertThat(report.actions()).isEqualTo(Map.of("redeploy", new PeriodReport.Actions(1, 1, 0, 0)));
        assertThat(report(began, middle).deadlinesMissed()).hasSize(1);
        assertThat(report(middle, now()).findings().fixed()).isZero();
        assertThat(report(middle, now()).findings().open())
                .isEqualTo(report.findings().open())
                .isPositive();
    }

    @Test
    void anActionCountsInThePeriodInWhichItWasTaken() {
        start(service("api").tasks(1).reads(DB)).task(0).revoke();
        Instant began = now();
        sweep();
        pass(ofMinutes(1));
        Instant middle = now();
        watch(ofMinutes(10));

        assertThat(report(began, middle).actions()).isEqualTo(Map.of("redeploy", new PeriodReport.Actions(1, 0, 0, 1)));
        assertThat(report(middle, now()).actions()).isEmpty();
        assertThat(report(began, now()).actions()).isEqualTo(Map.of("redeploy", new PeriodReport.Actions(1, 1, 0, 0)));
    }

    @Test
    void aFindingThatOpenedLongBeforeThePeriodIsStillInIt() {
        var parked = start(service("parked")
                .tasks(1)
                .reads(OTHER)
                .with(spec -> spec.receipts = false)
                .labelled("change-mode=noop"));
        write(OTHER);
        sweep();
        pass(ofDays(60));
        Instant since = now();
        pass(ofDays(1));
        Instant until = now();

        assertThat(report(since, until).longestStale())
                .extracting(PeriodReport.Stale::service, PeriodReport.Stale::seconds, PeriodReport.Stale::outcome)
                .containsExactly(tuple("prod/parked", ofDays(61).toSeconds(), "open"));

        parked.deploy();
        watch(ofMinutes(10));
        assertThat(state(parked).findings()).isEmpty();
        assertThat(report(since, until).findings())
                .extracting(
                        PeriodReport.Findings::opened,
                        PeriodReport.Findings::open,
                        PeriodReport.Findings::worstStaleSeconds)
                .containsExactly(0, 1, ofDays(61).toSeconds());
    }

    @Test
    void aGapIsCountedOnceIfTheSweepThatStoredItDied() {
        sweep();
        pass(ofHours(1));
        fail("Store.remember", Fault.ERROR);
        sweep();
        pass(ofHours(1));

        assertThat(report(START, now()).gaps()).containsExactly(new PeriodReport.Span(START, now()));
    }

    @Test
    void countsTheVaultUsersThatAreNotWatched() {
        start(service("legacy")
                .tasks(3)
                .with(spec -> spec.agentContainer = true)
                .with(spec -> spec.receipts = false));
        watch(ofMinutes(1));

        assertThat(report(START, now()).days())
                .extracting(PeriodReport.DayReport::unwatchedVaultUsers)
                .containsExactly(3);
    }

    @Test
    void aDayOfVeryManyGapsStaysSmallAndLooksNoBetterThanItWas() {
        for (int i = 0; i < 80; i++) {
            sweep();
            pass(ofMinutes(6));
        }

        List<PeriodReport.Span> gaps = report(START, now()).gaps();

        assertThat(gaps).hasSize(51);
        assertThat(gaps.stream().map(PeriodReport.Span::length).reduce(Duration.ZERO, Duration::plus))
                .isEqualTo(ofHours(8));
    }
}
