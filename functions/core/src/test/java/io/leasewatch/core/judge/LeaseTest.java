package io.leasewatch.core.judge;

import static io.leasewatch.core.finding.Reason.LEASE_EXPIRING;
import static io.leasewatch.core.finding.Reason.LEASE_GONE;
import static io.leasewatch.core.finding.Reason.NO_EVIDENCE;
import static io.leasewatch.core.finding.Reason.SOURCE_DELETED;
import static io.leasewatch.core.finding.Reason.SOURCE_UNREACHABLE;
import static io.leasewatch.core.fixture.Fixtures.NOW;
import static io.leasewatch.core.fixture.Fixtures.aLease;
import static io.leasewatch.core.fixture.Fixtures.aService;
import static io.leasewatch.core.fixture.Fixtures.aTask;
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
import static io.leasewatch.core.judge.Judging.taskOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.leasewatch.core.compare.CredentialCheck;
import io.leasewatch.core.finding.Due;
import io.leasewatch.core.finding.Expiry;
import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.Verdict;
import io.leasewatch.core.fixture.LeaseFixture;
import io.leasewatch.core.holding.Evidence;
import io.leasewatch.core.receipt.ReceiptStatus;
import io.leasewatch.core.source.Answer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LeaseTest {
    private static final String PATH = "database/creds/app";

    /** Granted an hour at a time, and renewed a moment ago. */
    private static LeaseFixture anHourlyLease() {
        return aLease().granted(hours(1)).expiringIn(hours(1)).issued(hours(5));
    }

    @Test
    void aLeaseFarFromItsEndIsFresh() {
        JudgedSecret secret = secretOf(aLease());

        assertThat(secret.verdict()).isEqualTo(Verdict.FRESH);
        assertThat(secret.renderBy()).isNull();
        assertThat(secret.checks())
                .extracting(
                        CredentialCheck::kind,
                        CredentialCheck::source,
                        CredentialCheck::state,
                        CredentialCheck::held,
                        CredentialCheck::findings,
                        CredentialCheck::expiry,
                        CredentialCheck::warning)
                .containsExactly(tuple(
                        CredentialCheck.Kind.LEASE,
                        PATH,
                        "valid until 2026-01-08T11:00:00Z",
                        "the lease of 2026-01-07T11:00:00Z",
                        List.of(),
                        new Expiry(
                                ago(hours(1)), in(hours(23)), null, in(hours(23).minusMinutes(15))),
                        null));
    }

    @Test
    void aRevokedLeaseIsDueNowWhateverItsClockSaid() {
        Finding finding = findingOf(aLease().expiringIn(hours(23)).revoked());

        assertThat(finding.reason()).isEqualTo(LEASE_GONE);
        assertThat(finding.evidence()).isEqualTo(Evidence.CONFIRMED);
        assertThat(finding.due()).isEqualTo(new Due(NOW, NOW, null, NOW, false, null));
        assertThat(finding.key()).hasToString("db lease-gone");
        assertThat(finding.sourceUnavailable()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, -531})
    void aLeaseWhoseRevocationIsFailingIsGone(int ttl) {
        Finding finding = findingOf(aLease().expiringIn(seconds(ttl)).notRenewable());

        assertThat(finding.reason()).isEqualTo(LEASE_GONE);
        assertThat(finding.due().deadline()).isEqualTo(in(seconds(ttl)));
    }

    @ParameterizedTest
    @ValueSource(ints = {20, 10, 5, 4})
    void aLeaseRenewedOnTimeIsFreshHoweverShort(int left) {
        assertThat(reasonsOf(aLease().granted(seconds(20)).issued(days(1)).expiringIn(seconds(left))))
                .isEmpty();
    }

    @Test
    void aShortLeaseIsOverdueAfterFourFifthsOfItsGrant() {
        Finding finding = findingOf(aLease().granted(seconds(20)).expiringIn(seconds(3)));

        assertThat(finding.reason()).isEqualTo(LEASE_EXPIRING);
        assertThat(finding.detail()).isEqualTo("the lease from database/creds/app is overdue for renewal");
        assertThat(finding.due())
                .isEqualTo(new Due(in(seconds(3)), ago(seconds(1)), null, in(seconds(3)), false, null));
    }

    @Test
    void anAbandonedLongLeaseWaitsForTheLeadTime() {
        assertThat(reasonsOf(aLease().expiringIn(minutes(16)))).isEmpty();
        assertThat(findingOf(aLease().expiringIn(minutes(14))).due().actBy()).isEqualTo(ago(minutes(1)));
    }

    @Test
    void theLeadTimeIsTheLongerOfTheLabelAndWhatTheServiceNeeds() {
        assertThat(reasonsOf(aLease().expiringIn(minutes(50)).option("lead-time", "1h")))
                .containsExactly(LEASE_EXPIRING);
        assertThat(reasonsOf(
                        aService().holding(aLease().expiringIn(minutes(50))).needingLead(hours(1))))
                .containsExactly(LEASE_EXPIRING);
    }

    @Test
    void aSlowSweepDoesNotMakeALeaseOverdue() {
        var lease = aLease().granted(seconds(20)).expiringIn(seconds(-2)).lookedUp(seconds(10));

        assertThat(reasonsOf(lease)).isEmpty();
    }

    @Test
    void asksForALookWhenTheRenewalWouldBeLate() {
        Expiry expiry =
                readingOf(aLease().granted(seconds(20)).expiringIn(seconds(20))).expiry();

        assertThat(expiry.lookAgainAt()).isEqualTo(in(seconds(16)));
    }

    @Test
    void anUnreachableVaultMakesItUnknown() {
        Finding finding = findingOf(aLease().unreachable());

        assertThat(finding.reason()).isEqualTo(SOURCE_UNREACHABLE);
        assertThat(finding.detail()).isEqualTo("database/creds/app: Vault is sealed");
        assertThat(finding.sourceUnavailable()).isTrue();
        assertThat(finding.stale()).isFalse();
    }

    @Test
    void aDeletedRoleIsAnUnavailableSource() {
        assertThat(reasonsOf(aLease().revoked().pathAnswered(Answer.Absent.ofPath())))
                .containsExactly(LEASE_GONE, SOURCE_DELETED);
    }

    @Test
    void noVerdictShowsALeaseIdOrAnAccessor() {
        var lease = aLease().expiringIn(minutes(1)).under(aToken()).renderedAgain(minutes(1));

        assertThat(aService().holding(lease).judged().toString()).doesNotContain("LEASEID", "ACCESSOR");
    }

    @Nested
    class AtTheCeiling {
        @Test
        void theRolesMaxTtlGivesItAwayBeforeAnyGrantShrinks() {
            var lease = aLease().granted(minutes(5)).expiringIn(minutes(5)).ofRole(minutes(5), hours(2));

            assertThat(reasonsOf(lease.issued(minutes(104)))).isEmpty();
            assertThat(readingOf(lease).expiry())
                    .isEqualTo(new Expiry(ago(minutes(104)), in(minutes(5)), in(minutes(16)), in(minutes(1))));
            Finding finding = findingOf(lease.issued(minutes(105)));
            assertThat(finding.detail()).endsWith("can't be renewed further");
            assertThat(finding.due()).isEqualTo(new Due(in(minutes(15)), NOW, null, in(minutes(4)), false, null));
        }

        @Test
        void theLeadTimeIsAtMostHalfItsLife() {
            var lease = aLease().granted(seconds(20)).expiringIn(seconds(20)).ofRole(seconds(20), seconds(60));

            assertThat(reasonsOf(lease.issued(seconds(29)))).isEmpty();
            assertThat(reasonsOf(lease.issued(seconds(30)))).containsExactly(LEASE_EXPIRING);
        }

        @Test
        void aShrinkingGrantGivesItAwayWhenTheRoleCannotBeRead() {
            var capped = aService().holding(anHourlyLease().granted(minutes(10)).expiringIn(minutes(9)));

            assertThat(reasonsOf(capped)).isEmpty();
            assertThat(findingOf(capped.rememberingGrant(PATH, hours(1))).due().deadline())
                    .isEqualTo(in(minutes(9)));
        }

        @Test
        void aSiblingsGrantShowsWhatIsUsual() {
            JudgedService judged = aService()
                    .of(
                            aTask().holding(anHourlyLease()),
                            aTask().holding(anHourlyLease().granted(minutes(10)).expiringIn(minutes(9))))
                    .judged();

            assertThat(judged.tasks()).extracting(JudgedTask::verdict).containsExactly(Verdict.FRESH, Verdict.STALE);
        }

        @ParameterizedTest
        @CsvSource({"58500, FRESH", "58499, STALE"})
        void aGrantMayWobbleByASecondAndAHalf(int millis, Verdict verdict) {
            var lease = anHourlyLease().granted(Duration.ofMillis(millis)).expiringIn(seconds(50));

            assertThat(taskOf(aService().holding(lease).rememberingGrant(PATH, minutes(1)))
                            .verdict())
                    .isEqualTo(verdict);
        }

        @Test
        void aLoweredDefaultTtlIsNotTheCeiling() {
            var lease =
                    anHourlyLease().granted(minutes(10)).expiringIn(minutes(9)).ofRole(minutes(10), days(1));

            assertThat(reasonsOf(aService().holding(lease).rememberingGrant(PATH, hours(1))))
                    .isEmpty();
        }

        @Test
        void aMaxTtlLoweredUnderALeaseEndsItAtItsPresentExpiry() {
            Finding finding = findingOf(anHourlyLease().ofRole(hours(1), hours(2)));

            assertThat(finding.due().deadline()).isEqualTo(in(hours(1)));
        }

        @Test
        void aLeaseThatCannotBeRenewedEndsAtItsExpiry() {
            var lease = aLease().granted(hours(1)).notRenewable();

            assertThat(reasonsOf(lease.expiringIn(minutes(16)))).isEmpty();
            assertThat(findingOf(lease.expiringIn(minutes(5))).due())
                    .isEqualTo(new Due(in(minutes(5)), ago(minutes(10)), null, in(minutes(2)), false, null));
            assertThat(findingOf(lease).detail()).endsWith("can't be renewed further");
        }

        @Test
        void theRenewerIsBlamedOnlyIfARenewalWouldHelp() {
            var late = aLease().granted(hours(1)).expiringIn(minutes(5));

            assertThat(findingOf(late.ofRole(hours(1), hours(1))).detail()).endsWith("can't be renewed further");
            assertThat(findingOf(late.ofRole(hours(1), hours(2))).detail()).endsWith("overdue for renewal");
        }

        @Test
        void theAgentIsGivenTimeToRenderAndToReport() {
            var lease = aLease().granted(seconds(40)).expiringIn(seconds(15)).ofRole(seconds(40), seconds(40));

            assertThat(secretOf(lease).renderBy()).isEqualTo(in(seconds(10)));
            assertThat(secretOf(lease.lookedUp(seconds(3))).renderBy()).isEqualTo(in(seconds(13)));
        }
    }

    @Nested
    class UnderAToken {
        @Test
        void aLeaseEndsWithItsToken() {
            Finding finding =
                    findingOf(anHourlyLease().under(aToken().granted(hours(1)).expiringIn(seconds(40))));

            assertThat(finding.reason()).isEqualTo(LEASE_EXPIRING);
            assertThat(finding.detail()).startsWith("the token of the lease from database/creds/app");
            assertThat(finding.due().deadline()).isEqualTo(in(seconds(40)));
        }

        @Test
        void theSoonerEndIsTheDeadline() {
            var lease = aLease().expiringIn(minutes(2)).under(aToken().expiringIn(minutes(5)));

            assertThat(findingOf(lease).due().deadline()).isEqualTo(in(minutes(2)));
            assertThat(findingOf(lease.expiringIn(minutes(9))).due().deadline()).isEqualTo(in(minutes(5)));
        }

        @Test
        void aShortTokenThatIsRenewedOnTimeEndsNothing() {
            CredentialCheck check =
                    readingOf(aLease().under(aToken().granted(minutes(1)).expiringIn(seconds(40))));

            assertThat(check.findings()).isEmpty();
            assertThat(check.expiry()).isEqualTo(new Expiry(ago(hours(1)), in(hours(23)), null, in(seconds(28))));
        }

        @Test
        void aTokensShrinkingGrantIsItsCeiling() {
            var token = aToken().issued(hours(8))
                    .granted(minutes(30))
                    .expiringIn(minutes(20))
                    .limits(hours(1), null);

            assertThat(readingOf(aLease().under(token)).expiry())
                    .isEqualTo(new Expiry(ago(hours(1)), in(minutes(20)), in(minutes(20)), in(minutes(5))));
            assertThat(reasonsOf(aLease().under(token.expiringIn(minutes(14))))).containsExactly(LEASE_EXPIRING);
        }

        @Test
        void aTokenThatCannotBeSeenIsAWarningAndNoMore() {
            CredentialCheck check = readingOf(aLease().under(new Answer.Unreachable("permission denied", true, false)));

            assertThat(check.findings()).isEmpty();
            assertThat(check.expiry()).isNotNull();
            assertThat(check.warning()).contains("can end it unseen: permission denied");
        }

        @Test
        void aTokenLeftBehindByANewLoginSetsTheDeadline() {
            var lease = aLease().under(aToken().granted(hours(1)).expiringIn(minutes(40)))
                    .renderedAgain(minutes(1));

            assertThat(findingOf(lease).due().deadline()).isEqualTo(in(hours(23)));
            assertThat(findingOf(lease.afterANewLogin()).due().deadline()).isEqualTo(in(minutes(40)));
        }
    }

    @Nested
    class LearningGrants {
        private Map<String, Long> learned(LeaseFixture lease, Duration remembered) {
            return aService()
                    .holding(lease)
                    .rememberingGrant(PATH, remembered)
                    .judged()
                    .habits()
                    .grants();
        }

        @Test
        void roundsToASecond() {
            assertThat(aService()
                            .holding(aLease().granted(Duration.ofMillis(59_700)).expiringIn(seconds(50)))
                            .judged()
                            .habits()
                            .grants())
                    .isEqualTo(Map.of(PATH, 60L));
        }

        @ParameterizedTest
        @CsvSource({"58, 60", "59, 59", "61, 61", "62, 60"})
        void followsAFirstGrantBeyondASecondOfJitter(long remembered, long expected) {
            assertThat(learned(aLease().granted(minutes(1)).expiringIn(seconds(50)), seconds(remembered)))
                    .isEqualTo(Map.of(PATH, expected));
        }

        @ParameterizedTest
        @CsvSource({"1500, 60", "1501, 3600"})
        void theAgentsImmediateRenewalStillCountsAsTheFirstGrant(int renewedAfterMillis, long expected) {
            var lease =
                    aLease().granted(minutes(1)).expiringIn(minutes(1)).issued(Duration.ofMillis(renewedAfterMillis));

            assertThat(learned(lease, hours(1))).isEqualTo(Map.of(PATH, expected));
        }

        @Test
        void learnsNothingFromALeaseCutShortByARevocation() {
            assertThat(learned(aLease().granted(minutes(1)).expiringIn(seconds(-5)), hours(1)))
                    .isEqualTo(Map.of(PATH, 3600L));
        }

        @Test
        void forgetsAPathThatIsNoLongerUsed() {
            assertThat(learned(aLease().from("aws/creds/app"), hours(1))).containsOnlyKeys("aws/creds/app");
        }

        @Test
        void forgetsNothingWhileItCannotLook() {
            var unread = aTask().filed(filed -> new ReceiptStatus.Unread("throttled"));

            assertThat(learned(aLease().unreachable(), hours(1))).containsOnlyKeys(PATH);
            assertThat(aService()
                            .holding(aLease())
                            .of(unread)
                            .rememberingGrant(PATH, hours(1))
                            .judged()
                            .habits()
                            .grants())
                    .containsOnlyKeys(PATH);
        }
    }

    @Nested
    class WithoutTheHook {
        @Test
        void isUnknownSinceItMayHaveBeenRevoked() {
            assertThat(reasonsOf(aLease().withoutTheHook())).containsExactly(NO_EVIDENCE);
            assertThat(reasonsOf(aLease().withoutTheHook().ofRole(null, minutes(76))))
                    .containsExactly(NO_EVIDENCE);
            assertThat(readingOf(aLease().withoutTheHook()).held()).isEqualTo("read after 2026-01-07T11:00:00Z");
        }

        @Test
        void lastsNoLongerThanTheTasksCreationPlusTheMaxTtl() {
            Finding finding = findingOf(aLease().withoutTheHook().ofRole(null, minutes(75)));

            assertThat(finding.reason()).isEqualTo(LEASE_EXPIRING);
            assertThat(finding.evidence()).isEqualTo(Evidence.INFERRED);
            assertThat(finding.due()).isEqualTo(new Due(in(minutes(15)), NOW, null, NOW, false, null));
            assertThat(reasonsOf(aLease().withoutTheHook().ofRole(null, hours(1))))
                    .containsExactly(LEASE_GONE);
        }

        @Test
        void aDeliveredSignalStartsItsLifeAgain() {
            Finding finding =
                    findingOf(aLease().withoutTheHook().ofRole(null, hours(1)).signalled(minutes(5)));

            assertThat(finding.reason()).isEqualTo(NO_EVIDENCE);
            assertThat(finding.evidence()).isEqualTo(Evidence.DELIVERED);
        }
    }
}
