package io.leasewatch.core.plan;

import static io.leasewatch.core.world.Registry.ECR;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.state.Control;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.Fault;
import io.leasewatch.core.world.InAWorld;
import io.leasewatch.core.world.Registry;
import io.leasewatch.core.world.Spec;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A restart ships no new code, and takes down no task whose replacement could not pull its image. */
class ImagesTest extends InAWorld {
    private static final String PROD = ECR + "app:prod";
    private static final String LATEST = ECR + "app:latest";

    private final Registry registry = world.ecs.registry;

    private Spec running(String image) {
        return service("api").reads(CONFIG).with(spec -> spec.image = image);
    }

    /** It has no room for a surge, so it can only be redeployed. */
    private static Spec full(Spec spec) {
        spec.minimumPercent = 50;
        spec.maximumPercent = 100;
        return spec;
    }

    private Spec stopped(String image) {
        return running(image).labelled("restart=stop");
    }

    private void assertHeld(EcsService service, String rule, String why) {
        write(CONFIG);
        watch(ofMinutes(10));
        assertThat(acts()).isEmpty();
        assertThat(heldBy(service)).isEqualTo(rule);
        assertThat(details(Event.Type.ACTION_HELD)).singleElement().asString().contains(why);
        assertThat(warnings(service)).singleElement().asString().contains("won't be restarted", why);
    }

