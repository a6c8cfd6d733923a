package io.leasewatch.core.leak;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.leasewatch.core.audit.HolderSearch;
import io.leasewatch.core.compare.SecretPath;
import io.leasewatch.core.world.InAWorld;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The time of a replacement's proof, and the proof that it gives, through the real sweep. */
class CutoffTest extends InAWorld {
    private HoldersReport holders(String path, Instant before) {
        return new HolderSearch(world.check(), world.ecs, world.vault, List::of)
                .run(
                        new Holders.Query(SecretPath.parse(path), before),
                        world.watchdog.settings,
                        false,
                        now().plusSeconds(60));
    }

    private Instant cutoff(String path, Instant given, Instant earlier) {
        return Cutoff.of(SecretPath.parse(path), holders(path, null), given, earlier, now())
                .time();
    }

    @Test
    void forLeasesItIsNow() {
        start(service("api").reads(DB));

        assertThat(cutoff(DB.path(), null, null)).isEqualTo(now());
    }

    @Test
    void refusesWhileTheLeakedValueIsTheCurrentOne() {
        start(service("api").reads(CONFIG));

        assertThatThrownBy(() -> cutoff(CONFIG.path(), null, null))
                .hasMessageContainingAll("would still read version 1", "write a new value first");
        assertThatThrownBy(() -> cutoff(CONFIG.path() + "?version=1", null, null))
                .hasMessageContaining("write a new value first");
        assertThatThrownBy(() -> cutoff(CONFIG.path(), now(), null)).hasMessageContaining("write a new value first");
    }

    @Test
    void theProofPassesOnceOnlyTheNewValueIsHeld() {
        start(service("api").reads(CONFIG));
        write(CONFIG);
        pass(ofMinutes(1));

        Instant time = cutoff(CONFIG.path(), null, null);

        assertThat(holders(CONFIG.path(), time).proof()).isOne();
        watch(ofMinutes(20));
        assertThat(holders(CONFIG.path(), time).proof()).isZero();
    }

    @Test
    void aStragglerOfAnOldRotationIsNoSignOfANewValueAndTheAdviceGivesTheRightTime() {
        start(service("parked").reads(CONFIG).labelled("change-mode=noop"));
        write(CONFIG);
        pass(ofHours(2));

        String refusal = catchThrowable(() -> cutoff(CONFIG.path(), null, null)).getMessage();
        Instant advised = Instant.parse(refusal.substring(refusal.indexOf("--before ") + 9));

        assertThat(cutoff(CONFIG.path(), advised, null))
                .isEqualTo(advised)
                .isEqualTo(cutoff(CONFIG.path() + "?version=1", null, null));
        assertThat(holders(CONFIG.path(), advised).unchanged()).isEmpty();
    }

    @Test
    void theValueThatAnsweredOneLeakIsNotNewForTheNext() {
        start(service("api").reads(CONFIG));
        write(CONFIG);
        pass(ofMinutes(1));
        Instant first = now();
        pass(ofMinutes(1));

        assertThatThrownBy(() -> cutoff(CONFIG.path(), null, first)).hasMessageContaining("would still read version 2");
        write(CONFIG);
        pass(ofSeconds(30));
        assertThat(cutoff(CONFIG.path(), null, first)).isAfter(first);
    }
}
