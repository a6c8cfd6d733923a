package io.leasewatch.core.policy;

import static io.leasewatch.core.fixture.Fixtures.days;
import static io.leasewatch.core.fixture.Fixtures.hours;
import static io.leasewatch.core.fixture.Fixtures.in;
import static io.leasewatch.core.fixture.Fixtures.minutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.leasewatch.core.UserError;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WindowTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Mon-Fri 22:00-02:00          | 2026-01-09T21:59:59Z | false
            Mon-Fri 22:00-02:00          | 2026-01-09T22:00:00Z | true
            Mon-Fri 22:00-02:00          | 2026-01-10T01:59:59Z | true
            Mon-Fri 22:00-02:00          | 2026-01-10T02:00:00Z | false
            Mon-Fri 22:00-02:00          | 2026-01-10T23:00:00Z | false
            Mon-Fri 22:00-02:00          | 2026-01-12T01:00:00Z | false
            Fri-Mon 00:00-24:00          | 2026-01-11T23:59:59Z | true
            Fri-Mon 00:00-24:00          | 2026-01-13T00:00:00Z | false
            Mon 08:00-09:00 Asia/Tokyo   | 2026-01-11T23:30:00Z | true
            22:00-23:00 Europe/Berlin    | 2026-03-28T21:30:00Z | true
            22:00-23:00 Europe/Berlin    | 2026-03-29T21:30:00Z | false
            22:00-23:00 Europe/Berlin    | 2026-03-29T20:30:00Z | true
            """)
    void isOpenByTheWallClockOfItsZone(String window, Instant now, boolean open) {
        assertThat(Window.parse(window).open(now)).isEqualTo(open);
    }

    @Test
    void oneInTheSkippedHourOpensLateAndKeepsItsLength() {
        Window window = Window.parse("Sun 02:00-03:00 Europe/Berlin");
        Instant opens = window.next(Instant.parse("2026-03-28T12:00:00Z"));

        assertThat(opens).isEqualTo("2026-03-29T01:00:00Z");
        assertThat(window.open(opens.plus(minutes(59)))).isTrue();
        assertThat(window.open(opens.plus(minutes(60)))).isFalse();
    }

    @Test
    void oneInTheRepeatedHourOpensOnceAndSpansBoth() {
        Window window = Window.parse("Sun 02:00-02:30 Europe/Berlin");
        Instant opens = window.next(Instant.parse("2026-10-24T12:00:00Z"));

        assertThat(opens).isEqualTo("2026-10-25T00:00:00Z");
        assertThat(window.open(opens.plus(minutes(89)))).isTrue();
        assertThat(window.open(opens.plus(minutes(90)))).isFalse();
        assertThat(window.next(opens)).isEqualTo("2026-11-01T01:00:00Z");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sat,sun 1:00 - 03:00 europe/berlin",
                " Saturday  Sunday 01:00–03:00  Europe/Berlin",
                "SAT - SUN 01:00-3:00 Europe/Berlin"
            })
    void spellingsGiveTheSameWindow(String typed) {
        assertThat(Window.parse(typed)).isEqualTo(Window.parse("Sat-Sun 01:00-03:00 Europe/Berlin"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Mnoday 01:00-02:00        | did you mean monday?
            01:00-25:00               | 25:00 is not a time of day
            Mon 24:00-02:00           | on the next day
            01:00-02:00 Europe/Berlni | did you mean Europe/Berlin?
            """)
    void aSlipIsRefusedWithItsFix(String typed, String fix) {
        assertThatThrownBy(() -> Window.parse(typed))
                .isInstanceOf(UserError.class)
                .hasMessageContaining(fix);
    }

    @Property(seed = "4", tries = 1000)
    void alwaysOpensAgainWithinEightDays(
            @ForAll DayOfWeek day, @ForAll byte from, @ForAll byte to, @ForAll short hours) {
        for (String zone : List.of("America/New_York", "America/Santiago", "Australia/Lord_Howe")) {
            var window = new Window(Set.of(day), quarter(from), quarter(to), ZoneId.of(zone));
            Instant now = in(hours(hours));

            Instant next = window.next(now);

            assertThat(next).isAfter(now).isBefore(now.plus(days(8)));
            assertThat(window.open(next)).isTrue();
        }
    }

    private static LocalTime quarter(int number) {
        return LocalTime.MIDNIGHT.plusMinutes(15L * number);
    }
}
