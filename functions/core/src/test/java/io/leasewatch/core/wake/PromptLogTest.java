package io.leasewatch.core.wake;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.vaultlog.LogActivity;
import io.leasewatch.core.vaultlog.SampleLog;
import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.InAWorld;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What need not be asked of Vault while its log arrives promptly, and what takes over when it does not. */
class PromptLogTest extends InAWorld {
    private LogActivity activity = LogActivity.NONE;
    private EcsService api;

    @BeforeEach
    void aServiceThatASweepHasSeen() {
        world.vault.listable = true;
        world.vault.tokens = true;
        world.vault.leaseTtl = ofHours(12);
        world.watchdog.logActivity = () -> activity;
        api = start(service("api").tasks(2).reads(DB, CONFIG));
        start(service("other").reads(OTHER));
        sweep();
        log("read", "kv", "secret/data/config");
        world.vault.questions = 0;
        world.vault.lists = 0;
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
        world.watchdog.logActivity = () -> {
            throw new Unavailable("no route to the table");
        };
        world.vault.write(CONFIG);

        assertThat(world.watchdog.pulse()).containsExactly(api.spec.id);
    }
}
