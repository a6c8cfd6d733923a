package io.leasewatch.core.verify;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.world.InAWorld;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A closed finding says whether it was fixed. */
class OutcomeTest extends InAWorld {
    @ParameterizedTest
    @CsvSource({
        "is deployed, FIXED, fixed after",
        "ignores the secret, UNWATCHED, may still be stale",
        "opts out, UNWATCHED, may still be stale",
        "leaves the stack's clusters, UNWATCHED, may still be stale",
        "is deleted, GONE, its tasks are gone",
        "is scaled to zero, GONE, its tasks are gone",
        "loses its cluster, GONE, its tasks are gone"
    })
    void whenAStaleService(String fate, Event.Closure outcome, String words) {
        var api = start(service("api").reads(CONFIG, DB).labelled("change-mode=noop"));
        write(CONFIG);
        sweep();
        switch (fate) {
            case "is deployed" -> api.deploy();
            case "ignores the secret" -> api.tags.put("leasewatch.secret.config.ignore", "true");
            case "opts out" -> api.tags.put("leasewatch.ignore", "true");
            case "is deleted" -> api.delete();
            case "is scaled to zero" -> api.scale(0);
            case "loses its cluster" -> world.ecs.deletedClusters.add("prod");
            default -> world.watchdog.settings = new Settings(List.of("edge"), true, 5, Set.of(), List.of(), null);
        }

        watch(ofMinutes(3));

        assertThat(events(Event.Type.FINDING_CLOSED)).isNotEmpty().allSatisfy(event -> {
            assertThat(event.subject().outcome()).isEqualTo(outcome);
            assertThat(event.detail()).contains(words);
        });
    }

    @Test
    void aLeaseThatGoesFromExpiringToGoneIsNotFixed() {
        var api = start(service("api").tasks(1).reads(DB).labelled("change-mode=noop"));
        api.task(0).restartAgent();

        watch(ofMinutes(40));

        assertThat(events(Event.Type.FINDING_OPENED))
                .extracting(event -> event.subject().reason())
                .contains(Reason.LEASE_EXPIRING, Reason.LEASE_GONE);
        assertThat(events(Event.Type.FINDING_CLOSED)).isEmpty();
    }
}
