package io.leasewatch.adapters.vault;

import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.source.Accessor;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.LeaseId;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.source.Sources;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class VaultSourcesTest {
    private static final Question LEASE = new Question.OfLease(new LeaseId("database/creds/app/1"));
    private static final Question TOKEN = new Question.OfToken(new Accessor("a"));

    @AutoClose
    private final StubVault vault = new StubVault();

    private Answer at(String path) {
        return vault.sources().open().ask(new Question.AtPath(path));
    }

    private static Answer.Unreachable unreachable(Answer answer) {
        assertThat(answer).isInstanceOf(Answer.Unreachable.class);
        return (Answer.Unreachable) answer;
    }

    @ParameterizedTest
    @ValueSource(ints = {429, 502, 504})
    void asksForVaultsHealthAgainAfterAPassingError(int status) {
        vault.answers("sys/health", status, "{}").answers("sys/health", 200, StubVault.HEALTHY);

        assertThat(vault.sources().open().vaultIdentity()).contains("c/");
    }

    @ParameterizedTest
    @CsvSource({
        "472, disaster recovery secondary",
        "474, cut off from the active node",
        "530, removed from its cluster",
        "503, sealed"
    })
    void saysWhyANodeServesNothing(int status, String words) {
        vault.answers("sys/health", status, "{}");
        Sources.Reader reader = vault.sources().open();

        assertThat(reader.vaultIdentity()).isEmpty();
        assertThat(unreachable(reader.ask(LEASE)).why()).contains(words);
        assertThat(unreachable(reader.ask(LEASE)).setUpGap()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "my app",
                "my%20app",
                "100%",
                "a?b=c",
                "a#b",
                "a+b",
                "a;b",
                "a&b",
                "a*",
                "[a]",
                "caf\u00e9",
                "data/x"
            })
    void asksForASecretByItsExactName(String name) {
        vault.mounts("secret/data/" + name, "kv").holds("secret/metadata/" + name, "{'current_version': 7}");

        assertThat(at("secret/data/" + name))
                .isInstanceOfSatisfying(
                        Answer.Kv2.class, kv -> assertThat(kv.current()).isEqualTo(7));
    }

    @Test
    void findsANameThatALabelSpellsAsATemplateWould() {
        vault.mounts("secret/data/my%20app", "kv")
                .answers("secret/metadata/my%20app", 404, "{}")
                .holds("secret/metadata/my app", "{'current_version': 7}");

        assertThat(at("secret/data/my%20app"))
                .isInstanceOfSatisfying(
                        Answer.Kv2.class, kv -> assertThat(kv.name()).isEqualTo("secret/my app"));
    }

    @Test
    void neverDecodesAStepOutOfTheMount() {
        at("secret/%2e%2e/database/creds/app");

        assertThat(vault.asked).isNotEmpty().noneMatch(path -> path.contains(".."));
    }

    @Test
    void doesNotCallANameDeletedThatTheHttpClientWouldRespell() {
        vault.mounts("secret/data/caf\u00e9", "kv").answers("secret/metadata/caf\u00e9", 404, "{}");

        assertThat(at("secret/data/cafe\u0301")).isInstanceOf(Answer.Untold.class);
    }

    @Test
    void aMissingRightIsAGapInOurSetUp() {
        vault.mounts("secret/data/app", "kv");
        Sources.Reader reader = vault.sources().open();

        assertThat(unreachable(reader.ask(LEASE)).setUpGap()).isTrue();
        assertThat(unreachable(reader.ask(TOKEN)).setUpGap()).isTrue();
        assertThat(unreachable(at("secret/data/app")).setUpGap()).isTrue();
        assertThat(unreachable(at("unknown/app")).setUpGap()).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"429, rate limit quota exceeded", "500, internal error", "403, invalid token"})
    void anyOtherRefusalIsAFault(int status, String error) {
        String body = "{'errors': ['" + error + "']}";
        vault.answers("auth/token/lookup-accessor", status, body)
                .mounts("database/creds/app", "database")
                .answers("database/roles/app", status, body);

        assertThat(unreachable(vault.sources().open().ask(TOKEN)).setUpGap()).isFalse();
        assertThat(unreachable(at("database/creds/app")).setUpGap()).isFalse();
    }
}
