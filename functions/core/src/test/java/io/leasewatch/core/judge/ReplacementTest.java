package io.leasewatch.core.judge;

import static io.leasewatch.core.finding.Reason.BAD_CONFIG;
import static io.leasewatch.core.finding.Reason.RENDER_DRIFT;
import static io.leasewatch.core.finding.Reason.SOURCE_DELETED;
import static io.leasewatch.core.finding.Reason.SOURCE_UNREACHABLE;
import static io.leasewatch.core.fixture.Fixtures.NOW;
import static io.leasewatch.core.fixture.Fixtures.aCertificate;
import static io.leasewatch.core.fixture.Fixtures.aKv1Secret;
import static io.leasewatch.core.fixture.Fixtures.aKvSecret;
import static io.leasewatch.core.fixture.Fixtures.aLease;
import static io.leasewatch.core.fixture.Fixtures.aService;
import static io.leasewatch.core.fixture.Fixtures.aStaticRole;
import static io.leasewatch.core.fixture.Fixtures.aTask;
import static io.leasewatch.core.fixture.Fixtures.ago;
import static io.leasewatch.core.fixture.Fixtures.anInjectedSecret;
import static io.leasewatch.core.fixture.Fixtures.days;
import static io.leasewatch.core.fixture.Fixtures.hours;
import static io.leasewatch.core.fixture.Fixtures.in;
import static io.leasewatch.core.fixture.Fixtures.minutes;
import static io.leasewatch.core.judge.Judging.findingOf;
import static io.leasewatch.core.judge.Judging.reasonsOf;
import static io.leasewatch.core.judge.Judging.secretOf;
import static io.leasewatch.core.judge.Judging.taskOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.fixture.SecretFixture;
import io.leasewatch.core.fixture.ServiceFixture;
import io.leasewatch.core.receipt.Load;
import io.leasewatch.core.receipt.Receipt;
import io.leasewatch.core.receipt.Render;
import io.leasewatch.core.source.Answer;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** Which problems show that a new task could not start, and so hold the restart of the old one. */
class ReplacementTest {
    private static List<String> holds(SecretFixture<?> secret) {
        return secretOf(secret).findings().stream()
                .filter(Finding::holdsRestart)
                .map(Finding::detail)
                .toList();
    }

    private static Answer signedBy(Duration left, boolean refusesLongerLeaf) {
        return new Answer.Role(
                true, null, null, true, false, null, new Answer.Role.Issuer(in(left), refusesLongerLeaf));
    }

    private static ServiceFixture rendering(SecretFixture<?> secret, UnaryOperator<Receipt.File> edit) {
        return aService().holding(secret).of(aTask().reporting(edit));
    }

    @Test
    void aRightThatWeLackIsUnknownAndHoldsNothing() {
        var denied = new Answer.Unreachable("denied", true, false);

        for (SecretFixture<?> secret : List.of(
                anInjectedSecret(), aKv1Secret(), aKvSecret(), aKvSecret().withoutTheHook())) {
            assertThat(reasonsOf(secret.answered(denied))).containsExactly(SOURCE_UNREACHABLE);
            assertThat(holds(secret)).isEmpty();
            assertThat(holds(secret.unreachable())).hasSize(1);
        }
    }

    @Test
    void aSourcesLineOfTheWrongKindHoldsNothing() {
        var secret = aKvSecret().answered(new Answer.Role(false, null, null, false, false, null, null));

        assertThat(reasonsOf(secret)).containsExactly(BAD_CONFIG);
        assertThat(holds(secret)).isEmpty();
    }

    @Test
    void aSourcesFileThatCannotBeReadHoldsNothing() {
        Finding finding = findingOf(rendering(aLease(), file -> {
            var render = Render.of("a".repeat(64), NOW, null, "line 1 is wrong");
            return new Receipt.File(file.path(), render, new Load("-", render, false, false), List.of());
        }));

        assertThat(finding.reason()).isEqualTo(BAD_CONFIG);
        assertThat(finding.holdsRestart()).isFalse();
    }

