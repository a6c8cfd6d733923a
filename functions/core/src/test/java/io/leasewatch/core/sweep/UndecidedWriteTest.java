package io.leasewatch.core.sweep;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.state.Control;
import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.InAWorld;
import io.leasewatch.core.world.Secret;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** How long a restart waits for a running Agent to show what a KV write changed. */
class UndecidedWriteTest extends InAWorld {
    private EcsService besideAnAgentThatTakes(Duration delay, Secret... secrets) {
        EcsService api = start(service("api").reads(secrets).with(spec -> {
            spec.agentContainer = true;
            spec.agentDelay = delay;
        }));
        write(CONFIG);
        sweep();
        assertThat(acts()).isEmpty();
        assertThat(heldBy(api)).isEqualTo("awaiting-render");
        return api;
    }

    @Test
    void aChangedRenderEndsTheWait() {
        besideAnAgentThatTakes(ofMinutes(1), CONFIG);
        pass(ofMinutes(1));
        sweep();
        assertThat(acts()).containsExactly("REDEPLOY api");
    }

    @Test
    void anAgentThatNeverRendersIsWaitedForOnlyUntilTheRenderTimeout() {
        besideAnAgentThatTakes(ofHours(10), CONFIG);
        watch(ofMinutes(6));
        assertThat(acts()).isEmpty();
        sweep();
        assertThat(acts()).containsExactly("REDEPLOY api");
    }

    @Test
    void expediteEndsTheWait() {
        besideAnAgentThatTakes(ofHours(10), CONFIG);
        world.order(Control.Kind.EXPEDITE, null, ofHours(1));
        sweep();
        assertThat(acts()).containsExactly("REDEPLOY api");
    }

    @Test
    void aDeadLeaseInTheSameTaskEndsTheWait() {
        besideAnAgentThatTakes(ofHours(10), CONFIG, DB).task(0).revoke();
        watch(ofMinutes(2));
        assertThat(acts()).hasSize(1);
    }
}
