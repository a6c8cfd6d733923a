package io.leasewatch.cli.control;

import static io.leasewatch.cli.report.Reports.NOW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.leasewatch.cli.report.Reports;
import io.leasewatch.cli.report.ServiceName;
import io.leasewatch.core.UserError;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.plan.Hold;
import io.leasewatch.core.state.Action;
import io.leasewatch.core.state.Event;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HistoryTest {
    private static Event event(Event.Type type, ServiceId service, String detail) {
        return new Event(
                type,
                NOW,
                "ann",
                service,
                Event.Subject.of("db", Reason.LEASE_GONE, null, null, null),
                List.of(),
                95L,
                detail);
    }

    @ParameterizedTest
    @CsvSource({
        "36h,2026-02-28T00:00:00Z",
        "2026-01-31,2026-01-31T00:00:00Z",
        "2026-01-31T09:00+01:00,2026-01-31T08:00:00Z"
    })
    void beginsAtADurationADateOrATime(String typed, Instant start) {
        assertThat(Period.parse(typed, null, NOW).since()).isEqualTo(start);
    }

    @ParameterizedTest
    @ValueSource(strings = {"yesterday", "7", "-7d", "2026-02-30", "2027-01-01", ""})
    void refusesAnyOtherStart(String typed) {
        assertThatThrownBy(() -> Period.parse(typed, null, NOW).since())
                .isInstanceOf(UserError.class)
                .hasMessageContaining("--since");
    }

    @Test
    void observeModeIsNotCalledAPause() {
        var held = new Event(
                Event.Type.ACTION_HELD,
                NOW,
                "sweep",
                new ServiceId("prod", "api"),
                Event.Subject.of(null, null, Action.REDEPLOY, "paused", null).inObserveMode(true),
                List.of(),
                null,
                Hold.OBSERVE_MODE + "; to let it act, deploy with Mode=enforce");
        var escalation = new Event.Escalation(null, Hold.OBSERVE_MODE, null, null, null);
        var atRisk = new Event(
                Event.Type.AT_RISK,
                NOW,
                "sweep",
                held.service(),
                new Event.Subject(null, null, Action.REDEPLOY, "paused", null, null, null, escalation, true),
                List.of(),
                null,
                "the lease is gone");

        assertThat(Reports.printed(screen -> History.write(List.of(held, atRisk), ListFormat.TABLE, screen)))
                .contains("redeploy (observe mode)")
                .doesNotContain("paused");
    }

    @Test
    void aServiceHasItsOwnEventsAndTheOrdersThatCoveredItButNoScriptOutputUnasked() {
        var api = new ServiceId("prod", "api");
        List<Event> events = List.of(
                event(Event.Type.FINDING_OPENED, api, "own"),
                event(Event.Type.FINDING_OPENED, new ServiceId("test", "api"), "another cluster's"),
                event(Event.Type.CONTROL, null, "for all"),
                event(Event.Type.CONTROL, new ServiceId("*", "api"), "by name"),
                event(Event.Type.CONTROL, new ServiceId("*", "web"), "another's"),
                event(Event.Type.SCRIPT_OUTPUT, api, "output"));
        var name = ServiceName.parse("prod/api");

        assertThat(HistoryCommand.select(events, name, false))
                .extracting(Event::detail)
                .containsExactly("own", "for all", "by name");
        assertThat(HistoryCommand.select(events, name, true))
                .extracting(Event::detail)
                .contains("output");
    }

    @Test
    void everyListingTellsWhoAndHowLongAndObeysNoScript() {
        List<Event> events = List.of(event(Event.Type.FINDING_CLOSED, new ServiceId("prod", "api"), "=1\033[2J\nmore"));

        for (ListFormat format : ListFormat.values()) {
            assertThat(Reports.printed(screen -> History.write(events, format, screen)))
                    .contains("finding-closed", "lease-gone", "ann", format == ListFormat.TABLE ? "1m35s" : "95")
                    .doesNotContain("\033", ",=1");
        }
    }
}
