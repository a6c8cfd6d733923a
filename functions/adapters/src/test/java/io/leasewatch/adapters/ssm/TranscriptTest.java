package io.leasewatch.adapters.ssm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.reload.Outcome;
import java.util.Arrays;
import java.util.Optional;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class TranscriptTest {
    @Property(seed = "1", tries = 200)
    void findsTheStatusHoweverTheOutputIsSplit(
            @ForAll @IntRange(max = 255) int code, @ForAll @IntRange(min = 1, max = 50) int frameBytes) {
        assertThat(read("banner\r\nM:started:\r\nnaïve ✓\r\nno newlineM:" + code + ":\r\nKilled\r\n", frameBytes))
                .contains(Outcome.exited(code, "naïve ✓\nno newline"));
    }

    @Example
    void takesNoStatusFromAMarkerThatWasCutShort() {
        assertThat(read("M:started:\r\nM:12", 1)).isEmpty();
    }

    @Example
    void takesNoStatusFromAnotherMarker() {
        assertThat(read("M:started:\r\nN:0:\r\n", 5)).isEmpty();
    }

    @Example
    void keepsTheEndOfALongOutput() {
        Outcome outcome = read("M:started:\r\n" + "x".repeat(100_000) + "endM:timed-out:", 1024)
                .orElseThrow();

        assertThat(outcome.status()).isEqualTo(Outcome.Status.TIMED_OUT);
        assertThat(outcome.output()).endsWith("xend");
    }

    private static Optional<Outcome> read(String output, int frameBytes) {
        var transcript = new Transcript("M");
        byte[] bytes = output.getBytes(UTF_8);
        for (int from = 0; from < bytes.length; from += frameBytes) {
            transcript.append(Arrays.copyOfRange(bytes, from, Math.min(bytes.length, from + frameBytes)));
        }
        return transcript.outcome();
    }
}
