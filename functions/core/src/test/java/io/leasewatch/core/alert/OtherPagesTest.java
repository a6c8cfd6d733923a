package io.leasewatch.core.alert;

import static io.leasewatch.core.state.Control.Kind.PAUSE;
import static io.leasewatch.core.state.Event.Type.AT_RISK;
import static io.leasewatch.core.state.Event.Type.AT_RISK_ENDED;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.InAWorld;
import io.leasewatch.core.world.Secret;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A page covers the services that wait for its cause, and no others. */
class OtherPagesTest extends InAWorld {
    private static final Secret THIRD = Secret.kv("third");

    private List<String> paged() {
        return events(AT_RISK).stream().map(page -> page.service().name()).toList();
    }

    private void sweepNowAndThen(Duration length) {
        for (long i = 0; i < length.toMinutes() / 4; i++) {
            sweep();
            pass(ofMinutes(4));
        }
    }

    private void fillTheBudgetForGood() {
        budget(1);
        start(service("stuck").tasks(1).reads(OTHER)).spec.boot = ofDays(1);
        write(OTHER);
        sweep();
    }

    private EcsService reading(String name, Secret... secrets) {
        return start(service(name).tasks(1).reads(secrets));
    }

    @Test
    void ofThoseThatWaitForOneSecretTheFirstByNameIsPaged() {
        reading("a", CONFIG);
        reading("b", CONFIG);
        reading("c", THIRD);
        fillTheBudgetForGood();
        write(CONFIG);
        write(THIRD);

        sweepNowAndThen(ofMinutes(90));

        assertThat(paged()).containsExactlyInAnyOrder("stuck", "a", "c");
    }

    @Test
    void aPageThatIsOpenCoversAServiceThatComesToWaitLaterWhateverItsName() {
        var late = reading("a", CONFIG);
        reading("b", CONFIG);
        fillTheBudgetForGood();
        late.hiddenFromListings = true;
        write(CONFIG);
        sweepNowAndThen(ofMinutes(40));

        late.hiddenFromListings = false;
        sweepNowAndThen(ofMinutes(80));

        assertThat(paged()).containsExactlyInAnyOrder("stuck", "b");
    }

    @Test
    void aPageForAnotherHoldCoversNobody() {
        world.order(PAUSE, reading("a", CONFIG), ofHours(9));
        reading("b", CONFIG);
        fillTheBudgetForGood();
        write(CONFIG);

        sweepNowAndThen(ofMinutes(90));

        assertThat(paged()).containsExactlyInAnyOrder("stuck", "a", "b");
    }

    @Test
    void aServiceThatIsPausedDoesNotWaitForTheHalt() {
        reading("a", CONFIG);
        var paused = reading("b", CONFIG);
        var halted = reading("c", CONFIG);
        world.order(PAUSE, paused, ofHours(9));
        world.lateFailures.write(CONFIG, ofSeconds(75), false);
        pass(ofSeconds(11));
        watch(ofMinutes(5));

        sweepNowAndThen(ofMinutes(70));

        assertThat(paged()).containsExactly("a", "b");
        assertThat(state(paused).risk().haltedBy()).isNull();
        assertThat(state(halted).risk().haltedBy().name()).isEqualTo("a");
    }

    @Test
    void aWaitThatIsCoveredIsStoredOnlyEachQuarterOfAnHour() {
        reading("a", CONFIG);
        var halted = reading("c", CONFIG);
        world.lateFailures.write(CONFIG, ofSeconds(75), false);
        pass(ofSeconds(11));

        watch(ofMinutes(10));
        assertThat(state(halted).coveredAt()).isNull();
        watch(ofMinutes(10));
        var first = state(halted).coveredAt();
        watch(ofMinutes(5));

        assertThat(state(halted).coveredAt()).isNotNull().isEqualTo(first);
    }

    @Test
    void theEndOfAPageNamesTheSourcesOfAllThatCameToBeAtRisk() {
        var api = reading("api", DB, TLS);
        world.order(PAUSE, api, ofHours(2));
        api.task(0).revoke(DB);
        watch(ofMinutes(1));
        api.task(0).revoke(TLS);
        watch(ofMinutes(1));

        api.deploy();
        watch(ofMinutes(4));

        assertThat(events(AT_RISK_ENDED).get(0).subject().sources()).containsExactly(DB.path(), TLS.path());
    }
}
