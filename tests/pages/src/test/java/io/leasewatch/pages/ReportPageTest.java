package io.leasewatch.pages;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.cli.report.PeriodPage;
import io.leasewatch.core.period.PeriodReport;
import io.leasewatch.core.period.Periods;
import io.leasewatch.core.scan.Place;
import io.leasewatch.core.state.Day;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.state.Store;
import io.leasewatch.core.world.World;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The report on a quarter of 300 services. Its last day is real sweeps' work; the days before are written by hand. */
class ReportPageTest {
    private static final String REASON = "pause of prod/checkout-api: INC-4211 <img src=x onerror=alert(1)>";

    private static Browser browser;
    private static PeriodReport report;

    @BeforeAll
    static void start() throws IOException {
        World world = new MixedFleet().sweptFor(7);
        Instant now = world.time.now();
        Instant since = now.truncatedTo(ChronoUnit.DAYS).minus(ofDays(89));
        List<Day> days = earlierDays(since);
        days.addAll(world.table.days(LocalDate.EPOCH));
        List<Event> events = new ArrayList<>(world.table.history);
        events.add(new Event(
                Event.Type.CONTROL,
                now.minus(ofMinutes(42)),
                "arn:aws:sts::123456789012:assumed-role/OnCall/operator",
                null,
                Event.Subject.NONE,
                List.of(),
                null,
                REASON));
        events.sort(Comparator.comparing(Event::at));
        report = new Periods(
                        since,
                        now,
                        MixedFleet.PLACE,
                        new PeriodReport.Watched(List.of("prod/checkout-api", "prod/orders-worker"), null))
                .report(
                        events,
                        world.table.services().stream().map(Store.Stored::state).toList(),
                        days,
                        world.table.memory().lastSweep(),
                        now);
        browser = new Browser();
    }

    /** Deployed on the fifth day, and dead for three. */
    private static List<Day> earlierDays(Instant since) {
        List<Day> days = new ArrayList<>();
        for (int i = 4; i < 89; i++) {
            Instant start = since.plus(ofDays(i));
            Day day = Day.begun(
                    start,
                    new Day.Coverage(
                            i >= 20, 180 + 4 * i, 420 - 4 * i, 40 + 7 * i, 20 + i, 220 - 2 * i, i < 30 ? 24 : 0));
            for (int hour = 0; hour < 24; hour++) {
                day = day.checked(day.coverage(), i == 60 && hour < 3);
            }
            day = i == 20 ? day.with(new Day.ModeChange(start, true)) : day;
            day = i == 43 ? day.with(new Day.Silence(start.minus(ofDays(3)), start)) : day;
            if (i < 40 || i >= 43) {
                days.add(day);
            }
        }
        return days;
    }

    @AfterAll
    static void stop() {
        browser.close();
    }

    @BeforeEach
    void openThePage() {
        open("report", List.of(report), List.of());
    }

    private static void open(String name, List<PeriodReport> reports, List<Place> unread) {
        var page = new StringWriter();
        PeriodPage.write(reports, unread, new PrintWriter(page));
        browser.open(name, page.toString());
    }

    @AfterEach
    void nothingWentWrongInThePage() {
        assertThat(browser.errors()).isEmpty();
    }

    @Test
    void theDaysWithNoSweepStandOut() {
        assertThat(browser.texts(".gaps tbody tr"))
                .isSorted()
                .anyMatch(row -> row.endsWith("3d No sweep ran"))
                .first()
                .asString()
                .contains("Not recorded");
        assertThat(browser.isInView(".gaps")).isTrue();
        assertThat(browser.texts("figure:first-of-type .chart > div")).hasSize(90);
        assertThat(browser.texts("figure:first-of-type .chart > .hole")).hasSize(7);
        int fullBar = browser.one(".chart").getSize().height;
        assertThat(browser.one(".chart > :last-child > .source").getSize().height)
                .isBetween(fullBar / 2, fullBar);
        browser.screenshot("report-wide", Browser.WIDE, 2300);
    }

    @Test
    void namesWhoMissedADeadlineAndWhoPausedWhatAndWhy() {
        assertThat(browser.texts(".ended tr"))
                .anyMatch(row -> row.matches("prod/checkout-api db lease-gone .* still open Already ended.*"));
        assertThat(browser.texts(".longest tbody tr")).hasSize(10);
        assertThat(browser.texts(".controls tbody tr"))
                .singleElement()
                .asString()
                .endsWith("OnCall/operator " + REASON);
        assertThat(browser.texts("img")).isEmpty();
    }

    @Test
    void namesTheAccountAndTheWatchedServicesAndSaysWhenAListIsCutShort() {
        assertThat(browser.texts("header p")).containsExactly("Account 123456789012, us-east-1, stack leasewatch");
        assertThat(browser.texts(".services li")).containsExactly("prod/checkout-api", "prod/orders-worker");
        String total = browser.texts(".outcomes .total td").get(1);
        assertThat(browser.texts(".longest caption").get(0)).contains("10 of the " + total + " findings");
        assertThat(browser.texts(".outcomes .total ~ tr:not(.soft) td:last-child").stream()
                        .mapToInt(Integer::parseInt)
                        .sum())
                .isEqualTo(Integer.parseInt(total));
    }

    @Test
    void severalPlacesShareOnePageThatNamesThoseThatWereNotRead() {
        open(
                "report-places",
                List.of(report),
                List.of(MixedFleet.OTHER_PLACE.unreadBecause("AWS denies dynamodb:Query")));

        assertThat(browser.texts(".places tbody tr"))
                .hasSize(2)
                .last()
                .asString()
                .contains("210987654321", "eu-west-1", "Not read: AWS denies");
        assertThat(browser.texts("h2.place")).containsExactly("Account 123456789012, us-east-1, stack leasewatch");
    }

    @Test
    void fitsAPhoneAndPaper() {
        browser.screenshot("report-narrow", Browser.NARROW, 2400);
        assertThat(browser.scrollsSideways()).isFalse();

        browser.print("report");
        browser.media("print");
        browser.width(700); // A4, within its margins.
        assertThat(browser.scrollsSideways()).isFalse();
        assertThat(browser.texts(".days tbody tr")).hasSize(83);
    }
}
