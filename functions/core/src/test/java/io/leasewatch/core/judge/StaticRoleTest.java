package io.leasewatch.core.judge;

import static io.leasewatch.core.finding.Reason.SOURCE_CHANGED;
import static io.leasewatch.core.finding.Reason.SOURCE_UNREACHABLE;
import static io.leasewatch.core.fixture.Fixtures.NOW;
import static io.leasewatch.core.fixture.Fixtures.aFile;
import static io.leasewatch.core.fixture.Fixtures.aService;
import static io.leasewatch.core.fixture.Fixtures.aStaticRole;
import static io.leasewatch.core.fixture.Fixtures.ago;
import static io.leasewatch.core.fixture.Fixtures.hours;
import static io.leasewatch.core.fixture.Fixtures.in;
import static io.leasewatch.core.fixture.Fixtures.minutes;
import static io.leasewatch.core.fixture.Fixtures.seconds;
import static io.leasewatch.core.judge.Judging.findingOf;
import static io.leasewatch.core.judge.Judging.readingOf;
import static io.leasewatch.core.judge.Judging.reasonsOf;
import static io.leasewatch.core.judge.Judging.taskOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.leasewatch.core.compare.CredentialCheck;
import io.leasewatch.core.finding.Due;
import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.holding.Evidence;
import io.leasewatch.core.source.Change;
import java.util.List;
import org.junit.jupiter.api.Test;

class StaticRoleTest {
    @Test
    void isFreshUntilItIsRotatedHoweverOld() {
        assertThat(readingOf(aStaticRole()))
                .extracting(
                        CredentialCheck::kind,
                        CredentialCheck::source,
                        CredentialCheck::state,
                        CredentialCheck::held,
                        CredentialCheck::findings,
                        CredentialCheck::expiry,
                        CredentialCheck::warning)
                .containsExactly(
                        CredentialCheck.Kind.STATIC_ROLE,
                        "database/static-creds/app",
                        "rotated at 2026-01-06T12:00:00Z",
                        "rotated at 2026-01-06T12:00:00Z",
                        List.of(),
                        null,
                        null);
    }

    @Test
    void aRotationIsDueNow() {
        Finding finding = findingOf(aStaticRole().rotated(seconds(5)));

        assertThat(finding.reason()).isEqualTo(SOURCE_CHANGED);
        assertThat(finding.evidence()).isEqualTo(Evidence.CONFIRMED);
        assertThat(finding.due()).isEqualTo(Due.dead(ago(seconds(5))));
        assertThat(finding.change()).isEqualTo(new Change("database/static-creds/app", "2026-01-07T11:59:55Z"));
    }

    @Test
    void aRotationThatSeemsToLieAheadIsDueNowToo() {
        assertThat(findingOf(aStaticRole().rotated(seconds(-2))).due().actBy()).isEqualTo(NOW);
    }

    @Test
    void isUnknownWhileVaultIsUnreachable() {
        assertThat(reasonsOf(aStaticRole().unreachable())).containsExactly(SOURCE_UNREACHABLE);
    }

    @Test
    void withoutTheHookARotationAfterTheTasksCreationIsInferred() {
        Finding finding = findingOf(aStaticRole().withoutTheHook().rotated(seconds(1)));

        assertThat(finding.evidence()).isEqualTo(Evidence.INFERRED);
        assertThat(finding.due().deadline()).isEqualTo(ago(seconds(1)));
        assertThat(finding.due().actBy())
                .as("once a new task would not be inferred stale too")
                .isEqualTo(in(seconds(2)));
        assertThat(reasonsOf(aStaticRole().withoutTheHook().rotated(hours(2)))).isEmpty();
    }

    @Test
    void aRoleThatOnlyTheLabelsNameIsInferredEvenWithAReceipt() {
        var file = aFile().option("vault", "database/static-creds/app");

        assertThat(taskOf(aService().holding(file, aStaticRole().rotated(minutes(1))))
                        .findings())
                .extracting(Finding::secret, Finding::evidence)
                .containsExactly(tuple("config", Evidence.INFERRED), tuple("static", Evidence.CONFIRMED));
    }
}
