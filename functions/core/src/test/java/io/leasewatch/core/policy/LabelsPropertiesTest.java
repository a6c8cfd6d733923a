package io.leasewatch.core.policy;

import static io.leasewatch.core.fixture.Fixtures.seconds;
import static io.leasewatch.core.policy.Definitions.REPORTER;
import static io.leasewatch.core.policy.Definitions.app;
import static io.leasewatch.core.policy.Definitions.policy;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.fleet.ContainerDefinition;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class LabelsPropertiesTest {
    private static final List<String> PIECES = List.of(
            "0",
            "1",
            "24",
            "99999999999",
            ":",
            "00",
            "30",
            "-",
            " ",
            ",",
            "/",
            "..",
            "?version=",
            "s",
            "h",
            "PT",
            "%",
            "Mon",
            "Fri",
            "UTC",
            "Europe/Berlin",
            "[",
            "]",
            "\"",
            "sig",
            "hup",
            "signal",
            "script",
            "true",
            "a/b",
            "\n",
            "\033",
            "\0",
            "\ud83d");

    @Provide
    Arbitrary<Map<String, String>> labels() {
        var nearlyValid = Combinators.combine(
                        Arbitraries.of(Key.class), Arbitraries.of("", "db", "API_KEY", "a.b", "\033"))
                .as(Key::label);
        var anything = Arbitraries.strings().ofMaxLength(20);
        var names = Arbitraries.oneOf(nearlyValid, nearlyValid, anything.map(text -> "leasewatch." + text), anything);
        var pieces = Arbitraries.of(PIECES).list().ofMaxSize(9).map(list -> String.join("", list));
        return Arbitraries.maps(names, Arbitraries.oneOf(pieces, pieces, anything))
                .ofMaxSize(5);
    }

    @Property(seed = "1", tries = 1000)
    void anyLabelsGiveAPolicyWhoseProblemsAreShortPrintableLines(
            @ForAll("labels") Map<String, String> labels, @ForAll("labels") Map<String, String> tags) {
        var app = ContainerDefinition.of("app", "app:1", true, labels, Set.of(), Map.of("API_KEY", "/key"), null);

        assertThat(policy(tags, app, REPORTER).problems())
                .allSatisfy(problem -> assertThat(problem).hasSizeLessThan(600).doesNotContainPattern("\\p{C}"));
    }

    @Property(seed = "2", tries = 500)
    void aNameWithOneLetterLostIsNeverIgnored(@ForAll Key key, @ForAll int where) {
        String name = key.label(key.needsSecret() ? "x" : "");
        String slip = new StringBuilder(name)
                .deleteCharAt(Math.floorMod(where, name.length()))
                .toString();

        assertThat(policy(slip + "=x").problems()).anyMatch(problem -> problem.contains(slip));
    }

    @Property(seed = "3", tries = 300)
    void aDurationReadsTheSameInEveryForm(@ForAll @IntRange(max = 999_999) int count) {
        Duration duration = seconds(count);
        String parts = "%dh %dm%dS".formatted(duration.toHours(), duration.toMinutesPart(), duration.toSecondsPart());

        assertThat(Stream.of(count + "s", duration.toString(), parts).map(Times::parse))
                .containsOnly(duration);
    }
}
