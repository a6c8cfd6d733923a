package io.leasewatch.cli.report;

import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.period.PeriodReport;
import io.leasewatch.core.period.Periods;
import io.leasewatch.core.scan.Place;
import io.leasewatch.core.state.Action;
import io.leasewatch.core.state.Day;
import io.leasewatch.core.state.Event;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The page for a quarter with a hole in it. */
class PeriodPageTest {
    private static final Instant SINCE = Instant.parse("2026-01-01T00:00:00Z");
    private static final Place PLACE = new Place("123456789012", "us-east-1", null, "prod", null, null, null);
    private static final PeriodReport.Watched WATCHED = new PeriodReport.Watched(List.of("prod/api"), null);
    private static final String HOSTILE = "<img src=x onerror=alert(1)>";

    /** Deployed on the 5th of January, and dead for three days in February. */
    private static String aQuarter() {
        List<Day> days = new ArrayList<>();
        for (int i = 4; i < 90; i++) {
            Instant start = SINCE.plus(ofDays(i));
            Day day = Day.begun(
                    start, new Day.Coverage(i >= 20, 200 + 4 * i, 400 - 4 * i, 100 + 8 * i, 60, 220 - 2 * i, 10));
            day = day.checked(day.coverage(), i == 60);
            if (i == 20) {
                day = day.with(new Day.ModeChange(start, true));
            }
            if (i == 43) {
                day = day.with(new Day.Silence(start.minus(ofDays(3)), start));
            }
            if (i < 40 || i >= 43) {
                days.add(day);
            }
        }
        var api = new ServiceId("prod", "api");
        Instant then = SINCE.plus(ofDays(30));
        List<Event> events = List.of(
                new Event(
                        Event.Type.FINDING_OPENED,
                        then,
                        "sweep",
                        api,
                        Event.Subject.of(HOSTILE, Reason.LEASE_EXPIRING, null, null, then.plusSeconds(900)),
                        List.of(),
                        null,
                        ""),
                new Event(
                        Event.Type.CONTROL,
                        then,
                        "arn:aws:iam::123456789012:user/operator",
                        api,
                        Event.Subject.NONE,
                        List.of(),
                        null,
                        "pause of prod/api: " + HOSTILE),
                new Event(
                        Event.Type.ACTION_TAKEN,
                        then.plusSeconds(1000),
                        "sweep",
                        api,
                        Event.Subject.of(Action.REDEPLOY),
                        List.of(),
                        null,
                        ""),
                new Event(
                        Event.Type.FINDING_CLOSED,
                        then.plusSeconds(1200),
                        "sweep",
                        api,
                        Event.Subject.of(HOSTILE, Reason.LEASE_EXPIRING, null, null, null),
                        List.of(),
                        1200L,
                        ""));
        Instant until = SINCE.plus(ofDays(90));
        var page = new StringWriter();
        PeriodPage.write(
                List.of(new Periods(SINCE, until, PLACE, WATCHED).report(events, List.of(), days, until, until)),
                List.of(),
                new PrintWriter(page));
        return page.toString();
    }

    @Test
    void saysForHowLongSweepsRanAndTellsAGapFromWhatWasNotRecorded() {
        assertThat(aQuarter())
                .contains(
                        "class=\"ran\">92.2%",
                        "<td>3d<td class=\"toned stale\">No sweep ran",
                        "<td>4d<td>Not recorded",
                        "class=\"missed\">1<",
                        "class=\"faulty\">1<",
                        "<time>2026-01-21 00:00:00</time><td>enforce")
                .doesNotContain("Sweeps ran throughout");
    }

    @Test
    void keepsNamesAndReasonsAsText() {
        assertThat(aQuarter()).doesNotContain("<img").contains("pause of prod/api: &lt;img");
    }

    @Test
    void aPeriodWithNoRecordDoesNotClaimThatAllWasWell() {
        var page = new StringWriter();

        PeriodPage.write(
                List.of(new Periods(SINCE, SINCE.plus(ofDays(1)), PLACE, WATCHED)
                        .report(List.of(), List.of(), List.of(), null, SINCE.plus(ofDays(1)))),
                List.of(),
                new PrintWriter(page));

        assertThat(page.toString()).contains("class=\"ran\">0.0%", "Not recorded");
    }
}
