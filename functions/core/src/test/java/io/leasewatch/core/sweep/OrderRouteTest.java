package io.leasewatch.core.sweep;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.state.Action;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.world.Act;
import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.EcsTask;
import io.leasewatch.core.world.Fault;
import io.leasewatch.core.world.InAWorld;
import io.leasewatch.core.world.Spec;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Reloads by an order to the task's reporter, in tasks that neither ECS Exec nor Run Command can reach. */
class OrderRouteTest extends InAWorld {
    private Spec ordered(int tasks) {
        return signalled(tasks).reads(CONFIG).with(spec -> {
            spec.takesOrders = true;
            spec.exec = false;
            spec.agentDelay = ofMinutes(5);
        });
    }

    private Stream<Action> actions() {
        return world.ecs.acts.stream().map(Act::action);
    }

    @Test
    void hurriesTheRenderAndReloadsOneTaskBeforeItsSiblings() {
        EcsService api = start(ordered(3));
        write(CONFIG);

        watch(ofMinutes(2));
        assertThat(actions()).containsExactly(Action.SIGNAL);
        watch(ofMinutes(4));

        assertThat(actions()).containsExactly(Action.SIGNAL, Action.SIGNAL, Action.SIGNAL);
        assertThat(api.tasks()).allMatch(EcsTask::current);
        assertThat(world.orders.requests).hasSize(3);
        assertThat(state(api).claim()).isNull();
    }

    @Test
    void postsToAnAppThatHasOnlyAUrl() {
        EcsService api = start(ordered(1).labelled("change-mode=http", "change-url=:8080/reload"));
        write(CONFIG);

        watch(ofMinutes(4));

        assertThat(actions()).containsExactly(Action.HTTP);
        assertThat(api.tasks()).allMatch(EcsTask::current);
    }

    @Test
    void restartsAnHttpAppThatTakesNoOrdersSinceExecCannotPost() {
        EcsService api = start(signalled(1).reads(CONFIG).labelled("change-mode=http", "change-url=:8080/reload"));
        sweep();
        assertThat(warnings(api)).anyMatch(warning -> warning.contains("run leasewatch onboard"));
        write(CONFIG);

        watch(ofMinutes(4));

        assertThat(actions()).containsExactly(Action.REDEPLOY);
    }

    @Test
    void usesAnotherRouteForACommandThatTheTaskDoesNotList() {
        EcsService api = start(ordered(1).labelled("change-signal=SIGUSR1").with(spec -> spec.exec = true));
        write(CONFIG);

        watch(ofMinutes(4));

        assertThat(actions()).containsExactly(Action.SIGNAL);
        assertThat(api.tasks()).allMatch(EcsTask::current);
    }

    @Test
    void replacesAnAppThatIgnoresItsSignalWithNoConfirmLabel() {
        EcsService api = start(ordered(1).with(spec -> spec.reaction = Spec.Reaction.IGNORES));
        write(CONFIG);

        watch(ofMinutes(6));

        assertThat(actions()).containsExactly(Action.SIGNAL, Action.REDEPLOY);
        assertThat(failedRemedies()).anyMatch(why -> why.contains("nothing opened the file of the secret config"));
        assertThat(api.tasks()).allMatch(EcsTask::current);
    }

    @Test
    void sendsALateOrderAgainAndCountsNoFailure() {
        EcsService api = start(ordered(1));
        write(CONFIG);
        watch(ofMinutes(1));
        world.orders.delay = () -> ofSeconds(75);
        watch(ofMinutes(1));
        world.orders.delay = () -> ofSeconds(2);

        watch(ofMinutes(4));

        assertThat(actions()).containsExactly(Action.SIGNAL, Action.SIGNAL);
        assertThat(api.tasks().get(0).reloads).isOne();
        assertThat(failedRemedies()).isEmpty();
    }

    @Test
    void restartsATaskWhoseOrdersAreAllLost() {
        EcsService api = start(ordered(1));
        world.orders.delay = () -> null;
        write(CONFIG);

        watch(ofMinutes(20));

        assertThat(actions()).startsWith(Action.SIGNAL).endsWith(Action.REDEPLOY);
        assertThat(api.tasks()).allMatch(EcsTask::current);
    }

    @Test
    void aSignalThatKillsTheAppIsNotSentToItsSiblingsThoughNoOutcomeCame() {
        start(ordered(3).with(spec -> spec.reaction = Spec.Reaction.DIES));
        write(CONFIG);
        watch(ofMinutes(1));
        world.watchdog.receiptDelays = List::of;

        watch(ofMinutes(6));

        assertThat(actions()).containsOnlyOnce(Action.SIGNAL);
    }

    @Test
    void waitsForTheReceiptWhenTheWritesReplyIsLost() {
        EcsService api = start(ordered(1));
        fail("OrderTable.order", Fault.LOST_REPLY);
        write(CONFIG);

        watch(ofMinutes(5));

        assertThat(api.tasks().get(0).reloads).isOne();
        assertThat(failedRemedies()).isEmpty();
    }

    @Test
    void hurriesNoAgentWhereItMayNotAct() {
        EcsService paused = start(ordered(1));
        start(service("quiet").reads(CONFIG).labelled("change-mode=noop").with(spec -> spec.takesOrders = true));
        world.order(Control.Kind.PAUSE, paused, ofMinutes(1));
        write(CONFIG);
        watch(ofMinutes(1));
        world.watchdog.settings = new Settings(List.of(), false, 5, Set.of(), List.of(), null);

        watch(ofMinutes(2));

        assertThat(world.orders.requests).isEmpty();
    }

    @Test
    void neverAsksForAVersionThatIsDeleted() {
        start(ordered(1));
        write(CONFIG);
        world.vault.delete(CONFIG);

        watch(ofMinutes(2));

        assertThat(world.orders.requests).isEmpty();
    }

    @Test
    void anOrderThatMayNotHaveBeenWrittenIsNoRemedyUnderWay() {
        EcsService api = start(ordered(1));
        fail("OrderTable.order", Fault.THROTTLED);
        write(CONFIG);

        watch(ofMinutes(2));

        assertThat(state(api).claim().stalled()).isTrue();
    }
}
