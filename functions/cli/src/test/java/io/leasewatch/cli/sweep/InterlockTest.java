package io.leasewatch.cli.sweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.state.Memory;
import io.leasewatch.core.state.Store;
import java.lang.reflect.Proxy;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class InterlockTest {
    private final List<String> calls = new ArrayList<>();
    private final Store.Stored nothing = Store.Stored.nothing(new ServiceId("prod", "api"));
    private final Interlock interlock = new Interlock((Store) Proxy.newProxyInstance(
            getClass().getClassLoader(), new Class<?>[] {Store.class}, (proxy, method, arguments) -> {
                calls.add(method.getName());
                return method.getName().equals("lock") ? true : Optional.empty();
            }));

    @Test
    void anInterruptedLookFreesTheLockAndCanClaimNothingAfterwards() {
        interlock.lock("me", Instant.EPOCH, Instant.MAX);

        assertThat(interlock.abandon()).isTrue();

        assertThatThrownBy(() -> interlock.save(nothing, nothing.state())).isInstanceOf(Unavailable.class);
        assertThatThrownBy(() -> interlock.lock("me", Instant.EPOCH, Instant.MAX))
                .isInstanceOf(Unavailable.class);
        assertThatThrownBy(() -> interlock.remember(Memory.BLANK)).isInstanceOf(Unavailable.class);
        assertThat(calls).containsExactly("lock", "unlock");
    }

    @Test
    void aSweepThatMayHaveClaimedKeepsItsLock() {
        interlock.lock("me", Instant.EPOCH, Instant.MAX);
        interlock.save(nothing, nothing.state());

        assertThat(interlock.abandon()).isFalse();
        assertThat(calls).containsExactly("lock", "save");
    }
}
