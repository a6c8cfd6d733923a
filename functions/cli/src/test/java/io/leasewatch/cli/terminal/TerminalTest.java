package io.leasewatch.cli.terminal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TerminalTest {
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @ParameterizedTest
    @CsvSource({"true,'',true", "true,1,false", "false,'',false"})
    void coloursOnlyATerminalAndNotWithNoColor(boolean isTerminal, String noColor, boolean coloured) {
        terminal(Map.of("NO_COLOR", noColor), isTerminal).out().line(Style.verdict("stale"));

        assertThat(out.toString()).isEqualTo(coloured ? "\033[1;31mstale\033[0m\n" : "stale\n");
    }

    @Test
    void showsProgressOnStandardErrorAndErasesIt() {
        terminal(Map.of(), true)
                .during(
                        () -> "100 tasks read",
                        () -> await().atMost(Duration.ofMinutes(1))
                                .until(err::toString, text -> text.contains("100 tasks read")));

        assertThat(out.toString()).isEmpty();
        assertThat(err.toString()).endsWith("\r\033[K");
    }

    private Terminal terminal(Map<String, String> environment, boolean isTerminal) {
        return Terminal.of(new PrintWriter(out), new PrintWriter(err), environment, isTerminal, isTerminal);
    }
}
