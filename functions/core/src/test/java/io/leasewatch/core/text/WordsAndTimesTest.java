package io.leasewatch.core.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WordsAndTimesTest {
    @ParameterizedTest
    @CsvSource({"PT0S, 0s", "PT59S, 59s", "PT1H, 1h", "PT1H30M5S, 1h30m", "PT49H, 2d1h", "PT-90S, 1m30s"})
    void aDurationShowsItsTwoLargestUnits(Duration duration, String shown) {
        assertThat(Times.format(duration)).isEqualTo(shown);
    }

    @Test
    void quotedTextIsOneShortLine() {
        assertThat(Words.quote("a\nb\033[2J\u2028")).isEqualTo("\"a?b?[2J?\"");
        assertThat(Words.quote("x".repeat(81))).isEqualTo('"' + "x".repeat(80) + "...\"");
    }

    @Test
    void aSwapOfNeighboursIsOneEdit() {
        assertThat(Words.distance("singal", "signal")).isEqualTo(1);
        assertThat(Words.distance("kitten", "sitting")).isEqualTo(3);
    }
}
