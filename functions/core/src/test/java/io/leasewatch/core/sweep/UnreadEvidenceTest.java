package io.leasewatch.core.sweep;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.finding.Verdict;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.world.AuthRole;
import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.EcsTask;
import io.leasewatch.core.world.Fault;
import io.leasewatch.core.world.InAWorld;
import io.leasewatch.core.world.Secret;
import org.junit.jupiter.api.Test;

/** A secret that only Vault's log names does not vanish when the table can't be read. */
class UnreadEvidenceTest extends InAWorld {
    private EcsService knownOnlyByTheLog(String name, Secret... secrets) {
        world.log.subscribe();
        return start(service(name).reads(secrets).labelled("change-mode=signal").with(spec -> {
            spec.receipts = false;
            spec.namesPaths = false;
            spec.authRole = new AuthRole(name, ofMinutes(60), ofMinutes(6000));
        }));
    }

    @Test
    void itsTaskIsUnknownAndNotFreshByItsOtherSecrets() {
        var api = knownOnlyByTheLog("api", CONFIG, Secret.injected("key"));
        write(CONFIG);
        fail("Receipts.deliveries", Fault.ERROR);

        sweep();

        assertThat(plan(api).reviewed().judged().tasks())
                .extracting(JudgedTask::verdict)
                .containsOnly(Verdict.UNKNOWN);
    }

    @Test
    void itsServiceStaysTheCanary() {
        var api = knownOnlyByTheLog("api", CONFIG);
        write(CONFIG);
        sweep();
        assertThat(state(api).trials()).hasSize(1);
        fail("Receipts.deliveries", Fault.ERROR);

        sweep();

        assertThat(state(api).trials()).hasSize(1);
    }

    @Test
    void aCanaryWhoseNewTasksAreNotYetInTheLogStaysTheCanary() {
        var api = knownOnlyByTheLog("api", CONFIG);
        write(CONFIG);
        sweep();
        world.log.intake = line -> "{}";
        api.deploy();
        pass(ofMinutes(1));

        sweep();

        assertThat(state(api).trials()).hasSize(1);
    }

    @Test
    void aCanaryWhoseEntriesAreCutStillProvesAChange() {
        var api = knownOnlyByTheLog("api", CONFIG);
        var other = knownOnlyByTheLog("web", CONFIG);
        world.log.cuts = () -> true;
        api.task(0).reload();
        world.log.cuts = () -> false;
        write(CONFIG);

        watch(ofMinutes(15));

        assertThat(other.current()).isTrue();
    }

    @Test
    void aCanaryWhoseOnlyTaskIsStartingStaysTheCanary() {
        var api = knownOnlyByTheLog("api", CONFIG);
        write(CONFIG);
        sweep();
        api.tasks().forEach(EcsTask::loseHost);
        pass(ofSeconds(25));

        sweep();

        assertThat(state(api).trials()).hasSize(1);
    }
}
