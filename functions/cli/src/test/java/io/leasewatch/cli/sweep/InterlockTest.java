package io.leasewatch.cli.sweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.state.Action;
import io.leasewatch.core.state.Claim;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.StackState;
import io.leasewatch.core.state.Store;
import io.leasewatch.core.state.SurgeState;
import java.lang.reflect.Proxy;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class InterlockTest {
    private final List<String> calls = new ArrayList<>();
    private final Store.Stored nothing = Store.Stored.nothing(new ServiceId("prod", "api"));
    private final ServiceState claiming = nothing.state()
            .withClaim(new Claim(Action.REDEPLOY, Instant.EPOCH, Instant.MAX, Instant.MAX, null, List.of(), null));
    private final InterruptibleStore interlock = new InterruptibleStore((Store) Proxy.newProxyInstance(
            getClass().getClassLoader(), new Class<?>[] {Store.class}, (proxy, method, arguments) -> {
                calls.add(method.getName());
                return method.getName().equals("lock") ? true : Optional.empty();
            }));

    @Test
    void anInterruptedLookFreesTheLockAndCanClaimNothingAfterwards() {
        interlock.lock("me", Instant.EPOCH, Instant.MAX);
        interlock.save(nothing, nothing.state());

        assertThat(interlock.abandon()).isTrue();

        assertThatThrownBy(() -> interlock.save(nothing, claiming)).isInstanceOf(Unavailable.class);
        assertThatThrownBy(() -> interlock.lock("me", Instant.EPOCH, Instant.MAX))
                .isInstanceOf(Unavailable.class);
        assertThatThrownBy(() -> interlock.remember(StackState.BLANK)).isInstanceOf(Unavailable.class);
        assertThat(calls).containsExactly("lock", "save", "unlock");
    }

    @Test
    void aSweepThatHasClaimedKeepsItsLockToRecordTheOutcomeButClaimsNoMore() {
        interlock.lock("me", Instant.EPOCH, Instant.MAX);
        interlock.save(nothing, claiming);

        assertThat(interlock.abandon()).isFalse();

        assertThatThrownBy(() -> interlock.save(nothing, claiming)).isInstanceOf(Unavailable.class);
        interlock.save(new Store.Stored(claiming, "1", null), claiming);
        assertThat(calls).containsExactly("lock", "save", "save");
    }

    @Test
    void aStepOfASurgeCountsAsAClaim() {
        SurgeState raised = SurgeState.of(1, 2, Map.of());
        var stored = new Store.Stored(claiming.withClaim(claiming.claim().withSurge(raised)), "1", null);
        var step = new SurgeState.Step(Instant.EPOCH, true, null);

        interlock.save(stored, claiming.withClaim(claiming.claim().withSurge(raised.withStep(step))));

        assertThat(interlock.abandon()).isFalse();
    }

    @Test
    void forwardsEveryMethodOfTheStoreEvenThoseThatHaveADefault() {
        assertThat(Store.class.getMethods())
                .allSatisfy(method -> assertThat(InterruptibleStore.class
                                .getMethod(method.getName(), method.getParameterTypes())
                                .getDeclaringClass())
                        .isEqualTo(InterruptibleStore.class));
    }
}
