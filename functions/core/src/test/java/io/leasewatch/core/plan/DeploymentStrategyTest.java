package io.leasewatch.core.plan;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.fleet.Strategy;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.InAWorld;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Linear, canary and blue/green deployments keep old tasks long after the new ones are up. */
class DeploymentStrategyTest extends InAWorld {
    private static final Strategy LINEAR = new Strategy("linear", ofMinutes(54), ofMinutes(10), ZERO);
    private static final Strategy PAUSING = new Strategy("blue/green", ZERO, ZERO, ofHours(24));

    private EcsService leased(Duration life, Strategy strategy, String... labels) {
        world.vault.maxTtl = life;
        return start(service("api").reads(DB).labelled(labels).with(spec -> spec.strategy = strategy));
    }

    @Test
    void beginsEarlyEnoughForTheOldTasksToBeGoneBeforeTheirLeaseEnds() {
        var api = leased(ofHours(4), LINEAR);

        watch(ofMinutes(165));
        assertThat(acts()).isEmpty();
        watch(ofMinutes(73));

        assertThat(acts()).containsExactly("REDEPLOY api");
        assertThat(api.history.subList(0, 2)).allMatch(task -> task.stopped());
        assertThat(warnings(api)).isEmpty();
    }

    @Test
    void aMeasurementFromBeforeTheStrategyDoesNotShortenTheLead() {
        var api = leased(ofHours(4), LINEAR);
        sweep();
        remember(state(api).withRestarts(state(api).restarts().withRollout(ofMinutes(2))));

        watch(ofMinutes(175));

        assertThat(acts()).containsExactly("REDEPLOY api");
    }

    @Test
    void aDeploymentThatTakesAsLongAsItIsConfiguredToHasNotFailed() {
        var api = start(service("api").reads(CONFIG).with(spec -> spec.strategy = LINEAR));
        write(CONFIG);

        watch(ofMinutes(70));

        assertThat(events(Event.Type.ACTION_FAILED)).isEmpty();
        assertThat(events(Event.Type.ACTION_VERIFIED)).hasSize(1);
        assertThat(state(api).restarts().rollout()).isBetween(ofMinutes(64), ofMinutes(67));
    }

    @Test
    void warnsWhenNoRedeployCanBeInTime() {
        var api = leased(ofHours(2), LINEAR);
        sweep();

        assertThat(warnings(api)).singleElement().asString().contains("lives 2h", "can't keep up", "linear deployment");
    }

    @Test
    void aStopIsNoDeploymentSoTheStrategyDoesNotCount() {
        var api = leased(ofHours(2), LINEAR, "restart=stop");

        watch(ofMinutes(90));

        assertThat(acts()).isEmpty();
        assertThat(warnings(api)).isEmpty();
    }

    @Test
    void aPauseHookIsWarnedOfAndGivenAllTheTimeThereIs() {
        var api = leased(ofHours(4), PAUSING);
        watch(ofMinutes(118));
        assertThat(acts()).isEmpty();
        assertThat(warnings(api)).singleElement().asString().contains("pause hook");

        api.ignoresRestarts = true;
        watch(ofMinutes(3));
        assertThat(acts()).containsExactly("REDEPLOY api");
        assertThat(Duration.between(state(api).claim().at(), state(api).claim().verifyBy()))
                .isEqualTo(ofHours(24).plusMinutes(30));
    }
}
