package io.leasewatch.core.receipt;

import static io.leasewatch.core.fixture.Fixtures.NOW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.leasewatch.core.UserError;
import io.leasewatch.core.source.Accessor;
import io.leasewatch.core.source.Credential;
import io.leasewatch.core.source.LeaseId;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Base64;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SourcesLineParserTest {
    private static final String PEM = """
            -----BEGIN CERTIFICATE-----
            MIIBXDCCAQKgAwIBAgIDCrwBMAoGCCqGSM49BAMCMAwxCjAIBgNVBAMMAWEwHhcN
            MjYxMjI1MDUxMjE5WhcNMjcwMTI0MDUxMjE5WjAMMQowCAYDVQQDDAFhMFkwEwYH
            KoZIzj0CAQYIKoZIzj0DAQcDQgAEPepxfQguY1Y/NzDtKLE3Lhos2mNr41fPZ7xF
            FoPZ5498DMhF5+4/rxoilH0DYbtbc2w8K9iq0+0CUpI/VaFLdqNTMFEwHQYDVR0O
            BBYEFKAImdCjIFSQgA+HY6hthsLvg9/gMB8GA1UdIwQYMBaAFKAImdCjIFSQgA+H
            Y6hthsLvg9/gMA8GA1UdEwEB/wQFMAMBAf8wCgYIKoZIzj0EAwIDSAAwRQIgGqM6
            C2GUUN/I0PqHdWzKsxi/h2wL4Dj6+gzbnWf6d7wCIQDGcedXX8h3GyAS/guKHLxA
            2qop5HDMqPQ6GpwGBLtSgw==
            -----END CERTIFICATE-----
            """;

    @Test
    void readsEveryKindOfLine() {
        String pem = Base64.getEncoder().encodeToString(PEM.getBytes(StandardCharsets.US_ASCII));

        assertThat(Stream.of(
                                "lease database/creds/app/Xy aB3",
                                " LEASE\t/database/creds/app/Xy ",
                                "kv2 secret/data/my app 3 2026-01-07T13:00:00.000+01:00",
                                "kv2 /secret/app?version=3  3  2026-01-07T12:00:00Z",
                                "kv1 kv/my app",
                                "static database/static-creds/app 2026-01-07T12:00:00Z\r",
                                "cert pki/issue/app 0A-BC-01 1767787200",
                                "pem pki/issue/app " + pem)
                        .map(SourcesLineParser::parse))
                .containsExactly(
                        Credential.Lease.of(new LeaseId("database/creds/app/Xy"), new Accessor("aB3")),
                        Credential.Lease.of(new LeaseId("database/creds/app/Xy"), null),
                        new Credential.Kv2("secret/data/my app", false, 3, NOW),
                        new Credential.Kv2("secret/app", true, 3, NOW),
                        new Credential.Kv1("kv/my app"),
                        new Credential.StaticRole("database/static-creds/app", NOW),
                        new Credential.Certificate("pki/issue/app", "0a:bc:01", NOW),
                        new Credential.Certificate("pki/issue/app", "0a:bc:01", Instant.parse("2027-01-24T05:12:19Z")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "lease",
                "lease  SECRET",
                "lease database/creds/app/SECRET/",
                "lease database/creds/app/SECRET?version=1",
                "lease database/creds/app/SECRET two words",
                "lease SECRETaaaaaaaaaaaaaaaaaa database/creds/app/bbbbbbbbbbbbbbbbbbbbbbbb",
                "lease db/creds/app/SECRETaaaaaaaaaaaaaaaaaa db/creds/app/bbbbbbbbbbbbbbbbbbbbbbbb",
                "kv1 kv/%2e%2e/SECRET",
                "lease database/creds/app/SECRET database/creds/app/other",
                "lease SECRET database/creds/app/Xy",
                "lease ../../SECRET",
                "kv2 secret/SECRET <no value> <no value>",
                "kv2 secret/SECRET 0 2026-01-07T12:00:00Z",
                "static database/SECRET yesterday",
                "cert pki/SECRET ../ca 1767787200",
                "pem pki/SECRET U0VDUkVU",
                "DB_PASSWORD=SECRET"
            })
    void aSlipIsRefusedWithTheRightFormAndIsNotQuoted(String line) {
        assertThatThrownBy(() -> SourcesLineParser.parse(line))
                .isInstanceOf(UserError.class)
                .hasMessageStartingWith("must ")
                .hasMessageNotContaining("SECRET");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-", "%!s(<nil>)", "<nil>", "<no value>"})
    void aMissingAccessorMeansThatTheTokenIsHidden(String accessor) {
        assertThat(SourcesLineParser.parse("lease database/creds/app/Xy " + accessor))
                .isEqualTo(new Credential.Lease(new LeaseId("database/creds/app/Xy"), null, true));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            secret/data/my%20app           | secret/data/my app | false
            secret/data/a+b%2520           | secret/data/a+b%20 | false
            secret/data/caf%C3%A9 é        | secret/data/café é | false
            secret/data/a%3Fversion=1      | secret/data/a?version=1 | false
            secret/data/100%               | secret/data/100%   | false
            secret/data/app?x=a/b&version=2 | secret/data/app   | true
            secret/data/app?version=0      | secret/data/app    | false
            secret/data/app?subversion=2#x | secret/data/app    | false
            """)
    void readsAPathAsTheAgentDoes(String written, String path, boolean pinned) {
        assertThat(SourcesLineParser.parse("kv2 " + written + " 2 2026-01-07T12:00:00Z"))
                .isEqualTo(new Credential.Kv2(path, pinned, 2, NOW));
    }

    @ParameterizedTest
    @ValueSource(strings = {"my db", "db%20", "db?", "données"})
    void takesALeaseIdLiterally(String mount) {
        String id = mount + "/creds/app/" + "a".repeat(24);

        assertThat(SourcesLineParser.parse("lease " + id + " aB3"))
                .isEqualTo(Credential.Lease.of(new LeaseId(id), new Accessor("aB3")));
        assertThat(SourcesLineParser.parse("lease " + id)).isEqualTo(Credential.Lease.of(new LeaseId(id), null));
    }

    @Provide
    Arbitrary<String> lines() {
        var words = Arbitraries.oneOf(
                Arbitraries.of(
                        "db/creds/app/SECRET",
                        "a/b",
                        "/",
                        "3",
                        "2026-01-07T12:00:00Z",
                        "0a:bc",
                        "?version=1",
                        "MIIB",
                        ""),
                Arbitraries.strings().ofMaxLength(6));
        return Combinators.combine(
                        Arbitraries.of("lease", "kv2", "kv1", "static", "cert", "pem", "x"),
                        words.list().ofMaxSize(4))
                .as((kind, rest) -> kind + " " + String.join(" ", rest));
    }

    @Property(seed = "5", tries = 2000)
    void anyLineIsAnOriginOrAMistakeAndNeverShowsALeaseId(@ForAll("lines") String line) {
        try {
            Credential origin = SourcesLineParser.parse(line);
            assertThat(origin.path()).isNotEmpty().doesNotContainPattern("(^|/)\\.\\.(/|$)");
            if (origin instanceof Credential.Lease lease && lease.id().value().endsWith("SECRET")) {
                assertThat(origin + " " + origin.questions()).doesNotContain("SECRET");
            }
        } catch (UserError e) {
            assertThat(e).hasMessageNotContaining("SECRET").hasNoCause();
        }
    }
}
