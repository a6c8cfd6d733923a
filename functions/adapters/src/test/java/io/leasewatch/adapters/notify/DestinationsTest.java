package io.leasewatch.adapters.notify;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Only the secret's text is read here. Nothing is sent. */
class DestinationsTest {
    private static Destinations parse(String entries) {
        return Destinations.parse(("{'destinations': [" + entries + "]}").replace('\'', '"'));
    }

    @ParameterizedTest
    @CsvSource({"payments, 1 2 4", "Payments, 1 2 4", "cards, 2 4", "search, 3 4", ", 3 4", "*, 3 4"})
    void anOwnerGetsItsOwnDestinationsOrElseThoseThatNameNobody(String owner, String numbers) {
        Destinations all = parse("""
                {'type': 'pagerduty', 'routingKey': 'k', 'owners': ['payments']},
                {'type': 'slack', 'url': 'https://a.invalid/1', 'owners': ['payments', 'cards']},
                {'type': 'teams', 'url': 'https://a.invalid/2'},
                {'type': 'webhook', 'url': 'https://a.invalid/3', 'owners': ['*']}""");

        assertThat(all.problems()).isEmpty();
        assertThat(all.of(owner).stream().map(each -> "" + each.number()).collect(Collectors.joining(" ")))
                .isEqualTo(numbers);
        assertThat(all.usable().get(0).url()).hasToString("https://events.pagerduty.com/v2/enqueue");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'hunter2'                                                                        | needs a type
            {'type': 'hunter2'}                                                              | needs a type
            {'type': 'slack', 'owners': ['payments']}                                        | needs a url
            {'type': 'slack', 'url': 'http://a.invalid/hunter2'}                             | https://
            {'type': 'slack', 'url': 'https://a.invalid/hunter2 x'}                          | needs a url
            {'type': 'slack', 'url': 'https://me:hunter2@a.invalid/'}                        | user name
            {'type': 'slack', 'url': 'https://a.invalid/', 'hunter2': 1}                     | unknown field
            {'type': 'slack', 'url': 'https://a.invalid/', 'owners': 'hunter2'}              | as a list
            {'type': 'pagerduty'}                                                            | routingKey
            {'type': 'webhook', 'url': 'https://a.invalid/', 'authorization': 'hunter2\\nx'} | one line
            """)
    void aWrongEntryIsReportedWithoutItsTextAndTheOthersAreUsed(String entry, String fix) {
        Destinations all = parse(entry + ", {'type': 'teams', 'url': 'https://a.invalid/hunter2'}");

        assertThat(all.problems())
                .singleElement()
                .asString()
                .startsWith("destination 1 ")
                .contains(fix);
        assertThat(all.of("payments")).singleElement().hasToString("destination 2 (teams)");
        assertThat(all.toString()).doesNotContain("hunter2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"https://a.invalid/hunter2", "{\"hunter2\": []}", "[]", "{\"destinations\": [hunter2"})
    void aSecretOfAnotherShapeIsReportedWithTheRightOne(String secret) {
        assertThat(Destinations.parse(secret).problems())
                .singleElement()
                .asString()
                .contains("{\"destinations\": [")
                .doesNotContain("hunter2");
    }

    @Test
    void aFileThatAWindowsEditorBeganWithAByteOrderMarkIsRead() {
        Destinations all = Destinations.parse(
                "\uFEFF{\"destinations\": [{\"type\": \"slack\", \"url\": \"https://a.invalid/1\"}]}");

        assertThat(all.problems()).isEmpty();
        assertThat(all.usable()).hasSize(1);
    }
}
