package io.leasewatch.core.judge;

import static io.leasewatch.core.fixture.LoggedService.at;
import static io.leasewatch.core.fixture.LoggedService.withAClient;
import static io.leasewatch.core.fixture.LoggedService.withAnAgent;
import static io.leasewatch.core.fixture.LoggedService.withAnInitAgent;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.compare.BlindSpot;
import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.finding.Verdict;
import io.leasewatch.core.fixture.LoggedService;
import io.leasewatch.core.fleet.ContainerKind.VaultUse;
import io.leasewatch.core.source.Answer;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** A lease ends with its token, whose term Vault's log shows. */
class LoggedTokensTest {
    private static final long HOUR = 3600;
    private static final long DAY = 24 * HOUR;

    private static LoggedService aDaysLeaseUnderAnHoursToken(LoggedService service) {
        service.role = new Answer.AuthRole(Duration.ofHours(1), Duration.ofHours(4), false);
        return service.login("t", 1, HOUR).lease("t", 2, "one", DAY);
    }

    @Test
    void anInitAgentsLeaseIsDueBeforeItsTokenEnds() {
        LoggedService service = aDaysLeaseUnderAnHoursToken(withAnInitAgent());

        assertThat(service.judgedAt(600).verdict()).isEqualTo(Verdict.FRESH);
        assertThat(service.judgedAt(600).secrets().get(0).unchecked()).doesNotContain(BlindSpot.TOKEN);
        assertThat(service.judgedAt(HOUR - 600).findings())
                .extracting(Finding::reason)
                .containsExactly(Reason.LEASE_EXPIRING);
        assertThat(service.judgedAt(HOUR - 600).deadline()).isEqualTo(at(HOUR + 1));
    }

    @Test
    void aRunningAgentRenewsItsTokenUntilTheRolesCeiling() {
        LoggedService service = aDaysLeaseUnderAnHoursToken(withAnAgent());

        assertThat(service.judgedAt(3 * HOUR).verdict())
                .as("though the renewals' entries are lost")
                .isEqualTo(Verdict.FRESH);
        assertThat(service.judgedAt(4 * HOUR - 600).deadline()).isEqualTo(at(4 * HOUR + 1));
    }

    @Test
    void aClientsTokenLastsOnlyAsLongAsTheLogShowsRenewals() {
        LoggedService service = aDaysLeaseUnderAnHoursToken(withAClient(VaultUse.OTHER));
        assertThat(service.judgedAt(HOUR - 120).deadline()).isEqualTo(at(HOUR + 1));

        service.renewal("t", 2400, HOUR);
        assertThat(service.judgedAt(HOUR - 120).verdict()).isEqualTo(Verdict.FRESH);
        assertThat(service.judgedAt(2400 + HOUR - 120).deadline()).isEqualTo(at(2400 + HOUR));
    }

    @Test
    void aShortRenewalShowsTheCeilingWhereTheRoleCannotBeRead() {
        LoggedService service = aDaysLeaseUnderAnHoursToken(withAnAgent()).renewal("t", 2400, 2000);
        service.role = new Answer.Unreachable("denied", true, false);

        assertThat(service.judgedAt(4000).deadline()).isEqualTo(at(4400));
    }

    @Test
    void aFaultInReadingTheRoleIsNoFreshVerdict() {
        LoggedService service = aDaysLeaseUnderAnHoursToken(withAnAgent());
        service.role = Answer.Unreachable.byFault("Vault is sealed");

        assertThat(service.judgedAt(600).verdict()).isEqualTo(Verdict.UNKNOWN);
    }

    @Test
    void aLeaseThatOutlivesItsTokensEndShowsThatTheEndIsNotKnown() {
        JudgedTask task =
                aDaysLeaseUnderAnHoursToken(withAClient(VaultUse.OTHER)).judgedAt(2 * HOUR);

        assertThat(task.stale()).isFalse();
        assertThat(task.secrets().get(0).unchecked()).contains(BlindSpot.TOKEN);
    }

    @Test
    void aBatchTokensLeaseShowsItsOwnEnd() {
        LoggedService service = aDaysLeaseUnderAnHoursToken(withAnInitAgent());
        service.lines.replaceAll(line -> line.replace("\"service\"", "\"batch\""));

        assertThat(service.judgedAt(HOUR - 600).verdict()).isEqualTo(Verdict.FRESH);
        assertThat(service.judgedAt(HOUR - 600).secrets().get(0).unchecked()).doesNotContain(BlindSpot.TOKEN);
    }
}