    @Test
    void aDeletedSecretHoldsOnlyWhileTheTemplateStillReadsIt() {
        var removed = aKvSecret().answered(Answer.Absent.ofPath());
        var service = rendering(
                removed,
                file -> new Receipt.File(
                        file.path(), Render.of("b".repeat(64), NOW, List.of(), null), file.first(), file.loads()));

        assertThat(holds(removed)).hasSize(1);
        assertThat(taskOf(service).findings())
                .extracting(Finding::reason, Finding::holdsRestart)
                .containsExactly(tuple(RENDER_DRIFT, false), tuple(SOURCE_DELETED, false));
    }

    @Test
    void aDisabledEngineHolds() {
        var disabled = new Answer.Absent(true);

        for (SecretFixture<?> secret : List.of(aLease().revoked(), aCertificate(), aKvSecret(), aStaticRole())) {
            assertThat(holds(secret.pathAnswered(disabled)))
                    .singleElement()
                    .asString()
                    .contains("no secrets engine");
        }
    }

    @Test
    void aRoleThatCannotIssueHolds() {
        var role = new Answer.Role(false, null, null, true, false, "its connection is deleted", null);

        assertThat(holds(aLease().pathAnswered(role)))
                .singleElement()
                .asString()
                .contains("its connection is deleted");
        assertThat(holds(aLease().withoutTheHook().pathAnswered(role))).hasSize(1);
    }

    @Test
    void aCaThatWouldEndBeforeANewCertificateHolds() {
        var certificate = aCertificate().expiringIn(hours(1));

        assertThat(holds(certificate.pathAnswered(signedBy(hours(2), true)))).isEmpty();
        assertThat(holds(certificate.pathAnswered(signedBy(minutes(119), true))))
                .singleElement()
                .asString()
                .contains("CA", "13:59");
        assertThat(holds(certificate.pathAnswered(signedBy(minutes(119), false))))
                .isEmpty();
    }

    @Test
    void soDoesANewCaThatEndsBeforeTheLoadedCertificate() {
        assertThat(holds(aCertificate().pathAnswered(signedBy(hours(1), true)))).hasSize(1);
        assertThat(holds(aCertificate().pathAnswered(signedBy(hours(1), false))))
                .isEmpty();
    }

    @Test
    void aCaThatCutsCertificatesShortHoldsOnceANewOneWouldLastNoLonger() {
        assertThat(holds(aCertificate().expiringIn(hours(1)).pathAnswered(signedBy(hours(1), true))))
                .isEmpty();
        assertThat(holds(aCertificate().expiringIn(minutes(5)).pathAnswered(signedBy(minutes(5), false))))
                .hasSize(1);
        assertThat(holds(aCertificate().expiringIn(minutes(5)).pathAnswered(signedBy(hours(1), false))))
                .isEmpty();
    }

    @Test
    void aCaThatHasEndedHoldsWithoutTheHookToo() {
        assertThat(holds(aCertificate().withoutTheHook().pathAnswered(signedBy(Duration.ZERO, false))))
                .hasSize(1);
        assertThat(holds(aCertificate().withoutTheHook().pathAnswered(signedBy(hours(1), true))))
                .isEmpty();
    }

    @Test
    void aVersionThatVaultHasLostHolds() {
        assertThat(holds(aKvSecret().rolledBackTo(days(2))))
                .singleElement()
                .asString()
                .contains("version 2", "snapshot");
    }

    @Test
    void aVersionThatWasWrittenAfterVaultAnsweredIsNotLost() {
        var older = new Answer.Kv2.Version(1, ago(days(2)), ago(days(2)), null, false);
        var answer = new Answer.Kv2("secret/app", 1, List.of(older), ago(days(1)));

        assertThat(reasonsOf(aKvSecret().rolledBackTo(days(2)).answered(answer)))
                .isEmpty();
    }
}
