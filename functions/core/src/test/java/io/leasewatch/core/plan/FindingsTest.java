package io.leasewatch.core.plan;

import static io.leasewatch.core.state.Control.Kind.PAUSE;
import static io.leasewatch.core.state.Event.Type.ACTION_HELD;
import static io.leasewatch.core.state.Event.Type.FINDING_OPENED;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.leasewatch.core.state.Event;
import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.InAWorld;
import io.leasewatch.core.world.Secret;
import java.util.List;
import org.junit.jupiter.api.Test;

/** When a finding opens and closes, and which hold is told of. */
class FindingsTest extends InAWorld {
    @Test
    void givesEachFindingItsOwnDeadline() {
        var api = start(service("api").tasks(1).reads(DB, CONFIG).labelled("change-mode=noop"));
        api.task(0).revoke();
        write(CONFIG);

        sweep();

        assertThat(events(FINDING_OPENED))
                .extracting(
                        event -> event.subject().secret(),
                        event -> event.subject().deadline())
                .containsExactly(tuple("config", null), tuple("db", now()));
    }

    @Test
    void keepsADeletionOpenThroughAnOutageAndClosesBothWhenTheyAreOver() {
        var api = start(service("api").reads(CONFIG).labelled("change-mode=noop"));
        world.vault.delete(CONFIG);
        sweep();
        world.vault.seal();
        sweep();
        assertThat(open(api)).containsExactly("config source-deleted", "config source-unreachable");

        world.vault.unseal();
        world.vault.write(CONFIG);
        sweep();

        assertThat(open(api)).containsExactly("config source-changed");
    }

    @Test
    void anOutageOfOneSecretHidesNothingOfAnother() {
        var peers = Secret.consul("peers");
        var api = start(service("api").tasks(1).reads(CONFIG, peers).labelled("change-mode=noop"));
        api.spec.confirms = true;
        world.vault.write(peers);
        api.task(0).restartAgent();
        pass(ofSeconds(2));
        sweep();
        api.task(0).reload();
        pass(ofSeconds(2));
        world.vault.seal();

        sweep();

        assertThat(open(api)).containsExactly("config source-unreachable");
    }

    @Test
    void closesAMissingReceiptWhenItComesThoughVaultIsSealed() {
        world.watchdog.receiptDelays = () -> List.of(ofMinutes(4));
        var api = start(service("api").reads(CONFIG, Secret.consul("peers")));
        sweep();
        assertThat(open(api)).as("a new task is given time to report").isEmpty();
        pass(ofMinutes(2));
        sweep();
        world.vault.seal();
        pass(ofMinutes(2));

        sweep();

        assertThat(open(api)).containsExactly("config no-evidence", "config source-unreachable");
    }

    @Test
    void aNewTaskThatNeverReportsDoesNotKeepAnOldFindingOpen() {
        var api = start(service("api").reads(CONFIG));
        write(CONFIG);
        world.latency = ofMillis(1);
        world.watchdog.receiptDelays = List::of;

        watch(ofMinutes(5));

        assertThat(open(api)).containsExactly("config no-evidence");
    }

    @Test
    void aFindingStaysOpenWhileItsTaskIsUnknown() {
        var api =
                start(service("api").reads(CONFIG).labelled("change-mode=noop").with(spec -> spec.receipts = false));
        write(CONFIG);
        sweep();
        world.vault.delete(CONFIG);

        sweep();

        assertThat(open(api)).containsExactly("config source-changed", "config source-deleted");
    }

    @Test
    void closesOneFindingWhileAnotherOfTheSameSecretStays() {
        var api = start(service("api")
                .tasks(1)
                .reads(CONFIG)
                .labelled("change-mode=noop")
                .with(spec -> spec.confirms = true));
        write(CONFIG);
        watch(ofMinutes(2));
        api.task(0).reload();
        write(CONFIG);

        sweep();

        assertThat(open(api)).containsExactly("config source-changed");
    }

    @Test
    void tellsOfAHoldThatMattersBeforeOneThatCanWait() {
        var api = start(service("api").reads(TLS, CONFIG).labelled("restart=stop"));
        api.task(0).restartAgent();
        world.vault.write(CONFIG);
        api.task(0).render(api.task(0).files.get(1));
        api.spec.confirms = true;
        api.task(0).reload();
        api.task(0).restartAgent();
        api.task(1).scaleInProtected = true;
        pass(ofSeconds(20));

        sweep();

        assertThat(events(ACTION_HELD))
                .extracting(event -> event.subject().heldBy(), Event::tasks)
                .containsExactly(tuple("protected", List.of("task/api-2")));
    }

    @Test
    void tellsOfEachNewHoldAndOfNoneWhileASiblingIsBeingFixed() {
        var api = start(service("api").reads(CONFIG).labelled("restart=stop"));
        world.vault.write(CONFIG);
        sweep();
        world.order(PAUSE, api, ofMinutes(2));

        watch(ofMinutes(6));

        assertThat(events(ACTION_HELD))
                .extracting(event -> event.subject().heldBy())
                .containsExactly("settling", "paused");
        assertThat(state(api).held()).isNull();
    }

    @Test
    void anOldUnknownDoesNotMakeANewStaleTaskARisk() {
        var api = start(service("api").reads(CONFIG, OTHER));
        world.vault.delete(OTHER);
        sweep();
        pass(ofHours(1));
        write(CONFIG);

        sweep();

        assertThat(atRisk(api)).isFalse();
    }

    @Test
    void aRestartThatCanWaitDoesNotHideADeadSecretInNoopMode() {
        var api = start(service("api").tasks(1).reads(TLS, DB).labelled("secret.db.change-mode=noop"));
        api.task(0).render(api.task(0).files.get(0));
        watch(ofMinutes(2));
        assertThat(atRisk(api)).isFalse();
        api.task(0).revoke(DB);

        sweep();

        assertThat(heldBy(api)).isEqualTo("not-due");
        assertThat(atRisk(api)).isTrue();
    }

    @Test
    void aClosedWindowDoesNotHideAReloadThatIsStuck() {
        var api = start(service("api")
                .tasks(1)
                .reads(CONFIG, OTHER)
                .labelled("window=Sat 23:00-23:30", "secret.other.change-mode=signal", "on-failure=alert")
                .with(spec -> spec.exec = false));
        write(CONFIG);
        watch(ofMinutes(2));
        assertThat(heldBy(api)).isEqualTo("window");
        write(OTHER);

        watch(ofMinutes(2));

        assertThat(heldBy(api)).isEqualTo("no-route");
    }

    @Test
    void aHoldThatOutlastsTheActByTimeIsARiskBeforeTheCredentialEnds() {
        world.vault.certificateLife = ofHours(1);
        var api = start(service("api").reads(TLS));
        world.order(PAUSE, api, ofHours(1));
        pass(ofMinutes(46));

        sweep();

        assertThat(atRisk(api)).isTrue();
        assertThat(world.watchdog.last.lookAgain()).containsValue(hold(api).until());
    }

    private List<String> open(EcsService service) {
        return state(service).findings().stream()
                .map(open -> open.key().toString())
                .sorted()
                .toList();
    }
}
