package io.leasewatch.core.receipt;

import static io.leasewatch.core.fixture.Fixtures.NOW;
import static io.leasewatch.core.fixture.Fixtures.ago;
import static io.leasewatch.core.fixture.Fixtures.hours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.leasewatch.core.UserError;
import io.leasewatch.core.source.Accessor;
import io.leasewatch.core.source.Credential;
import io.leasewatch.core.source.LeaseId;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.RandomDistribution;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReceiptParserTest {
    private static final String BODY = """
            {"v": 1, "seq": 17, "heartbeat": 3600, "cluster": "arn:aws:ecs:us-east-1:1:cluster/prod", "reporter": "leasewatch",
             "files": [{"path": "/secrets//app.env",
               "rendered": {"digest": "bbbbbbbbbbbbbbbb", "at": 1767787200, "sources": ["kv1 kv/app", ""]},
               "first": {"digest": "aaaaaaaaaaaaaaaa", "at": 1767783600},
               "loads": [{"digest": "aaaaaaaaaaaaaaaa", "at": 1767783600, "sources": ["lease db/creds/app/SECRET SECRET"],
                          "by": "app", "changed": true}]}]}""";

    @Test
    void readsTheWholeState() {
        String first = "a".repeat(16);
        var lease = Credential.Lease.of(new LeaseId("db/creds/app/SECRET"), new Accessor("SECRET"));
        var file = new Receipt.File(
                "/secrets/app.env",
                Render.of("b".repeat(16), NOW, List.of(new Credential.Kv1("kv/app")), null),
                new Load("-", Render.of(first, ago(hours(1)), null, null), false, false),
                List.of(new Load("app", Render.of(first, ago(hours(1)), List.of(lease), null), true, false)));

        assertThat(ReceiptParser.parse(BODY))
                .isEqualTo(new Receipt(17, hours(1), "prod", "leasewatch", List.of(file), null, OrderReport.NONE));
    }

    @Test
    void ignoresFieldsThatALaterHookAdds() {
        assertThat(ReceiptParser.parse(BODY.replace("\"at\"", "\"new\": {}, \"at\"")))
                .isEqualTo(ReceiptParser.parse(BODY));
    }

    @Test
    void showsDriftUntilTheLoadIsTheRenderAndNothingCameBetween() {
        String same = BODY.replace("b".repeat(16), "a".repeat(16));

        assertThat(ReceiptParser.parse(BODY.replace("true", "false")).showsDrift())
                .isTrue();
        assertThat(ReceiptParser.parse(same).showsDrift()).isTrue();
        assertThat(ReceiptParser.parse(same.replace("true", "false")).showsDrift())
                .isFalse();
    }

    @Test
    void aBadSourcesLineSpoilsOnlyItsOwnRender() {
        Receipt.File file = ReceiptParser.parse(BODY.replace("\"\"", "\"kv2 oops\""))
                .files()
                .get(0);

        assertThat(file.rendered().problem()).isEqualTo("line 2 must have the form: kv2 PATH VERSION CREATED_TIME");
        assertThat(file.rendered().origins()).isNull();
        assertThat(file.loads().get(0).render().origins()).hasSize(1);
    }

    private static Render renderedWith(String lines) {
        return ReceiptParser.parse(BODY.replace("\"\"", lines)).files().get(0).rendered();
    }

    @ParameterizedTest
    @CsvSource({"unleased aws/static-creds/app, aws/static-creds/app", "lease  aB3,", "lease  %!s(<nil>),", "lease,"})
    void aSecretWithNoLeaseLeavesTheOtherLinesStanding(String line, String path) {
        Render render = renderedWith('"' + line + '"');

        assertThat(render.problem()).isNull();
        assertThat(render.origins()).containsExactly(new Credential.Kv1("kv/app"));
        assertThat(render.unleased()).containsExactly(new Unleased(path));
    }

    @Test
    void tooManySourcesSpoilOnlyTheirOwnRender() {
        assertThat(renderedWith("\"kv1 a/b\",".repeat(198) + "\"kv1 a/b\"").origins())
                .hasSize(200);
        assertThat(renderedWith("\"kv1 a/b\",".repeat(199) + "\"kv1 a/b\"").problem())
                .contains("more than 200 lines");
    }

    @Test
    void readsCertificatesAndNotesABrokenOne() {
        Render render = renderedWith("""
                ""], "certificates": [{},
                  {"serial": "0abc", "from": "2026-01-07T11:00:00Z", "until": "2026-01-07T12:00:00Z", "ca": true}""");

        assertThat(render.certificates()).containsExactly(new FileCertificate("0a:bc", ago(hours(1)), NOW, true));
        assertThat(render.brokenCertificate()).isTrue();
    }

    @Test
    void readsThatALoadWentIntoTheEnvironment() {
        Receipt receipt = ReceiptParser.parse(BODY.replace("\"by\"", "\"env\": true, \"by\""));

        assertThat(receipt.files().get(0).loads().get(0).env()).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"state-unwritable, full or read-only", "too-large, narrow LEASEWATCH_FILES", "later, check its log"})
    void explainsTheReportersProblem(String code, String words) {
        assertThat(ReceiptParser.parse(BODY.replace("\"seq\"", "\"problem\": \"" + code + "\", \"seq\""))
                        .problem())
                .contains(words);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "v": 1           | "v": 2               | upgrade the stack
            "seq": 17        | "seq": -1            | no valid "seq"
            "seq": 17        | "seq": 1e40          | no valid "seq"
            3600,            | 0,                   | no valid "heartbeat"
            1767787200       | 99999999999999999    | no valid "at"
            bbbbbbbbbbbbbbbb | hunter2              | no valid "digest"
            true             | "yes"                | no valid "changed"
            "by": "app"      | "by": 7              | no valid "by"
            }]}]}            | }]}]} {}             | not a JSON object
            """)
    void aBadFieldIsNamed(String good, String bad, String message) {
        assertThatThrownBy(() -> ReceiptParser.parse(BODY.replace(good, bad)))
                .isInstanceOf(UserError.class)
                .hasMessageContaining(message);
    }

    @Test
    void refusesWhatIsPastItsLimits() {
        String files = "{\"v\":1,\"seq\":1,\"heartbeat\":1,\"files\":[%s{\"path\":\"/a\"}]}";

        assertThat(ReceiptParser.parse(files.formatted("{\"path\":\"/a\"},".repeat(199)))
                        .files())
                .hasSize(200);
        assertThatThrownBy(() -> ReceiptParser.parse(files.formatted("{\"path\":\"/a\"},".repeat(200))))
                .hasMessageContaining("more than 200 files");
        assertThatThrownBy(() -> ReceiptParser.parse(BODY.replace("app.env", "é".repeat(70_000))))
                .hasMessageContaining("larger than 128 KiB");
        assertThatThrownBy(() -> ReceiptParser.parse("[".repeat(100_000))).isInstanceOf(UserError.class);
    }

    @Test
    void aSenderIsARoleAndItsSession() {
        assertThat(Sender.parse("AROAEXAMPLE:0f9de17a")).contains(new Sender("AROAEXAMPLE", "0f9de17a"));
        assertThat(Sender.parse("AIDAEXAMPLE")).isEmpty();
    }

    @Provide
    Arbitrary<String> damaged() {
        var patches = Arbitraries.oneOf(
                Arbitraries.of("", "null", "[]", "{}", "-1", "1e999", "\"", "\"SECRET\"", ",", "\\u0000"),
                Arbitraries.strings().ofMaxLength(3));
        return Combinators.combine(
                        Arbitraries.integers().between(0, BODY.length()).withDistribution(RandomDistribution.uniform()),
                        Arbitraries.integers().between(0, 20),
                        patches)
                .as((at, length, patch) ->
                        new StringBuilder(BODY).replace(at, at + length, patch).toString());
    }

    @Property(seed = "6", tries = 2000)
    void aDamagedReceiptIsReadOrRefusedAndIsNeverQuoted(@ForAll("damaged") String body) {
        try {
            assertThat(ReceiptParser.parse(body).files())
                    .flatMap(Receipt.File::loads)
                    .allSatisfy(load ->
                            assertThat(String.valueOf(load.render().problem())).doesNotContain("SECRET"));
        } catch (UserError e) {
            assertThat(e).hasMessageNotContainingAny("SECRET", "app").hasNoCause();
        }
    }
}
