package io.leasewatch.core.judge;

import static io.leasewatch.core.finding.Reason.LEASE_EXPIRING;
import static io.leasewatch.core.finding.Reason.LEASE_GONE;
import static io.leasewatch.core.finding.Reason.NO_EVIDENCE;
import static io.leasewatch.core.finding.Reason.SOURCE_DELETED;
import static io.leasewatch.core.finding.Reason.SOURCE_UNREACHABLE;
import static io.leasewatch.core.fixture.Fixtures.NOW;
import static io.leasewatch.core.fixture.Fixtures.aCertificate;
import static io.leasewatch.core.fixture.Fixtures.aLease;
import static io.leasewatch.core.fixture.Fixtures.aService;
import static io.leasewatch.core.fixture.Fixtures.aToken;
import static io.leasewatch.core.fixture.Fixtures.ago;
import static io.leasewatch.core.fixture.Fixtures.days;
import static io.leasewatch.core.fixture.Fixtures.hours;
import static io.leasewatch.core.fixture.Fixtures.in;
import static io.leasewatch.core.fixture.Fixtures.minutes;
import static io.leasewatch.core.fixture.Fixtures.seconds;
import static io.leasewatch.core.judge.Judging.findingOf;
import static io.leasewatch.core.judge.Judging.readingOf;
import static io.leasewatch.core.judge.Judging.reasonsOf;
import static io.leasewatch.core.judge.Judging.secretOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.compare.CredentialCheck;
import io.leasewatch.core.compare.JudgingInputs;
import io.leasewatch.core.compare.LeaseHabits;
import io.leasewatch.core.compare.SiblingRenders;
import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.fixture.LeaseFixture;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Answers;
import io.leasewatch.core.source.LeaseId;
import io.leasewatch.core.source.Question;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

/** Leases in set-ups that differ from the examples: other clients, other Vaults, and lookups that fail. */
class LeaseSetUpsTest {
    private static final String PATH = "database/creds/app";
    private static final Answer RATE_LIMITED = Answer.Unreachable.byFault("Vault is rate-limiting us");
    private static final Answer DENIED = new Answer.Unreachable("Vault denies it", true, false);

    @Nested
    class WhenTheTokensEndCannotBeSeen {
        @Test
        void itWarns() {
            CredentialCheck check = readingOf(aLease().underAHiddenToken());

            assertThat(check.findings()).isEmpty();
            assertThat(check.warning()).contains("can end it unseen", "run leasewatch adopt again");
            assertThat(readingOf(aLease()).warning()).as("under a batch token").isNull();
        }

        @Test
        void aReissuedLeaseIsNotDeferred() {
            assertThat(secretOf(aLease().underAHiddenToken().renderedAgain(minutes(1)))
                            .deferrable())
                    .isFalse();
            assertThat(secretOf(aLease().under(DENIED).renderedAgain(minutes(1)))
                            .deferrable())
                    .isFalse();
            assertThat(secretOf(aLease().renderedAgain(minutes(1))).deferrable())
                    .isTrue();
        }

        @Test
        void norIsACertificateWhoseLeaseIsNotNamed() {
            var certificate = aCertificate().pathAnswered(new Answer.Role(true, null, null, true, true, null, null));

            assertThat(readingOf(certificate).warning()).contains("generate_lease");
            assertThat(secretOf(certificate.renderedAgain(minutes(1))).deferrable())
                    .isFalse();
        }
    }

    @Nested
    class WhenALookupFails {
        @Test
        void onlyAMissingOptionalRightLeavesItFresh() {
            assertThat(reasonsOf(aLease().under(DENIED))).isEmpty();
            assertThat(reasonsOf(aLease().pathAnswered(DENIED))).isEmpty();
            assertThat(reasonsOf(aCertificate().pathAnswered(DENIED))).isEmpty();
        }

        @Test
        void aFaultOnTheTokenMakesItUnknown() {
            assertThat(reasonsOf(aLease().under(RATE_LIMITED))).containsExactly(SOURCE_UNREACHABLE);
        }

        @Test
        void soDoesAFaultOnTheRole() {
            assertThat(reasonsOf(aLease().pathAnswered(RATE_LIMITED))).containsExactly(SOURCE_UNREACHABLE);
            assertThat(reasonsOf(aCertificate().pathAnswered(RATE_LIMITED))).containsExactly(SOURCE_UNREACHABLE);
        }
    }

    @Nested
    class WhenTheClientRenewsLate {
        private LeaseFixture withMargin(String margin, Duration left) {
            return aLease().granted(minutes(1)).expiringIn(left).option("renew-margin", margin);
        }

        @Test
        void itIsOverdueHalfwayThroughTheMargin() {
            assertThat(reasonsOf(withMargin("6s", seconds(3)))).isEmpty();
            assertThat(readingOf(withMargin("6s", seconds(30))).expiry().lookAgainAt())
                    .isEqualTo(in(seconds(27)));
            assertThat(findingOf(withMargin("6s", seconds(2))).detail()).endsWith("overdue for renewal");
        }

