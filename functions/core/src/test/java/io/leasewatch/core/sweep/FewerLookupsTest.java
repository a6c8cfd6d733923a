package io.leasewatch.core.sweep;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.scan.TermMemory;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.world.Delays;
import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.Fault;
import io.leasewatch.core.world.InAWorld;
import io.leasewatch.core.world.Value;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a warm function need not ask Vault again, and all that it still must. */
class FewerLookupsTest extends InAWorld {
    @BeforeEach
    void leasesOfADayWithTokens() {
        world.vault.listable = true;
        world.vault.tokens = true;
        world.vault.leaseTtl = ofHours(24);
        world.vault.maxTtl = ofDays(30);
    }

    /** A service that one sweep has seen. The counts begin after that. */
    private EcsService known(int tasks) {
        EcsService api = start(service("api").tasks(tasks).reads(DB, CONFIG));
        sweep();
        world.vault.leaseLookups = 0;
        world.vault.tokenLookups = 0;
        world.vault.lists = 0;
        return api;
    }

    private static Value leaseOf(EcsService service) {
        return service.task(0).files.stream()
                .filter(file -> file.secret.equals(DB))
                .findFirst()
                .orElseThrow()
                .loaded;
    }

    private void sweepEachMinute(Duration length) {
        pass(ofMinutes(1));
        watch(length);
    }

    @Test
    void eachSweepListsOnceAndEachLeaseAndTokenIsLookedUpOnceInARotation() {
        known(60);

        sweepEachMinute(ofMinutes(10));
        assertThat(world.vault.leaseLookups).as("a third of the way round").isBetween(10, 30);

        watch(TermMemory.ROTATION.minusMinutes(10));
        assertThat(world.vault.lists).isEqualTo(30);
        assertThat(world.vault.leaseLookups).isEqualTo(60);
        assertThat(world.vault.tokenLookups).isEqualTo(60);
    }

    @Test
    void withoutTheRightEveryLeaseIsLookedUpAndTokensOnlyInTheirTurn() {
        world.vault.listable = false;
        known(6);

        sweepEachMinute(TermMemory.ROTATION);

        assertThat(world.vault.leaseLookups).isEqualTo(6 * 30);
        assertThat(world.vault.tokenLookups).isEqualTo(6);
        assertThat(world.table.leaseWatches()).isEmpty();
    }

    @Test
    void aListThatFailsIsReplacedByLookups() {
        EcsService api = known(3);
        fail("Reader.leasesFrom", Fault.ERROR);
        api.task(0).revoke();

        sweep();

        assertThat(acts()).hasSize(1);
    }

    @Test
    void aColdFunctionLooksUpEverything() {
        known(6);
        world.watchdog.instance = () -> 1;

        sweep();

        assertThat(world.vault.leaseLookups).isEqualTo(6);
        assertThat(world.vault.tokenLookups).isEqualTo(6);
    }

    @Test
    void aRevokedLeaseIsSeenByTheNextSweepWhichLooksUpItsWholeServiceBeforeItActs() {
        EcsService api = known(6);
        api.task(0).revoke();

        sweep();

        assertThat(acts()).hasSize(1);
        assertThat(world.vault.leaseLookups).isEqualTo(6);
        assertThat(world.vault.tokenLookups).isEqualTo(6);
    }

    @Test
    void nothingIsDoneWhileARememberedAnswerCannotBeConfirmed() {
        EcsService api = known(2);
        world.delays.of = (call, arguments) ->
                arguments.stream().anyMatch(Question.OfLease.class::isInstance) ? Delays.FOREVER : Duration.ZERO;
        write(CONFIG);

        sweep();

        assertThat(acts()).isEmpty();
        assertThat(heldBy(api)).isEqualTo("source-unavailable");
    }

    @Test
    void aLeaseThatStaysListedAfterItsRevocationIsSeenWithinTheRotation() {
        EcsService api = known(2);
        world.vault.failToRevoke(leaseOf(api));
        api.task(0).revoke();

        sweepEachMinute(TermMemory.ROTATION);

        assertThat(acts()).hasSize(1);
    }

    @Test
    void anInstanceThatRemembersALeaseDoesNotCloseWhatAnotherHasFound() {
        EcsService api = known(2);
        world.order(Control.Kind.PAUSE, api, ofHours(1));
        world.vault.failToRevoke(leaseOf(api));
        api.task(0).revoke();
        world.watchdog.instance = () -> 1;
        sweep();
        world.watchdog.instance = () -> 0;

        sweep();

        assertThat(events(Event.Type.FINDING_OPENED)).hasSize(1);
        assertThat(events(Event.Type.FINDING_CLOSED)).isEmpty();
    }

    @Test
    void aSealedVaultIsNotHiddenByWhatIsRemembered() {
        known(2);
        world.vault.seal();

        sweep();

        assertThat(world.watchdog.last.check().observation().answers().values())
                .allMatch(Answer.Unreachable.class::isInstance);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCeilingIsActedOnWhenItsLeadTimeBegins(boolean ofTheToken) {
        world.vault.leaseTtl = ofHours(1);
        if (ofTheToken) {
            world.vault.tokenMaxTtl = ofHours(2);
        } else {
            world.vault.maxTtl = ofHours(2);
        }
        EcsService api = known(1);
        Instant actBy = leaseOf(api).createdAt.plus(ofHours(2)).minus(ofMinutes(15));

        sweepEachMinute(ofHours(2));

        assertThat(world.ecs.acts.get(0).at()).isBetween(actBy, actBy.plus(ofMinutes(1)));
    }

    @Test
    void aRenewalThatHasHappenedWakesNoSweep() {
        world.vault.leaseTtl = ofMinutes(40);
        world.watchdog.wakeUps = true;
        known(4);
        int sweeps = world.watchdog.sweeps;

        sweepEachMinute(ofHours(3));

        assertThat(world.watchdog.sweeps - sweeps).isEqualTo(180);
    }

    @Test
    void thePulseWakesTheServiceOfARevokedLeaseAndNoOther() {
        start(service("other").reads(DB));
        EcsService api = known(2);
        world.watchdog.wakeUps = true;
        assertThat(world.watchdog.pulse()).isEmpty();
        api.task(0).revoke();

        assertThat(world.watchdog.pulse()).containsExactly(api.spec.id);
        pass(ofSeconds(1));

        assertThat(world.ecs.acts).singleElement().matches(act -> act.service().equals(api));
    }

    @Test
    void thePulseWakesOnceForALeaseWhileNoSweepRuns() {
        known(2).task(0).revoke();

        assertThat(world.watchdog.pulse()).hasSize(1);
        assertThat(world.watchdog.pulse()).isEmpty();
    }

    @Test
    void thePulsesLeasesAreWrittenOnlyOnChangeOutlastAnOutageAndGoWithTheirService() {
        EcsService api = known(2);
        watch(ofMinutes(2));
        world.vault.seal();
        sweep();
        world.vault.unseal();
        sweep();
        assertThat(world.table.leaseWatchWrites).isOne();

        api.delete();
        sweepEachMinute(ofMinutes(3));

        assertThat(world.table.leaseWatches()).isEmpty();
    }
}
