package io.leasewatch.core.sweep;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.state.Control;
import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.EcsTask;
import io.leasewatch.core.world.InAWorld;
import io.leasewatch.core.world.Secret;
import java.time.Duration;
import java.util.List;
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

    @Test
    void aYoungTaskIsGivenTimeToSendItsFirstReceipt() {
        world.watchdog.receiptDelays = () -> List.of(ofMinutes(3));
        start(service("api").reads(CONFIG).with(spec -> spec.agentContainer = true));
        world.vault.rewrite(CONFIG, true);

        watch(ofMinutes(10));

        assertThat(acts()).isEmpty();
    }

    @Test
    void aTaskThatHasSentNoReceiptForLongIsNotWaitedFor() {
        world.watchdog.receiptDelays = List::of;
        start(service("api").reads(CONFIG).with(spec -> spec.agentContainer = true));
        pass(ofMinutes(10));
        write(CONFIG);

        sweep();

        assertThat(acts()).containsExactly("REDEPLOY api");
    }

    @Test
    void aSiblingThatLacksAnEarlierWriteSaysNothingOfALaterOne() {
        var api = start(service("api").reads(CONFIG).labelled("restart=stop").with(spec -> {
            spec.agentContainer = true;
            spec.agentDelay = ofHours(10);
        }));
        EcsTask old = api.task(0);
        write(CONFIG);
        api.task(1).loseHost();
        pass(ofMinutes(2));
        EcsTask young = api.task(1);
        world.vault.rewrite(CONFIG, false);
        old.render(old.files.get(0));
        pass(ofSeconds(20));

        sweep();

        assertThat(plan(api).decisions().get(young.arn).hold().by()).isEqualTo("awaiting-render");
        assertThat(acts()).containsExactly("STOP " + old);
    }
}
