package io.leasewatch.adapters.vault;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.source.Accessor;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.LeaseId;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.source.Sources;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is learned from the roles of secrets engines and auth methods, with and without the optional rights. */
class RolesTest {
    private static final String NO_ROUTE = "{'errors': ['no handler for route. route entry not found.']}";
    private static final Question TOKEN = new Question.OfToken(new Accessor("a"));

    @AutoClose
    private final StubVault vault = new StubVault();

    private Answer at(String path) {
        return vault.sources().open().ask(new Question.AtPath(path));
    }

    private Answer.Role role(String path) {
        return (Answer.Role) at(path);
    }

    private void tokenFrom(String mount, String meta) {
        vault.holds(
                        "auth/token/lookup-accessor",
                        "{'path': 'auth/%s/login', 'meta': %s, 'issue_time': '%s', 'expire_time': '%s', 'ttl': 60}"
                                .formatted(
                                        mount,
                                        meta,
                                        Instant.now(),
                                        Instant.now().plusSeconds(60)))
                .holds("sys/internal/ui/mounts/auth/" + mount, "{'config': {'max_lease_ttl': 86400}}");
    }

    private Answer.Term token() {
        return (Answer.Term) vault.sources().open().ask(TOKEN);
    }

    @ParameterizedTest
    @CsvSource({"ldap, app", "openldap, app", "ldap, team/app"})
    void readsAnLdapStaticRolesRotationAndNeverItsPassword(String type, String name) {
        vault.mounts("ldap/static-cred/" + name, type)
                .holds("ldap/static-role/" + name, "{'last_vault_rotation': '2026-01-01T00:00:00Z'}");
        Instant rotated = Instant.parse("2026-01-01T00:00:00Z");

        assertThat(at("ldap/static-cred/" + name))
                .isEqualTo(new Answer.Rotation("ldap/static-cred/" + name, rotated, rotated));
        assertThat(vault.asked).doesNotContain("ldap/static-cred/" + name);
    }

    @ParameterizedTest
    @CsvSource({
        "database/creds/app, database/roles/app",
        "team/db/static-creds/app, team/db/static-roles/app",
        "ldap/static-cred/app, ldap/static-role/app",
        "pki/issuer/next/issue/app, pki/roles/app",
        "secret/data/team/app, secret/metadata/team/app",
        "secret/app, secret/metadata/app"
    })
    void tellsADisabledEngineFromOneThatThePolicyHasNoRuleFor(String path, String endpoint) {
        assertThat(at(path)).isInstanceOf(Answer.Unreachable.class);

        vault.answers(endpoint, 404, NO_ROUTE);

        assertThat(at(path)).isEqualTo(new Answer.Absent(true));
        assertThat(vault.asked).doesNotContain(path);
    }

    @Test
    void seesAtOnceThatAnEngineWhichItKnewIsDisabled() {
        vault.mounts("aws/creds/app", "aws")
                .answers("sys/internal/ui/mounts/aws/creds/app", 403, "{}")
                .answers("aws/roles/app", 404, NO_ROUTE)
                .mounts("database/creds/app", "database")
                .holds("database/roles/app", "{}")
                .answers("database/roles/app", 404, NO_ROUTE);
        Sources sources = vault.sources();

        for (var question :
                new Question[] {new Question.AtPath("aws/creds/app"), new Question.AtPath("database/creds/app")}) {
            assertThat(sources.open().ask(question)).isInstanceOf(Answer.Role.class);
            assertThat(sources.open().ask(question)).isEqualTo(new Answer.Absent(true));
        }
    }

    @Test
    void aRolesMaxTtlIsExactOnlyIfTheRoleWasRead() {
        vault.mounts("database/creds/app", "database");
        assertThat(role("database/creds/app").maxTtlExact()).isFalse();

        vault.holds("database/roles/app", "{'max_ttl': 0}");
        assertThat(role("database/creds/app").maxTtlExact()).isTrue();
        assertThat(role("database/creds/app").maxTtl()).isEqualTo(ofDays(1));
    }

    @ParameterizedTest
    @CsvSource({"200, main, false", "200, other, true", "404, main, true", "403, other, false"})
    void aDeletedConnectionIsAnObstacleIfWeMayListThem(int status, String listed, boolean obstacle) {
        vault.mounts("database/creds/app", "database")
                .holds("database/roles/app", "{'db_name': 'main'}")
                .answers("database/config", status, status == 200 ? "{'data': {'keys': ['" + listed + "']}}" : "{}");

        assertThat(role("database/creds/app").obstacle() != null).isEqualTo(obstacle);
    }

