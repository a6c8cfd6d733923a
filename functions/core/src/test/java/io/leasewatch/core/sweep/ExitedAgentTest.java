package io.leasewatch.core.sweep;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.state.Event;
import io.leasewatch.core.world.AuthRole;
import io.leasewatch.core.world.InAWorld;
import io.leasewatch.core.world.Spec;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Nobody renews what an Agent took before it exited, so that is due by its lead time, before any renewal is overdue. */
class ExitedAgentTest extends InAWorld {
    private void startWith(Spec.Agent agent, Duration leaseTtl, Duration tokenTtl) {
        world.vault.tokens = true;
        world.vault.leaseTtl = leaseTtl;
        start(service("api").reads(DB).with(spec -> {
            spec.agent = agent;
            spec.namesItsAgent = true;
            spec.authRole = new AuthRole("api", tokenTtl, ofDays(32));
        }));
    }

    private void assertRestartedAtHalfOfThirtyMinutes() {
        watch(ofMinutes(12));
        assertThat(acts()).isEmpty();

        watch(ofMinutes(5));
        assertThat(acts()).containsExactly("REDEPLOY api");
    }

    @Test
    void aTokenThatItsAccessorNamesIsDueByItsLeadTime() {
        startWith(Spec.Agent.RUNS_ONCE, ofHours(8), ofMinutes(30));

        assertRestartedAtHalfOfThirtyMinutes();
    }

    @Test
    void soIsTheLeaseItself() {
        startWith(Spec.Agent.RUNS_ONCE, ofMinutes(30), ofHours(8));

        assertRestartedAtHalfOfThirtyMinutes();
    }

    @Test
    void anAgentThatRunsIsLeftToRenewBoth() {
        startWith(Spec.Agent.RUNS, ofMinutes(30), ofMinutes(30));

        watch(ofMinutes(45));

        assertThat(acts()).isEmpty();
    }

    @Test
    void aTokenThatWasLetGoStaysDueWhenItOutlivesItsEarliestEnd() {
        world.vault.tokens = false;
        world.vault.leaseTtl = ofHours(8);
        var api = start(service("api")
                .tasks(1)
                .reads(DB)
                .labelled("change-mode=noop")
                .with(spec -> {
                    spec.agent = Spec.Agent.RUNS;
                    spec.namesItsAgent = true;
                    spec.authRole = new AuthRole("api", ofMinutes(20), ofDays(32));
                }));
        pass(ofMinutes(27));
        api.task(0).restartAgent();

        watch(ofMinutes(12));

        assertThat(atRisk(api)).isTrue();
        assertThat(events(Event.Type.FINDING_CLOSED)).isEmpty();
    }

    @Test
    void aLeaseThatWasLetGoIsDueAtOnceIfItsTokenCanEndUnseen() {
        world.vault.tokens = false;
        world.vault.leaseTtl = ofHours(8);
        var api = start(service("api")
                .tasks(1)
                .reads(DB)
                .labelled("change-mode=noop")
                .with(spec -> {
                    spec.agent = Spec.Agent.RUNS;
                    spec.namesItsAgent = true;
                    spec.confirms = true;
                    spec.authRole = new AuthRole("api", ofMinutes(20), ofDays(32));
                }));
        pass(ofMinutes(10));
        api.task(0).restartAgent();
        api.task(0).reload();
        pass(ofMinutes(2));
        api.task(0).restartAgent();

        watch(ofMinutes(2));

        assertThat(atRisk(api)).isTrue();
    }
}
