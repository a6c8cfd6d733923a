package io.leasewatch.core.judge;

import static io.leasewatch.core.fixture.LoggedService.withAClient;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.compare.LeaseHabits;
import io.leasewatch.core.finding.Verdict;
import io.leasewatch.core.fixture.LoggedService;
import io.leasewatch.core.fleet.ContainerKind.VaultUse;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A client that renews in the last moments is left to do so, and one that never renews is replaced in time. */
class LateRenewalsTest {
    private static final long HOUR = 3600;

    private static LoggedService anHoursLease(VaultUse client) {
        return withAClient(client).login("t", 0, 720 * HOUR).lease("t", 0, "one", HOUR);
    }

    @Test
    void springIsNotOverdueUntilItsLastMinute() {
        assertThat(anHoursLease(VaultUse.SPRING_CLOUD_VAULT)
                        .judgedAt(HOUR - 120)
                        .verdict())
                .isEqualTo(Verdict.FRESH);
        assertThat(anHoursLease(VaultUse.SPRING_CLOUD_VAULT).judgedAt(HOUR - 10).stale())
                .isTrue();
        assertThat(anHoursLease(VaultUse.OTHER).judgedAt(HOUR - 300).stale()).isTrue();
    }

    @Test
    void aSpringAppThatLetALeaseRunOutIsReplacedEarlyFromThenOn() {
        LoggedService service = anHoursLease(VaultUse.SPRING_CLOUD_VAULT);
        service.habits = service.serviceAt(HOUR - 10).habits();

        assertThat(service.judgedAt(HOUR - 300).stale()).isTrue();
    }

    @Test
    void anyClientsHabitIsLearnedFromALateRenewal() {
        LoggedService service = anHoursLease(VaultUse.OTHER).leaseRenewed("one", HOUR - 90);
        LeaseHabits learned = service.serviceAt(HOUR + 2400).habits();
        assertThat(learned.margins()).containsEntry(LoggedService.DB, 90L);

        LoggedService next = anHoursLease(VaultUse.OTHER);
        next.habits = learned;
        assertThat(next.judgedAt(HOUR - 300).verdict()).isEqualTo(Verdict.FRESH);
        assertThat(next.judgedAt(HOUR - 20).stale()).isTrue();
    }

    @Test
    void anEarlyRenewalEndsTheHabit() {
        LoggedService service = anHoursLease(VaultUse.OTHER).leaseRenewed("one", 2400);
        service.habits = new LeaseHabits(Map.of(), Map.of(LoggedService.DB, 90L));

        assertThat(service.serviceAt(2500).habits().margins()).isEmpty();
    }

    @Test
    void theLabelOverridesWhatIsAssumed() {
        LoggedService service = anHoursLease(VaultUse.SPRING_CLOUD_VAULT);
        service.tags.put("leasewatch.renew-margin", "10m");

        assertThat(service.judgedAt(HOUR - 120).stale()).isTrue();
    }

    @Test
    void springRenewsItsTokenLaterThanItsLeasesUnlessALabelSaysWhen() {
        LoggedService service = withAClient(VaultUse.SPRING_CLOUD_VAULT)
                .login("t", 0, HOUR)
                .lease("t", 0, "one", 24 * HOUR)
                .login("later", 9, HOUR);
        service.arriving = false;
        assertThat(service.judgedAt(HOUR - 20).verdict()).isEqualTo(Verdict.FRESH);

        service.tags.put("leasewatch.renew-margin", "60s");

        assertThat(service.judgedAt(HOUR - 20).stale()).isTrue();
    }
}
