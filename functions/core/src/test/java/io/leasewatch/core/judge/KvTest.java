package io.leasewatch.core.judge;

import static io.leasewatch.core.finding.Reason.BAD_CONFIG;
import static io.leasewatch.core.finding.Reason.NO_EVIDENCE;
import static io.leasewatch.core.finding.Reason.RENDER_DRIFT;
import static io.leasewatch.core.finding.Reason.SOURCE_CHANGED;
import static io.leasewatch.core.finding.Reason.SOURCE_DELETED;
import static io.leasewatch.core.finding.Reason.SOURCE_UNREACHABLE;
import static io.leasewatch.core.fixture.Fixtures.aFile;
import static io.leasewatch.core.fixture.Fixtures.aKv1Secret;
import static io.leasewatch.core.fixture.Fixtures.aKvSecret;
import static io.leasewatch.core.fixture.Fixtures.aLease;
import static io.leasewatch.core.fixture.Fixtures.aService;
import static io.leasewatch.core.fixture.Fixtures.aStaticRole;
import static io.leasewatch.core.fixture.Fixtures.ago;
import static io.leasewatch.core.fixture.Fixtures.anInjectedSecret;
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
import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.Verdict;
import io.leasewatch.core.fixture.SightedFixture;
import io.leasewatch.core.holding.Evidence;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Change;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KvTest {
    @Nested
    class Version2 {
        @Test
        void theNewestVersionIsFresh() {
            assertThat(readingOf(aKvSecret()))
                    .extracting(
                            CredentialCheck::kind,
                            CredentialCheck::source,
                            CredentialCheck::state,
                            CredentialCheck::held,
                            CredentialCheck::findings,
                            CredentialCheck::expiry,
                            CredentialCheck::warning)
                    .containsExactly(
                            CredentialCheck.Kind.KV2, "secret/app", "version 1", "version 1", List.of(), null, null);
        }

        @Test
        void aNewerVersionIsStaleWithNoDeadline() {
            JudgedSecret secret = secretOf(aKvSecret().written(minutes(1)));
            var change = new Change("secret/app", "2@2026-01-07T11:59:00Z");

            assertThat(secret.findings())
                    .containsExactly(Finding.of(
                            "app",
                            SOURCE_CHANGED,
                            Evidence.CONFIRMED,
                            "secret/app is at version 2, written at 2026-01-07T11:59:00Z",
                            new Due(null, null, ago(minutes(1)), in(minutes(5)), false, null),
                            change));
            assertThat(secret.changes()).containsExactly(change);
            assertThat(secret.actBy()).isNull();
            assertThat(secret.deferrable()).isFalse();
            assertThat(secret.reissued()).isFalse();
            assertThat(secret.awaitsSync()).isFalse();
        }

        @Test
        void moreWritesDoNotGiveTheAgentMoreTime() {
            JudgedSecret secret = secretOf(aKvSecret().written(minutes(5)).written(minutes(1)));

            assertThat(secret.renderBy()).isEqualTo(in(minutes(1)));
            assertThat(secret.findings().get(0).due().changedAt()).isEqualTo(ago(minutes(1)));
        }

        @Test
        void theFileIsNoLongerBehindOnceItIsRendered() {
            JudgedSecret secret = secretOf(aKvSecret().written(minutes(2)).renderedAgain(minutes(1)));

            assertThat(secret.findings()).extracting(Finding::reason).containsExactly(RENDER_DRIFT, SOURCE_CHANGED);
            assertThat(secret.renderBy()).isNull();
        }

        @Test
        void aFileThatWasRenderedBetweenTwoWritesIsStillBehind() {
            var secret =
                    aKvSecret().written(minutes(3)).renderedAgain(minutes(2)).written(minutes(1));

            assertThat(secretOf(secret).renderBy()).isEqualTo(in(minutes(5)));
        }

        @Test
        void aRewriteOfTheSameDataIsFreshOnceTheAgentHasReadIt() {
            assertThat(reasonsOf(aKvSecret().written(minutes(1)).renderedTheSame()))
                    .isEmpty();
        }

        @Test
        void aPinnedVersionIgnoresLaterOnes() {
            CredentialCheck check =
                    readingOf(aKvSecret().pinned().written(minutes(1)).deleted());

            assertThat(check.findings()).isEmpty();
            assertThat(check.state()).isEqualTo("version 1, pinned");
        }

        @Test
        void aLabelPinsOnlyTheVersionAndTheSecretThatItNames() {
            assertThat(reasonsOf(aKvSecret().written(minutes(1)).option("vault", "secret/app?version=1")))
                    .isEmpty();
            assertThat(reasonsOf(aKvSecret().written(minutes(1)).option("vault", "secret/app?version=2")))
                    .containsExactly(SOURCE_CHANGED);
            assertThat(reasonsOf(aKvSecret().written(minutes(1)).option("vault", "secret/other?version=1")))
                    .contains(SOURCE_CHANGED);
        }

        @Test
        void twoSpellingsOfOnePathAreOneSource() {
            var secret = aKvSecret().written(minutes(1)).renderedTheSame().option("vault", "/secret/app");

            assertThat(readingOf(secret).findings()).isEmpty();
        }

        @Test
        void aSecretRemovedAndMadeAgainHasChangedThoughItsNumberHasNot() {
            assertThat(reasonsOf(aKvSecret().removedAndMadeAgain(minutes(1)))).containsExactly(SOURCE_CHANGED);
        }

        @Test
        void aLaterNumberHasChangedThoughVaultsClockWentBack() {
            assertThat(reasonsOf(aKvSecret().written(days(2)))).containsExactly(SOURCE_CHANGED);
        }

        @Test
        void theLoadedVersionNeedNotBeListedAnyMore() {
            assertThat(reasonsOf(aKvSecret().written(minutes(1)).trimmed())).containsExactly(SOURCE_CHANGED);
        }

        @Test
        void eachKindOfLossSaysWhatWouldMendIt() {
            assertThat(Stream.of(
                                    aKvSecret().written(minutes(1)).deleted(),
                                    aKvSecret().destroyed(),
                                    aKvSecret().pinned().written(minutes(1)).trimmed(),
                                    aKvSecret().answered(new Answer.Kv2("secret/app", 0, List.of(), null)),
                                    aKvSecret().answered(Answer.Absent.ofPath()))
                            .map(Judging::findingOf))
                    .allMatch(finding -> finding.reason() == SOURCE_DELETED && finding.sourceUnavailable())
                    .extracting(Finding::detail)
                    .containsExactly(
                            "version 2 of secret/app is deleted, or about to be; undelete it, or write a new one",
                            "version 1 of secret/app is destroyed; write a new one",
                            "version 1 of secret/app is not in Vault; pin another",
                            "secret/app has metadata and no version; write one",
                            "secret/data/app does not exist; write it again, or correct the path");
        }

        @Test
        void aVersionDueForDeletionIsFreshWithAWarning() {
            CredentialCheck check = readingOf(aKvSecret().deletedIn(hours(1)));

            assertThat(check.findings()).isEmpty();
            assertThat(check.warning()).contains("will be deleted at 2026-01-07T13:00:00Z");
        }

        @Test
        void aVersionThatGoesBeforeANewTaskCouldReadItCountsAsDeleted() {
            assertThat(reasonsOf(aKvSecret().deletedIn(seconds(1)))).containsExactly(SOURCE_DELETED);
            assertThat(reasonsOf(aKvSecret().deletedIn(seconds(60)))).containsExactly(SOURCE_DELETED);
            assertThat(reasonsOf(aKvSecret().deletedIn(seconds(61)))).isEmpty();
        }

        @Test
        void aSourcesFileThatNamesTheWrongKindIsBadConfig() {
            assertThat(reasonsOf(aKvSecret().answered(new Answer.Role(false, null, null, false, false, null, null))))
                    .containsExactly(BAD_CONFIG);
        }

        @Test
        void withoutTheHookAWriteAfterTheTasksCreationIsInferred() {
            JudgedSecret secret = secretOf(aKvSecret().withoutTheHook().written(minutes(30)));

            assertThat(secret.findings())
                    .extracting(Finding::reason, Finding::evidence)
                    .containsExactly(tuple(SOURCE_CHANGED, Evidence.INFERRED));
            assertThat(secret.renderBy()).as("there is no file to wait for").isNull();
        }

        @ParameterizedTest
        @CsvSource({"2, STALE", "3, FRESH"})
        void withoutTheHookTheClocksMayDifferByAFewSeconds(int beforeCreation, Verdict verdict) {
            assertThat(secretOf(aKvSecret().withoutTheHook().written(hours(1).plusSeconds(beforeCreation)))
                            .verdict())
                    .isEqualTo(verdict);
        }

        @Test
        void withoutTheHookASignalCoversTheWritesBeforeIt() {
            var secret = aKvSecret().withoutTheHook().written(minutes(30)).signalled(minutes(20));

            assertThat(reasonsOf(secret)).isEmpty();
            assertThat(findingOf(secret.written(minutes(10))).evidence()).isEqualTo(Evidence.DELIVERED);
        }

        @Test
        void withoutTheHookAPinHolds() {
            assertThat(reasonsOf(
                            aKvSecret().withoutTheHook().written(minutes(1)).option("vault", "secret/app?version=1")))
                    .isEmpty();
        }

        @Test
        void withoutTheHookAnUnreachablePathIsOfNoKnownKind() {
            CredentialCheck check = readingOf(aKvSecret().withoutTheHook().unreachable());

            assertThat(check.kind()).isEqualTo(CredentialCheck.Kind.UNKNOWN);
            assertThat(check.findings()).extracting(Finding::reason).containsExactly(SOURCE_UNREACHABLE);
        }

        @Test
        void aPinOnAnythingElseIsBadConfig() {
            assertThat(Stream.of(
                                    aKv1Secret().option("vault", "kv/app?version=2"),
                                    aLease().option("vault", "database/creds/app?version=2"),
                                    aStaticRole().option("vault", "database/static-creds/app?version=2"))
                            .map(secret -> findingOf(secret.withoutTheHook()).reason()))
                    .containsOnly(BAD_CONFIG);
            assertThat(reasonsOf(aKvSecret().withoutTheHook().unreachable().option("vault", "secret/app?version=2")))
                    .containsExactly(SOURCE_UNREACHABLE);
        }
    }

    @Nested
    class Version1 {
        @Test
        void anUnchangedValueIsFresh() {
            assertThat(readingOf(aKv1Secret()))
                    .extracting(
                            CredentialCheck::kind,
                            CredentialCheck::source,
                            CredentialCheck::state,
                            CredentialCheck::held,
                            CredentialCheck::findings,
                            CredentialCheck::expiry,
                            CredentialCheck::warning)
                    .containsExactly(
                            CredentialCheck.Kind.KV1,
                            "kv/app",
                            "no change seen",
                            "read after 2026-01-07T11:00:00Z",
                            List.of(),
                            null,
                            null);
        }

        @Test
        void aChangeThatTheAgentNeverReadsLeavesTheFileBehind() {
            JudgedSecret secret = secretOf(aKv1Secret().written(minutes(2)));

            assertThat(secret.findings())
                    .extracting(Finding::reason, Finding::evidence, Finding::detail)
                    .containsExactly(
                            tuple(SOURCE_CHANGED, Evidence.INFERRED, "kv/app changed by 2026-01-07T11:58:00Z"));
            assertThat(secret.renderBy()).isEqualTo(in(minutes(4)));
        }

        @Test
        void aChangeBeforeTheTaskIsFresh() {
            assertThat(reasonsOf(aKv1Secret().written(hours(2)))).isEmpty();
        }

        @Test
        void aTaskOlderThanTheFirstLookIsUnknown() {
            assertThat(reasonsOf(aKv1Secret().firstLookedAt(minutes(10)))).containsExactly(NO_EVIDENCE);
            assertThat(reasonsOf(aKv1Secret().firstLookedAt(minutes(10)).written(minutes(1))))
                    .containsExactly(SOURCE_CHANGED);
        }

        @Test
        void aRenderSinceTheChangeThatWasThenLoadedIsFresh() {
            var secret = aKv1Secret().written(minutes(5)).signalled(minutes(1));

            assertThat(reasonsOf(secret.renderedAgain(minutes(6)))).isEmpty();
            assertThat(reasonsOf(secret.renderedAgain(minutes(7)))).containsExactly(SOURCE_CHANGED);
        }

        @Test
        void aRenderInALongGapBetweenLooksMayBeOfAnEarlierChange() {
            var secret = aKv1Secret().writtenBetween(minutes(50), minutes(5)).signalled(minutes(1));

            assertThat(reasonsOf(secret.renderedAgain(minutes(7)))).isEmpty();
            assertThat(reasonsOf(secret.renderedAgain(minutes(8)))).containsExactly(SOURCE_CHANGED);
        }

        @Test
        void soIsItForAFileWithoutSourcesWhoseLabelsNameOnePath() {
            var file =
                    aFile().option("vault", "kv/app").renderedAgain(minutes(2)).signalled(minutes(1));

            assertThat(taskOf(aService().holding(file, aKv1Secret().written(minutes(5))))
                            .findings())
                    .extracting(Finding::secret)
                    .containsExactly("legacy");
        }

        @Test
        void aRenderThatAnotherSourceCouldHaveCausedProvesNothing() {
            var file = aFile(aKv1Secret().written(minutes(5)), aLease().renderedAgain(minutes(2)));

            assertThat(reasonsOf(file.signalled(minutes(1)))).containsExactly(SOURCE_CHANGED);
        }

        @Test
        void norDoesItWhenOnlyTheLabelsNameTheValue() {
            var lease = aLease().renderedAgain(minutes(2)).signalled(minutes(1)).option("vault", "kv/app");
            var service = aService().holding(lease, aKv1Secret().written(minutes(5)));

            assertThat(taskOf(service).findings())
                    .extracting(finding -> finding.key().toString())
                    .contains("db source-changed");
        }

        @Test
        void isUnknownWithoutTheOptIn() {
            Finding finding = findingOf(aKv1Secret().answered(new Answer.Untold("KV v1 is not switched on")));

            assertThat(finding.reason()).isEqualTo(NO_EVIDENCE);
            assertThat(finding.detail()).isEqualTo("kv/app: KV v1 is not switched on");
        }

        @Test
        void isJudgedWithoutTheHook() {
            assertThat(reasonsOf(aKv1Secret().withoutTheHook().written(minutes(1))))
                    .containsExactly(SOURCE_CHANGED);
        }
    }

    @Nested
    class Injected {
        @Test
        void isJudgedWithNoLabels() {
            assertThat(reasonsOf(anInjectedSecret())).isEmpty();
            assertThat(findingOf(anInjectedSecret().written(minutes(1))).key()).hasToString("API_KEY source-changed");
        }

        @Test
        void aPinnedReferenceIsFresh() {
            assertThat(readingOf(anInjectedSecret().answered(new Answer.Pinned())))
                    .extracting(
                            CredentialCheck::kind,
                            CredentialCheck::source,
                            CredentialCheck::state,
                            CredentialCheck::held,
                            CredentialCheck::findings,
                            CredentialCheck::expiry,
                            CredentialCheck::warning)
                    .containsExactly(
                            CredentialCheck.Kind.INJECTED,
                            "/prod/api-key",
                            "pinned",
                            "the pinned version",
                            List.of(),
                            null,
                            null);
        }

        @Test
        void awaitsTheSyncUntilTheCopyHasChangedToo() {
            assertThat(synced(anInjectedSecret()).verdict()).isEqualTo(Verdict.STALE);
            assertThat(synced(anInjectedSecret()).awaitsSync()).isTrue();
            assertThat(synced(anInjectedSecret().written(minutes(1))).awaitsSync())
                    .isFalse();
        }

        private JudgedSecret synced(SightedFixture copy) {
            var service = aService()
                    .holding(copy.option("vault", "secret/app"), aKvSecret().written(minutes(2)));
            return taskOf(service).secrets().get(0);
        }
    }
}
