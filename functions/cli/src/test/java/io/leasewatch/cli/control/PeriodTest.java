package io.leasewatch.cli.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.leasewatch.core.UserError;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PeriodTest {
    private static final Instant NOW = Instant.parse("2026-04-10T12:00:00Z");

    @ParameterizedTest
    @CsvSource({
        "2026-03-31, 2026-04-01T00:00:00Z",
        "2026-03-31T09:00+02:00, 2026-03-31T07:00:00Z",
        "2d, 2026-04-08T12:00:00Z",
        "2026-12-31, 2026-04-10T12:00:00Z",
        ", 2026-04-10T12:00:00Z"
    })
    void untilIncludesAWholeDateAndEndsNoLaterThanNow(String typed, Instant until) {
        assertThat(Period.parse("2026-01-01", typed, NOW))
                .isEqualTo(new Period(Instant.parse("2026-01-01T00:00:00Z"), until));
    }

    @ParameterizedTest
    @CsvSource({"2026-03-31, give an earlier --since", "March, '--until \"March\" is not a time'"})
    void anUntilThatCannotBeMeantIsRefusedWithTheFix(String typed, String words) {
        assertThatThrownBy(() -> Period.parse("24h", typed, NOW))
                .isInstanceOf(UserError.class)
                .hasMessageContaining(words);
    }
}
