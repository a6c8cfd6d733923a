package io.leasewatch.core.wake;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.vaultlog.LogActivity;
import io.leasewatch.core.vaultlog.SampleLog;
import io.leasewatch.core.vaultlog.TaskKey;
import io.leasewatch.core.vaultlog.VaultLog;
import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.InAWorld;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What need not be asked of Vault while its log arrives promptly, and what takes over when it does not. */
class PromptLogTest extends InAWorld {
    private LogActivity activity = LogActivity.NONE;
    private boolean unreadable;
    private EcsService api;

    @BeforeEach
    void aServiceThatASweepHasSeen() {
        world.vault.listable = true;
        world.vault.tokens = true;
        world.vault.leaseTtl = ofHours(12);
        world.watchdog.vaultLog = new VaultLog.Arriving() {
            @Override
            public Excerpt about(Collection<TaskKey> tasks, Collection<String> paths) {
                return new Excerpt(null, null, true, Map.of(), Map.of(), Set.of());
            }

            @Override
            public LogActivity activity() {
                if (unreadable) {
                    throw new Unavailable("no route to the table");
                }
                return activity;
            }
        };
        api = start(service("api").tasks(2).reads(DB, CONFIG));
        start(service("other").reads(OTHER));
        sweep();
        log("read", "kv", "secret/data/config");
        world.vault.questions = 0;
        world.vault.lists = 0;
        world.vault.leaseLookups = 0;
    }

    private void log(String operation, String type, String path) {
        String entry = """
                {"type": "response", "time": "%s", "request": {"operation": "%s", "mount_type": "%s", "path": "%s"}}""".formatted(now(), operation, type, path);
        activity = activity.and(SampleLog.reduce(List.of(entry)).activity(now()));
    }

    @Test
    void thePulseAsksVaultNothingWhileTheLogShowsNoChange() {
        assertThat(world.watchdog.pulse()).isEmpty();

        assertThat(world.vault.questions + world.vault.lists).isZero();
    }

    @Test
    void aWriteHasThePulseAskAboutThatSecretAlone() {
        world.vault.write(CONFIG);
        log("update", "kv", "secret/data/config");

        assertThat(world.watchdog.pulse()).containsExactly(api.spec.id);
        assertThat(world.vault.questions).isOne();
        assertThat(world.vault.lists).isZero();
    }

    @Test
    void theEntryOfAWriteWakesTheSweepForItsReadersWithNoCallToVault() {
        List<WakeUp.Delayed> sent = new ArrayList<>();
        var waker = new WriteWaker(world.table, sent::addAll, Clock.fixed(now(), ZoneOffset.UTC));

        assertThat(waker.wakeFor(activity)).isEmpty();
        log("update", "kv", "secret/data/unwatched");
        assertThat(waker.wakeFor(activity)).isEmpty();
        assertThat(sent).isEmpty();

        log("update", "kv", "secret/data/config");
        assertThat(waker.wakeFor(activity)).containsExactly(api.spec.id);
        assertThat(sent).singleElement().satisfies(each -> {
            assertThat(each.wakeUp().services()).containsExactly(api.spec.id);
            assertThat(each.delay()).isZero();
        });
        assertThat(world.vault.questions).isZero();
    }

    @Test
    void aRevocationThatIsLoggedBeforeItIsCarriedOutIsSeenAtTheNextBeat() {
        log("update", "system", "sys/leases/revoke");
        assertThat(world.watchdog.pulse()).isEmpty();
        api.task(0).revoke();
        pass(ofSeconds(10));

        assertThat(world.watchdog.pulse()).containsExactly(api.spec.id);
    }

    @Test
    void thePulseTakesOverFromALogThatIsQuietOrLate() {
        api.task(0).revoke();
        pass(LogActivity.PROMPT);

        assertThat(world.watchdog.pulse()).containsExactly(api.spec.id);
    }

    @Test
    void thePulseTakesOverFromALogThatCannotBeRead() {
        unreadable = true;
        world.vault.write(CONFIG);

        assertThat(world.watchdog.pulse()).containsExactly(api.spec.id);
    }

    private void sweepUnderAPromptLog(int minutes) {
        for (int minute = 0; minute < minutes; minute++) {
            pass(ofSeconds(60));
            log("read", "kv", "secret/data/config");
            sweep();
        }
    }

    @Test
    void withNoRightToListALeaseIsLookedUpOnlyNowAndThen() {
        world.vault.listable = false;

        sweepUnderAPromptLog(30);

        assertThat(world.vault.leaseLookups).as("of two leases").isBetween(2 * 3, 2 * 4);
    }

    @Test
    void withNoRightToListTheNextSweepFindsALoggedRevocation() {
        world.vault.listable = false;
        api.task(0).revoke();
        log("update", "system", "sys/leases/revoke");

        sweepUnderAPromptLog(1);

        assertThat(acts()).hasSize(1);
    }

    @Test
    void withNoRightToListTheNextSweepDoesNotTrustAQuietLog() {
        world.vault.listable = false;
        api.task(0).revoke();
        pass(ofSeconds(60));

        sweep();

        assertThat(acts()).hasSize(1);
    }

    @Test
    void aRevocationThatTheLogLostIsFoundWithinTenMinutes() {
        world.vault.listable = false;
        api.task(0).revoke();

        sweepUnderAPromptLog(10);

        assertThat(acts()).hasSize(1);
    }

    @Test
    void aListShowsAtTheNextSweepWhatTheLogLost() {
        api.task(0).revoke();

        sweepUnderAPromptLog(1);

        assertThat(acts()).hasSize(1);
    }
}
