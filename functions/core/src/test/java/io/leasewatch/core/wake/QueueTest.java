package io.leasewatch.core.wake;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.EcsTask;
import io.leasewatch.core.world.InAWorld;
import io.leasewatch.core.world.Secret;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What wakes a sweep, and who gets a budget slot when one is freed. */
class QueueTest extends InAWorld {
    /** Runs the schedule with its wake-ups, as the stack does. */
    private void runFor(Duration length) {
        world.watchdog.wakeUps = true;
        watch(length);
    }

    @Test
    void aFreedSlotGoesToTheDeadLeaseAndNotToTheServiceThatWasWoken() {
        budget(1);
        var first = start(service("first").reads(DB));
        var dead = start(service("second").reads(DB));
        var routine = start(service("routine").reads(CONFIG));
        first.task(0).revoke();
        dead.task(0).revoke();
        sweep();
        write(CONFIG);
        pass(ofSeconds(30));

        world.watchdog.sweep(WakeUp.forServices(List.of(first.spec.id, routine.spec.id), now())
                .get(0)
                .wakeUp());

        assertThat(acts()).containsExactly("REDEPLOY first", "REDEPLOY second");
    }

    @Test
    void aQueueOfRevokedServicesTakesLittleLongerThanItsRollouts() {
        List<EcsService> all = IntStream.range(0, 60)
                .mapToObj(i -> service("s" + i).tasks(1).reads(DB).start())
                .toList();
        pass(ofMinutes(1));
        // One task of two is dead, so each restart takes a slot.
        all.forEach(service -> service.scale(2));
        pass(ofMinutes(1));
        all.forEach(service -> service.task(0).revoke());

        // Twelve rounds of five, at 30 seconds each, are six minutes. A fifth more is allowed.
        runFor(ofMinutes(7));
        pass(ofSeconds(12));

        assertThat(all).allMatch(EcsService::current);
    }

    @Test
    void aDeletedServicesSecretStopsWakingSweepsThoughAnotherPathCannotBeRead() {
        var api = start(service("api").reads(CONFIG));
        var web = start(service("web").reads(OTHER));
        sweep();
        api.delete();
        web.hiddenFromListings = true;
        world.vault.write(CONFIG);
        pass(ofMinutes(2));
        assertThat(world.watchdog.pulse()).containsExactly(api.spec.id);

        wake(api);

        assertThat(world.watchdog.pulse()).isEmpty();
    }

    @Test
    void aServiceThatCannotBeSeenIsNotWokenOnEveryBeat() {
        var api = start(service("api").reads(CONFIG));
        sweep();
        api.hiddenFromListings = true;
        write(CONFIG);

        wake(api);

        assertThat(world.watchdog.pulse()).isEmpty();
    }

    @Test
    void aTaskWhoseFileFlapsStartsOnlyAFewSweeps() {
        Secret flapping = Secret.consul("routes");
        EcsTask task = start(service("api").tasks(1).reads(flapping).labelled("change-mode=noop"))
                .task(0);
        world.watchdog.wakeUps = true;

        for (int i = 0; i < 100; i++) {
            world.vault.write(flapping);
            task.render(task.files.get(0));
            pass(ofSeconds(5));
        }
        assertThat(world.watchdog.sweeps).isEqualTo(3);

        pass(ofMinutes(2));
        world.vault.write(flapping);
        task.render(task.files.get(0));
        pass(ofSeconds(5));
        assertThat(world.watchdog.sweeps).isEqualTo(4);
    }

    @Test
    void aSightingThatNoTaskHasUsedFor45DaysIsRemovedAndOneInUseIsKept() {
        var api = start(service("api").reads(Secret.injected("old")));
        start(service("web").reads(Secret.injected("used")));
        sweep();
        api.delete();

        pass(ofDays(44));
        sweep();
        assertThat(world.table.changeRecords()).hasSize(2);
        pass(ofDays(2));
        sweep();

        assertThat(world.table.changeRecords()).containsOnlyKeys("copy:secret/used");
    }
}
