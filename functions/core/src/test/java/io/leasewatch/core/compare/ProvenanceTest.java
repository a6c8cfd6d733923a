package io.leasewatch.core.compare;

import static io.leasewatch.core.fixture.Fixtures.aCertificate;
import static io.leasewatch.core.fixture.Fixtures.aKvSecret;
import static io.leasewatch.core.fixture.Fixtures.aLease;
import static io.leasewatch.core.fixture.Fixtures.aService;
import static io.leasewatch.core.fixture.Fixtures.aStaticRole;
import static io.leasewatch.core.fixture.Fixtures.ago;
import static io.leasewatch.core.fixture.Fixtures.anInjectedSecret;
import static io.leasewatch.core.fixture.Fixtures.days;
import static io.leasewatch.core.fixture.Fixtures.hours;
import static io.leasewatch.core.fixture.Fixtures.minutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.fixture.SecretFixture;
import io.leasewatch.core.source.Answer;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Which value a task holds, and since when, as the search for a leak's holders reads it. */
class ProvenanceTest {
    private static JudgedCredential first(SecretFixture<?> secret) {
        return aService()
                .holding(secret)
                .judged()
                .tasks()
                .get(0)
                .secrets()
                .get(0)
                .credentials()
                .get(0);
    }

    private static Provenance.Currency currency(SecretFixture<?> secret) {
        return first(secret).provenance().currency();
    }

    @Test
    void aPinnedVersionIsKnownWhileVaultIsSealed() {
        assertThat(currency(aKvSecret().pinned().unreachable())).isEqualTo(Provenance.Currency.PINNED);
        assertThat(currency(aKvSecret().unreachable())).isEqualTo(Provenance.Currency.UNKNOWN);
        assertThat(currency(aKvSecret().withoutTheHook().unreachable())).isEqualTo(Provenance.Currency.UNKNOWN);
    }

    @Test
    void aKvVersionIsCurrentUntilAnotherIsWritten() {
        assertThat(currency(aKvSecret())).isEqualTo(Provenance.Currency.CURRENT);
        assertThat(currency(aKvSecret().withoutTheHook())).isEqualTo(Provenance.Currency.CURRENT);
        assertThat(currency(aKvSecret().written(minutes(5)))).isEqualTo(Provenance.Currency.SUPERSEDED);
        assertThat(first(aKvSecret()).check().state()).isEqualTo("version 1");
    }

    @Test
    void aVersionThatWasRemovedIsNotDatedByTheOneThatTookItsNumber() {
        assertThat(currency(aKvSecret().removedAndMadeAgain(minutes(5)))).isEqualTo(Provenance.Currency.SUPERSEDED);
    }

    @Test
    void aSupersededVersionIsCertainOnlyIfTheTaskReportedIt() {
        assertThat(first(aKvSecret().written(minutes(5))).version()).isOne();
        assertThat(first(aKvSecret().withoutTheHook()).version()).isOne();
        assertThat(first(aKvSecret().withoutTheHook().written(minutes(5))).version())
                .isNull();
    }

    @Test
    void aReloadThatNobodyConfirmedLeavesTheCredentialAsOldAsTheTask() {
        assertThat(first(aKvSecret()
                                .written(minutes(10))
                                .unwrapped()
                                .renderedAgain(minutes(9))
                                .signalled(minutes(5)))
                        .takenAt())
                .isEqualTo(ago(hours(1)));
    }

    @Test
    void aPasswordThatWasNotRotatedSinceIsCurrent() {
        assertThat(currency(aStaticRole())).isEqualTo(Provenance.Currency.CURRENT);
        assertThat(currency(aStaticRole().withoutTheHook())).isEqualTo(Provenance.Currency.CURRENT);
    }

    @Test
    void eachKindThatOnlyALabelNamesHasItsOwnBlindSpots() {
        assertThat(first(aCertificate().withoutTheHook().ofRole(days(30)))
                        .check()
                        .unchecked())
                .contains(BlindSpot.ISSUER);
        assertThat(first(aLease().withoutTheHook().ofRole(days(1), days(30)))
                        .check()
                        .unchecked())
                .containsExactly(BlindSpot.USER_REMOVED);
    }

    @Test
    void aLeasesCeilingIsABlindSpotUnlessItsRoleCanBeRead() {
        assertThat(first(aLease()).check().unchecked()).contains(BlindSpot.MAX_TTL);
        assertThat(first(aLease().ofRole(days(1), days(30))).check().unchecked())
                .doesNotContain(BlindSpot.MAX_TTL);
    }

    @Test
    void aRoleThatCanIssueNothingHoldsTheRestart() {
        var role = new Answer.Role(false, null, null, false, false, "its connection is deleted", null);

        assertThat(first(aLease().pathAnswered(role)).check().findings())
                .extracting(Finding::reason)
                .containsExactly(Reason.SOURCE_DELETED);
    }

    @Test
    void anInjectedSecretIsNamedByTheWholeArnThatAwsGave() {
        String partial = "arn:aws:secretsmanager:us-east-1:123456789012:secret:key";
        JudgedCredential injected = first(anInjectedSecret()
                .from(partial)
                .answered(new Answer.Current(partial + "-AbCdEf", "1", "", null, null, false, false)));

        assertThat(injected.source()).isEqualTo(partial + "-AbCdEf");
        assertThat(InjectedName.of(partial).orElseThrow().secret()).isTrue();
        assertThat(InjectedName.of("/aws/reference/secretsmanager/key")
                        .orElseThrow()
                        .secret())
                .isTrue();
        assertThat(InjectedName.of("/prod/key").orElseThrow().secret()).isFalse();
    }

    @Test
    void aPathIsPrintedAsItIsTypedAndCoversOnlyWhatIsUnderIt() {
        assertThat(SecretPath.parse("secret/app?version=3")).hasToString("secret/app?version=3");
        assertThat(SecretPath.parse("a".repeat(1000))).hasToString("a".repeat(1000));
        assertThat(SecretPath.parse("database").covers(CredentialCheck.Kind.LEASE, "database/creds/app"))
                .isTrue();
        assertThat(SecretPath.parse("database").covers(CredentialCheck.Kind.LEASE, "rabbitmq/creds/app"))
                .isFalse();
    }

    @Test
    void aMountEndsWhereTheTasksOwnSpellingShowsOrElseAtAnySlash() {
        var kv = new Answer.Kv2("team/kv/app", 1, List.of(), null);

        assertThat(Spellings.of(CredentialCheck.Kind.KV2, "team/kv/data/app", kv))
                .contains("team/kv/data/app")
                .doesNotContain("team/data/kv/app");
        assertThat(Spellings.of(CredentialCheck.Kind.KV2, "team/kv/app", kv))
                .contains("team/kv/data/app", "team/data/kv/app")
                .allMatch(path -> path.startsWith("team/"));
    }
}