        @Test
        void aLongMarginLosesOnlyTenSeconds() {
            var lease = aLease().option("renew-margin", "5m");

            assertThat(reasonsOf(lease.expiringIn(seconds(290)))).isEmpty();
            assertThat(reasonsOf(lease.expiringIn(seconds(289)))).containsExactly(LEASE_EXPIRING);
        }

        @Test
        void aMarginNeverMakesItOverdueSooner() {
            assertThat(reasonsOf(withMargin("10m", seconds(13)))).isEmpty();
        }

        @Test
        void itsTokenHasTheSameMargin() {
            var lease = aLease().under(aToken().granted(minutes(1)).expiringIn(seconds(4)));

            assertThat(reasonsOf(lease)).containsExactly(LEASE_EXPIRING);
            assertThat(reasonsOf(lease.option("renew-margin", "5s"))).isEmpty();
        }

        @Test
        void aCeilingIsStillActedOnAtTheLeadTime() {
            var lease = aLease().granted(hours(1)).expiringIn(minutes(10)).ofRole(hours(1), hours(1));

            assertThat(findingOf(lease.option("renew-margin", "5s")).due().actBy())
                    .isEqualTo(ago(minutes(5)));
        }
    }

    @Nested
    class WhenThisVaultDoesNotKnowTheLease {
        @Test
        void norItsMountThenItMayBeAnotherVaults() {
            Finding finding = findingOf(aLease().revoked().pathAnswered(DENIED));

            assertThat(finding.reason()).isEqualTo(NO_EVIDENCE);
            assertThat(finding.detail()).contains("another Vault or namespace");
            assertThat(reasonsOf(aLease().revoked().pathAnswered(new Answer.Absent(true))))
                    .containsExactly(SOURCE_DELETED);
            assertThat(reasonsOf(aLease().revoked().pathAnswered(RATE_LIMITED))).containsExactly(SOURCE_UNREACHABLE);
        }

        @Test
        void itIsGoneIfAnEarlierSweepSawALeaseOfThatPath() {
            var service = aService().holding(aLease().revoked().pathAnswered(DENIED));

            assertThat(reasonsOf(service.rememberingGrant(PATH, hours(1)))).containsExactly(LEASE_GONE);
        }

        @Test
        void itIsGoneIfAnotherServiceHasALiveOne() {
            var service = aService().holding(aLease().revoked().pathAnswered(DENIED));
            var answers = new HashMap<>(service.answers().answers());
            answers.put(new Question.OfLease(new LeaseId(PATH + "/other")), aToken().build());

            assertThat(Judge.judge(
                                    service.observed(),
                                    new JudgingInputs(
                                            Answers.of(answers, Map.of()),
                                            LeaseHabits.NONE,
                                            SiblingRenders.NONE,
                                            Duration.ZERO,
                                            List.of(),
                                            NOW),
                                    false)
                            .findings())
                    .extracting(Finding::reason)
                    .containsExactly(LEASE_GONE);
        }
    }

    @Nested
    class WhenAGrantShrinks {
        private final Answer role = new Answer.Role(false, hours(1), days(1), true, false, null, null);

        private List<Reason> reasons(LeaseFixture lease) {
            return reasonsOf(aService()
                    .holding(lease.granted(minutes(10)).expiringIn(minutes(9)).issued(hours(5)))
                    .rememberingGrant(PATH, hours(1)));
        }

        @Test
        void itIsNoCeilingIfTheRolesMaxTtlIsFarOff() {
            assertThat(reasons(aLease().under(aToken()).pathAnswered(role))).isEmpty();
        }

        @Test
        void itIsOneIfOnlyTheMountsLimitIsKnown() {
            assertThat(reasons(aLease().under(aToken()).ofRole(null, days(32)))).containsExactly(LEASE_EXPIRING);
        }

        @Test
        void itIsOneUnderABatchTokenWhichCutsALeaseToItsOwnEnd() {
            assertThat(reasons(aLease().pathAnswered(role))).containsExactly(LEASE_EXPIRING);
        }

        @Test
        void aTokensAuthRoleSaysWhichItIs() {
            Answer.Term token = aToken().issued(hours(8))
                    .granted(minutes(10))
                    .expiringIn(minutes(9))
                    .limits(hours(1), null)
                    .build();

            assertThat(reasonsOf(aLease().under(token.limitedTo(days(1))))).isEmpty();
            assertThat(reasonsOf(aLease().under(token.limitedTo(null))))
                    .as("periodic")
                    .isEmpty();
            assertThat(reasonsOf(aLease().under(token.limitedTo(minutes(489))))).containsExactly(LEASE_EXPIRING);
        }
    }
}
