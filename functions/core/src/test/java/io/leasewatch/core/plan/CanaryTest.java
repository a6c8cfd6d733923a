package io.leasewatch.core.plan;

import static io.leasewatch.core.state.Control.Kind.PAUSE;
import static io.leasewatch.core.state.Control.Kind.RESET;
import static io.leasewatch.core.state.Event.Type.ACTION_HELD;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.world.InAWorld;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A changed source goes to one service first. There is no soak here; {@code WavesTest} has that. */
class CanaryTest extends InAWorld {
    CanaryTest() {
        world.tags.put("leasewatch.soak", "0");
    }

    @Test
    void letsTheOthersTakeAChangeTogetherOnceTheCanaryIsFresh() {
        Stream.of("a", "b", "c").forEach(name -> start(service(name).reads(CONFIG)));
        write(CONFIG);

        sweep();
        sweep();
        assertThat(acts()).containsExactly("REDEPLOY a");

        pass(ofMinutes(1));
        sweep();
        assertThat(acts()).containsExactly("REDEPLOY a", "REDEPLOY b", "REDEPLOY c");

        watch(ofMinutes(3));
        write(CONFIG);
        sweep();
        assertThat(acts()).as("the next version needs a canary of its own").hasSize(4);
    }

    @Test
    void startsNoSecondCanaryWhileTheFirstIsBusyWithAnEarlierVersion() {
        start(service("api").reads(CONFIG)).spec.boot = ofMinutes(10);
        var web = start(service("web").reads(CONFIG));
        write(CONFIG);
        sweep();
        write(CONFIG);

        watch(ofMinutes(3));

        assertThat(hold(web).why()).isEqualTo("until prod/api has stayed healthy and fresh with secret/config");
    }

    @Test
    void takesARestartForAnotherSecretAsTheCanaryOfAChangeThatItBringsAlong() {
        var api = start(service("api").reads(DB, CONFIG).labelled("secret.config.change-mode=noop"));
        var web = start(service("web").reads(CONFIG));
        write(CONFIG);
        api.task(0).revoke();

        sweep();

        assertThat(acts()).containsExactly("REDEPLOY api");
        assertThat(heldBy(web)).isEqualTo("canary");
    }

    @Test
    void theCanaryYieldsToADeadCredential() {
        start(service("api").reads(CONFIG));
        var web = start(service("web").reads(CONFIG, DB));
        write(CONFIG);
        sweep();
        web.task(0).revoke();

        sweep();

        assertThat(acts()).containsExactly("REDEPLOY api", "REDEPLOY web");
    }

    @Test
    void aCanaryThatIsScaledToNothingProvesNothingAndHoldsNobody() {
        var api = start(service("api").reads(CONFIG));
        start(service("web").reads(CONFIG));
        var third = start(service("www").reads(CONFIG));
        write(CONFIG);
        sweep();
        api.scale(0);

        sweep();

        assertThat(acts()).containsExactly("REDEPLOY api", "REDEPLOY web");
        assertThat(state(api).restarts().rollout()).isNull();
        assertThat(details(ACTION_HELD)).hasSize(2);
        assertThat(heldBy(third)).isEqualTo("canary");
    }

    @Test
    void aCanaryWhoseSourceCannotBeReadProvesNothing() {
        var api = start(service("api").reads(CONFIG).with(spec -> spec.staleAtBirth = true));
        write(CONFIG);
        watch(ofMinutes(5));
        world.vault.seal();

        sweep();

        assertThat(state(api).trials().values()).singleElement().matches(trial -> !trial.proven());
    }

    @Test
    void aResetLetsAnotherServiceBeTheCanary() {
        var api = start(service("api").reads(CONFIG).with(spec -> spec.staleAtBirth = true));
        var web = start(service("web").reads(CONFIG));
        write(CONFIG);
        watch(ofMinutes(10));
        assertThat(heldBy(web)).isEqualTo("canary");

        world.order(PAUSE, api, ofHours(1));
        world.order(RESET, api, null);
        watch(ofMinutes(2));

        assertThat(web.current()).isTrue();
    }

    @Test
    void aCanaryProvesAChangeThoughSomethingElseOfItsIsStale() {
        var api = start(service("api").reads(CONFIG, TLS, OTHER).labelled("secret.other.change-mode=noop"));
        start(service("web").reads(CONFIG));
        write(CONFIG);
        sweep();
        pass(ofSeconds(40));
        api.task(0).restartAgent();
        write(OTHER);

        sweep();

        assertThat(acts()).containsExactly("REDEPLOY api", "REDEPLOY web");
    }

    @ParameterizedTest
    @ValueSource(strings = {"reset", "scale-in", "another restart"})
    void aProofOutlastsWhatBecomesOfTheCanary(String then) {
        var api = start(service("api").reads(CONFIG));
        Stream.of("b", "c")
                .forEach(name -> world.order(PAUSE, start(service(name).reads(CONFIG)), ofHours(1)));
        write(CONFIG);
        watch(ofMinutes(2));
        switch (then) {
            case "reset" -> world.order(RESET, api, null);
            case "scale-in" -> api.scale(0);
            default -> {
                api.spec.staleAtBirth = true;
                api.task(0).restartAgent();
            }
        }
        watch(ofMinutes(2));
        world.table.controls.clear();

        sweep();

        assertThat(acts()).contains("REDEPLOY b", "REDEPLOY c");
    }

    @Test
    void aCanaryThatTimedOutStillHoldsTheNextVersion() {
        start(service("api").reads(CONFIG).labelled("rollout-timeout=3m")).spec.boot = ofHours(1);
        var web = start(service("web").reads(CONFIG));
        write(CONFIG);
        watch(ofMinutes(4));
        write(CONFIG);

        sweep();

        assertThat(heldBy(web)).isEqualTo("canary");
    }

    @Test
    void servicesTakeTurnsAsTheCanaryOfASecretThatNeverStopsChanging() {
        start(service("api").reads(CONFIG));
        start(service("web").reads(CONFIG));

        for (int minute = 0; minute < 12; minute++) {
            write(CONFIG);
            watch(ofMinutes(1));
        }

        assertThat(acts()).startsWith("REDEPLOY api", "REDEPLOY web", "REDEPLOY api");
    }

    @Test
    void aCanaryThatIsIdleDoesNotHoldTheNextVersion() {
        start(service("api").reads(CONFIG).with(spec -> spec.staleAtBirth = true));
        start(service("web").reads(CONFIG));
        write(CONFIG);
        watch(ofMinutes(4));
        write(CONFIG);

        sweep();

        assertThat(acts()).endsWith("REDEPLOY web");
    }
}