    private void assertRestartedAtOnce(EcsService service) {
        write(CONFIG);
        sweep();
        assertThat(acts()).hasSize(1);
        watch(ofMinutes(5));
        assertThat(service.current()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {PROD, LATEST, ECR + "app"})
    void redeploysWhileTheTagHasNotMoved(String image) {
        var api = start(running(image));

        assertRestartedAtOnce(api);
        assertThat(api.history).extracting(task -> task.digest).containsOnly(api.history.get(0).digest);
    }

    @Test
    void holdsARedeployOnceTheTagHasMovedUntilTheOwnerDeploysIt() {
        var api = start(full(running(PROD)));
        registry.push(PROD);
        assertHeld(api, "floating-image", "app:prod has moved");

        api.deploy();
        pass(ofMinutes(2));
        world.ecs.acts.clear();
        assertRestartedAtOnce(api);
    }

    @ParameterizedTest
    @CsvSource({"redeploy, true", "stop, false"})
    void anExplicitChoiceOfRestartLiftsTheHoldOnAMovedTag(String how, boolean shipsNewCode) {
        var api = start(running(PROD).labelled("restart=" + how));
        String old = registry.push(PROD);

        assertRestartedAtOnce(api);
        assertThat(api.tasks()).allMatch(task -> task.digest.equals(old) != shipsNewCode);
    }

    @ParameterizedTest
    @ValueSource(strings = {"no version consistency", "CodeDeploy"})
    void holdsAStopWhoseReplacementWouldPullAMovedTag(String kind) {
        var api = start(stopped(PROD).with(spec -> {
            spec.codeDeploy = kind.equals("CodeDeploy");
            spec.versionConsistency = spec.codeDeploy;
        }));
        registry.push(PROD);

        assertHeld(api, "floating-image", "has moved");
    }

    @Test
    void holdsAStopThatWouldPullLatestFromAnotherRegistry() {
        var api = start(stopped("app:latest").with(spec -> spec.versionConsistency = false));

        assertHeld(api, "floating-image", "app:latest may have moved");
    }

    @Test
    void holdsARedeployThatWouldSpreadNewCodeFromOneUnpinnedTaskToItsSiblings() {
        var api = start(full(running(PROD)).with(spec -> spec.versionConsistency = false));
        registry.push(PROD);
        api.task(0).loseHost();
        pass(ofMinutes(2));

        assertHeld(api, "floating-image", "has moved");
    }

    @Test
    void holdsARedeployThatWouldFinishAFailedDeploymentOfNewCode() {
        var api = start(running(PROD).with(spec -> spec.circuitBreaker = Spec.CircuitBreaker.HALTS));
        api.tasks().forEach(task -> task.scaleInProtected = true);
        registry.push(PROD);
        api.deploy();
        for (int crashes = 0; crashes < 3; crashes++) {
            pass(ofMinutes(1));
            api.task(3).crash("has a bug");
        }
        api.tasks().forEach(task -> task.scaleInProtected = false);
        assertThat(api.halted()).isTrue();

        assertHeld(api, "floating-image", "has moved");
    }

    @Test
    void holdsAStopWhosePinnedDigestIsGoneUntilItIsBack() {
        var api = start(stopped(PROD));
        String pinned = registry.push(PROD);
        registry.delete(pinned);
        assertHeld(api, "image-missing", "app@" + pinned + ", which is gone from ECR");

        registry.restore(pinned);
        watch(ofMinutes(5));
        assertThat(api.current()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {PROD, ECR + "app@sha256:9"})
    void holdsEvenAnExplicitRedeployWhoseImageIsGone(String image) {
        var api = start(running(image).labelled("restart=redeploy"));
        registry.delete(image.contains("@") ? "sha256:9" : registry.digestOf(image));

        assertHeld(api, "image-missing", "gone from ECR");
    }

    @Test
    void takesAPlatformsImageForTheListThatNamesIt() {
        registry.multiPlatform = true;
        var api = start(full(running(LATEST)));
        assertRestartedAtOnce(api);

        world.ecs.acts.clear();
        registry.push(LATEST);
        assertHeld(api, "floating-image", "has moved");
    }

    private Spec beyondChecking(String cause, String tag) {
        registry.denied = cause.contains("denies");
        registry.pullThroughCache = cause.contains("cache");
        return running((cause.contains("only images") ? "app:" : ECR + "app:") + tag)
                .with(spec -> spec.reportsDigests = !cause.contains("digest"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"AWS denies", "pull-through cache", "does not report the digest", "only images in"})
    void holdsARedeployOfATagThatMovesWhereItCannotBeChecked(String cause) {
        assertHeld(start(full(beyondChecking(cause, "main"))), "floating-image", cause);
    }

    @ParameterizedTest
    @ValueSource(strings = {"AWS denies", "pull-through cache", "does not report the digest", "only images in"})
    void redeploysAFullVersionThatCannotBeCheckedAndWarns(String cause) {
        var api = start(beyondChecking(cause, "1.2.3"));
        write(CONFIG);
        sweep();

        assertThat(acts()).containsExactly("REDEPLOY api");
        assertThat(warnings(api)).singleElement().asString().contains("would ship new code if", "app:1.2.3", cause);
    }

    @Test
    void holdsASurgeOfATagThatMovesIfEcsHasPinnedNoDigest() {
        assertHeld(start(beyondChecking("digest", "main")), "floating-image", "does not report the digest");
    }

    @Test
    void stopsATaskWhoseDigestWeMayNotAskAboutAndWarns() {
        registry.denied = true;
        var api = start(stopped(LATEST));
        write(CONFIG);
        sweep();

        assertThat(acts()).containsExactly("STOP api-1");
        assertThat(warnings(api)).singleElement().asString().contains("could not start if", "AWS denies");
    }

    @Test
    void waitsThreeMinutesForAnEcrThatDoesNotAnswer() {
        var api = start(running(PROD));
        fail("Fleet.image", Fault.ERROR);
        write(CONFIG);

        watch(ofMinutes(3));
        assertThat(heldBy(api)).isEqualTo("image-unchecked");
        assertThat(hold(api).until()).isEqualTo(now());

        sweep();
        assertThat(acts()).containsExactly("SURGE api");
    }

    @Test
    void doesNotWaitForEcrAgainAfterALaterVetoHasHeldIt() {
        var api = start(running(ECR + "app:1.2.3"));
        api.task(0).scaleInProtected = true;
        fail("Fleet.image", Fault.ERROR);
        write(CONFIG);
        watch(ofMinutes(6));
        assertThat(heldBy(api)).isEqualTo("protected");

        api.task(0).scaleInProtected = false;
        sweep();
        assertThat(acts()).containsExactly("REDEPLOY api");
    }

    @Test
    void rescuesADeadCredentialAtOnceThoughEcrDoesNotAnswer() {
        var api = start(service("api").reads(DB).with(spec -> spec.image = PROD));
        fail("Fleet.image", Fault.ERROR);
        api.task(0).revoke();

        sweep();

        assertThat(acts()).containsExactly("SURGE api");
    }

    @ParameterizedTest
    @CsvSource({"redeploy, floating-image", "stop, image-missing"})
    void anEcrThatStopsAnsweringEndsNoHold(String how, String rule) {
        var api = start(how.equals("stop") ? stopped(PROD) : full(running(ECR + "app:1.2.3")));
        registry.delete(registry.push(api.spec.image));
        write(CONFIG);
        sweep();

        fail("Fleet.image", Fault.ERROR);
        world.order(Control.Kind.EXPEDITE, api, ofHours(1));
        watch(ofMinutes(10));

        assertThat(acts()).isEmpty();
        assertThat(heldBy(api)).isEqualTo(rule);
    }

    @Test
    void anEcrThatHangsIsAskedOnceAndLeavesTimeForTheOtherFacts() {
        List<EcsService> services = List.of("a", "b", "c").stream()
                .map(name -> start(service(name).reads(DB).with(spec -> spec.image = ECR + name + ":1")))
                .toList();
        services.forEach(service -> service.task(0).revoke());
        int[] calls = {0};
        world.faults = call -> {
            if (!call.equals("Fleet.image")) {
                return Fault.NONE;
            }
            calls[0]++;
            pass(ofSeconds(4));
            return Fault.LOST_REQUEST;
        };
        sweep();

        assertThat(calls[0]).isOne();
        assertThat(acts()).hasSize(3);
    }

    @Test
    void asksAboutEachImageOnceInASweepAndNotAtAllWhileAllIsFresh() {
        List.of("a", "b", "c").forEach(name -> start(service(name).reads(CONFIG).with(spec -> spec.image = PROD)));
        sweep();
        assertThat(registry.asked).isEmpty();

        write(CONFIG);
        sweep();
        assertThat(registry.asked).containsExactly("app:prod");
    }
}
