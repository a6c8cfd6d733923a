package io.leasewatch.core.plan;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.world.EcsTask;
import io.leasewatch.core.world.InAWorld;
import io.leasewatch.core.world.Secret;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** A task with a dead lease is replaced, unless what Vault says shows that its replacement could not start. */
class RescueTest extends InAWorld {
    @Test
    void aSecretThatWeMayNotLookAtDoesNotBlockIt() {
        Secret legacy = Secret.kv1("legacy");
        var api = start(service("api").reads(DB, legacy));
        world.vault.deny(legacy);
        api.task(0).revoke(DB);

        watch(ofMinutes(1));

        assertThat(acts()).containsExactly("REDEPLOY api");
    }

    @Test
    void aLeaseOfAMountWithNoRuleIsRescuedOnceASweepHasSeenItAlive() {
        var api = start(service("api").tasks(1).reads(DB));
        world.vault.deny(DB);
        watch(ofMinutes(1));
        api.task(0).revoke(DB);

        watch(ofMinutes(1));

        assertThat(acts()).containsExactly("REDEPLOY api");
    }

    @Test
    void aLeaseThatThisVaultHasNeverKnownIsLeftAlone() {
        start(service("api").reads(DB));
        world.vault.deny(DB);
        world.vault.identity = "other";

        watch(ofMinutes(3));

        assertThat(acts()).isEmpty();
    }

    @Test
    void aRestoredVaultHoldsAndAlarmsUntilTheLostSecretIsWrittenAgain() {
        Instant snapshot = now();
        var api = start(service("api").reads(CONFIG));
        var web = start(service("web").reads(DB));
        sweep();
        write(CONFIG);
        watch(ofMinutes(5));
        world.vault.restore(snapshot);

        watch(ofMinutes(3));
        wake(web);

        assertThat(acts()).containsExactly("REDEPLOY api");
        assertThat(hold(web).advice()).contains("restored from an older snapshot", "secret/config");
        assertThat(atRisk(web)).isTrue();
        assertThat(plan(api).reviewed().judged().findings())
                .anyMatch(finding -> finding.detail().contains("snapshot"));

        write(CONFIG);
        watch(ofMinutes(1));

        assertThat(acts()).contains("REDEPLOY web");
    }

    @Test
    void aVersionThatNoSweepSawInThisVaultHoldsNoOtherService() {
        Instant snapshot = now();
        var api = start(service("api").reads(CONFIG));
        var web = start(service("web").reads(DB));
        write(CONFIG);
        api.deploy();
        pass(ofMinutes(3));
        world.vault.restore(snapshot);

        watch(ofMinutes(1));

        assertThat(plan(api).reviewed().judged().findings())
                .anyMatch(finding -> finding.detail().contains("snapshot"));
        assertThat(acts()).containsExactly("REDEPLOY " + web.spec.id.name());
    }

    @Test
    void aTaskWithAnAgentWaitsOutASealThoughNoSecretNamesAVaultPath() {
        Secret peers = Secret.consul("peers");
        var withAgent = start(service("api").reads(peers).with(spec -> spec.agentContainer = true));
        write(peers);
        withAgent.tasks().forEach(EcsTask::restartAgent);
        pass(ofMinutes(1));
        world.vault.seal();

        watch(ofMinutes(3));

        assertThat(acts()).isEmpty();
        assertThat(hold(withAgent).advice()).contains("a new task needs Vault to start", "sealed");

        world.vault.unseal();
        watch(ofMinutes(1));

        assertThat(acts()).contains("REDEPLOY api");
    }
}