    @Test
    void aPkiRoleWithNoIssuerIsAnObstacle() {
        vault.mounts("pki/issue/app", "pki")
                .holds("pki/roles/app", "{'issuer_ref': 'old', 'generate_lease': true}")
                .answers("pki/issuer/old/json", 500, "{'errors': ['unable to find PKI issuer for reference: old']}");

        assertThat(role("pki/issue/app").obstacle()).contains("issuer old");
        assertThat(role("pki/issue/app").certificateLeases()).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"3600, 0, PT1H", "0, 0, PT24H", "999999, 0, PT24H", "3600, 60,"})
    void aTokensLimitIsItsAuthRolesOrItsMountsUnlessItIsPeriodic(int maxTtl, int period, Duration limit) {
        tokenFrom("approle", "{'role_name': 'app'}");
        vault.holds("auth/approle/role/app", "{'token_max_ttl': %d, 'token_period': %d}".formatted(maxTtl, period));

        assertThat(token().maxTtl()).isEqualTo(limit);
        assertThat(token().maxTtlExact()).isTrue();
    }

    @Test
    void theRightToReadAuthRolesIsOptionalButAFaultThereIsNot() {
        tokenFrom("approle", "{'role_name': 'app'}");
        assertThat(token().maxTtlExact()).isFalse();

        vault.answers("auth/approle/role/app", 500, "{}");
        assertThat(vault.sources().open().ask(TOKEN)).isInstanceOf(Answer.Unreachable.class);
    }

    @Test
    void findsAnAwsRoleByItsIdAndRemembersItsName() {
        tokenFrom("aws", "{'role_id': 'id-2'}");
        vault.holds("auth/aws/roles", "{'keys': ['one', 'two']}")
                .holds("auth/aws/role/one", "{'role_id': 'id-1', 'token_max_ttl': 60}")
                .holds("auth/aws/role/two", "{'role_id': 'id-2', 'token_max_ttl': 3600}");
        Sources sources = vault.sources();

        assertThat(((Answer.Term) sources.open().ask(TOKEN)).maxTtl()).isEqualTo(ofHours(1));
        vault.asked.clear();
        assertThat(((Answer.Term) sources.open().ask(TOKEN)).maxTtl()).isEqualTo(ofHours(1));
        assertThat(vault.asked).doesNotContain("auth/aws/roles", "auth/aws/role/one");
    }

    private Answer authRole(String role, String mount) {
        vault.holds("auth/aws/role/app", role).holds("sys/internal/ui/mounts/auth/aws", "{'config': " + mount + "}");
        return vault.sources().open().ask(new Question.OfAuthRole("auth/aws/role/app", null));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "{'token_ttl': 60, 'token_max_ttl': 600} | 60 | 600 | false",
                "{'token_ttl': 0, 'token_max_ttl': 0} | 100 | 1000 | false",
                "{'token_ttl': 5000, 'token_max_ttl': 9000} | 1000 | 1000 | false",
                "{'token_period': 60} | 60 | | false",
                "{'token_period': 60, 'token_explicit_max_ttl': 300} | 60 | 300 | false",
                "{'token_ttl': 60, 'token_type': 'batch'} | 60 | 1000 | true"
            })
    void anAuthRolesLimitsHoldWithinItsMounts(String role, long ttl, Long max, boolean batch) {
        assertThat(authRole(role, "{'default_lease_ttl': 100, 'max_lease_ttl': 1000}"))
                .isEqualTo(new Answer.AuthRole(
                        Duration.ofSeconds(ttl), max == null ? null : Duration.ofSeconds(max), batch));
    }

    @Test
    void anAuthRoleThatMayNotBeReadNamesTheRuleToAdd() {
        assertThat(vault.sources().open().ask(new Question.OfAuthRole("auth/aws/role/app", null)))
                .isInstanceOfSatisfying(Answer.Unreachable.class, gap -> {
                    assertThat(gap.setUpGap()).isTrue();
                    assertThat(gap.why()).contains("read on auth/aws/role/app");
                });
    }

    @ParameterizedTest
    @CsvSource({"secondary, NotInThisCluster", "primary, NotInThisCluster", "disabled, Absent"})
    void aLeaseThatAReplicatedClusterDoesNotKnowMayBeAnothers(String mode, String answer) {
        vault.answers(
                        "sys/health",
                        200,
                        StubVault.HEALTHY.replace("}", ", 'replication_performance_mode': '" + mode + "'}"))
                .answers("sys/leases/lookup", 400, "{'errors': ['invalid lease']}");
        Sources.Reader reader = vault.sources().open();
        assertThat(reader.vaultIdentity()).isPresent();

        assertThat(reader.ask(new Question.OfLease(new LeaseId("database/creds/app/x")))
                        .getClass()
                        .getSimpleName())
                .isEqualTo(answer);
    }

    @Test
    void anAuthRoleIsNotReadAgainInTheNextSweepUnlessThatFailed() {
        Sources sources = vault.sources();
        var question = new Question.OfAuthRole("auth/aws/role/app", null);
        assertThat(sources.open().ask(question)).isInstanceOf(Answer.Unreachable.class);

        vault.holds("auth/aws/role/app", "{'token_period': 60}");
        assertThat(sources.open().ask(question))
                .isInstanceOf(Answer.AuthRole.class)
                .isEqualTo(sources.open().ask(question));
        assertThat(vault.asked).filteredOn("auth/aws/role/app"::equals).hasSize(2);
    }
}
