package io.leasewatch.core.plan;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.world.EcsTask;
import io.leasewatch.core.world.InAWorld;
import io.leasewatch.core.world.Secret;
import io.leasewatch.core.world.Spec;
import org.junit.jupiter.api.Test;

/** Signals that are delivered, and still may not give the app its new secret. */
class UnprovenReloadTest extends InAWorld {

    @Test
    void anAppThatConfirmsAndIgnoresOneSignalIsRestarted() {
        var api = start(signalled(1).reads(CONFIG).labelled("confirm=2m").with(spec -> spec.confirms = true));
        write(CONFIG);
        watch(ofMinutes(5));
        assertThat(acts()).containsExactly("SIGNAL api-1");
        assertThat(state(api).findings()).isEmpty();

        api.spec.reaction = Spec.Reaction.IGNORES;
        write(CONFIG);
        watch(ofMinutes(3));
        assertThat(acts()).as("while it has time to confirm").containsExactly("SIGNAL api-1", "SIGNAL api-1");
        assertThat(state(api).findings()).isNotEmpty();

        watch(ofMinutes(6));
        assertThat(acts()).containsExactly("SIGNAL api-1", "SIGNAL api-1", "REDEPLOY api");
        assertThat(api.current()).isTrue();
    }

    @Test
    void anUnconfirmedSignalIsHeldWithItsReasonWhereNoRestartIsAllowed() {
        var api = start(signalled(1)
                .reads(CONFIG)
                .labelled("confirm=30s", "on-failure=alert")
                .with(spec -> spec.reaction = Spec.Reaction.IGNORES));
        write(CONFIG);

        watch(ofMinutes(8));

        assertThat(acts()).containsExactly("SIGNAL api-1");
        assertThat(hold(api).why()).isEqualTo("the signal was delivered, and the app noted no load within 30s");
    }

    @Test
    void aFileThatBecameTheEnvironmentGetsARestartAndNoSignal() {
        var api = start(signalled(1).reads(CONFIG).with(spec -> spec.envFiles = true));
        sweep();
        assertThat(plan(api).reviewed().judged().tasks().get(0).warnings())
                .singleElement()
                .asString()
                .contains("exec --env-file");
        write(CONFIG);

        watch(ofMinutes(6));

        assertThat(acts()).containsExactly("REDEPLOY api");
    }

    private Spec withAnAgentAndNoHook() {
        return signalled(1).with(spec -> {
            spec.receipts = false;
            spec.agentContainer = true;
        });
    }

    @Test
    void withNoReceiptTheSignalWaitsOutTheAgentsTimeToRender() {
        var api = start(withAnAgentAndNoHook().reads(CONFIG));
        write(CONFIG);

        watch(ofMinutes(5));
        assertThat(heldBy(api)).isEqualTo("awaiting-render");
        api.tasks().forEach(task -> task.render(task.files.get(0)));

        watch(ofMinutes(6));
        assertThat(acts()).containsExactly("SIGNAL api-1");
        assertThat(api.current()).isTrue();
        assertThat(state(api).findings()).isEmpty();
    }

    @Test
    void withNoReceiptASecretThatTheAgentRendersAtNoKnownTimeGetsARestart() {
        var key = Secret.kv1("key");
        var api = start(withAnAgentAndNoHook().reads(key));
        sweep();
        write(key);

        watch(ofMinutes(10));

        assertThat(acts()).containsExactly("REDEPLOY api");
        assertThat(api.current()).isTrue();
    }

    @Test
    void driftInAnAgentsFileWithNoSourcesGetsOneRestart() {
        var file = Secret.consul("routes");
        var api = start(service("api").reads(file).with(spec -> spec.agentContainer = true));
        write(file);
        api.tasks().forEach(EcsTask::restartAgent);

        watch(ofMinutes(60));

        assertThat(acts()).containsExactly("REDEPLOY api");
        assertThat(state(api).failures().attempts()).isEmpty();
    }
}
