package io.leasewatch.core.holding;

import static io.leasewatch.core.fixture.Fixtures.aFile;
import static io.leasewatch.core.fixture.Fixtures.aKvSecret;
import static io.leasewatch.core.fixture.Fixtures.aService;
import static io.leasewatch.core.fixture.Fixtures.aTask;
import static io.leasewatch.core.fixture.Fixtures.ago;
import static io.leasewatch.core.fixture.Fixtures.anInjectedSecret;
import static io.leasewatch.core.fixture.Fixtures.hours;
import static io.leasewatch.core.fixture.Fixtures.minutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.fixture.ServiceFixture;
import io.leasewatch.core.policy.Labels;
import io.leasewatch.core.policy.Policy;
import io.leasewatch.core.receipt.Receipt;
import io.leasewatch.core.receipt.Render;
import io.leasewatch.core.source.Credential;
import io.leasewatch.core.source.LeaseId;
import io.leasewatch.core.vaultlog.LogCoverage;
import io.leasewatch.core.vaultlog.LoggedTask;
import io.leasewatch.core.vaultlog.Read;
import io.leasewatch.core.vaultlog.Reads;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which of a task's reads in Vault's audit log each secret is taken to hold. The task started an hour ago. */
class LoggedSecretsTest {
    private static final Instant STARTED = ago(hours(1));
    private static final String APP = "secret/data/app";

    private static Read kv(String path, int version, boolean pinned, int minutesAgo) {
        return new Read(
                Read.Kind.KV2,
                path,
                ago(minutes(minutesAgo)),
                null,
                version,
                pinned,
                null,
                null,
                null,
                null,
                null,
                null,
                false);
    }

    private static Reads reads(Read... distinct) {
        return new Reads(List.of(distinct));
    }

    /** Version 1 at the start, and version 2 ten minutes ago. */
    private static Reads appTwice() {
        return reads(kv(APP, 1, false, 60), kv(APP, 2, false, 10));
    }

    private static ServiceFixture labelled(String paths) {
        return aService().label("secret.app.vault", paths);
    }

    private static Map<String, HeldSecret> held(ServiceFixture service, LogCoverage start, Reads... paths) {
        ObservedTask task = service.observed().tasks().get(0);
        Policy policy = Labels.parse(task.definition(), Map.of(), List.of(), true);
        return ObservedTask.of(
                        new TaskEvidence(
                                task.task(),
                                task.definition(),
                                policy,
                                task.receiptStatus(),
                                task.deliveries(),
                                new LoggedTask(start, List.of(paths), List.of(), Map.of(), Map.of(), null, false)),
                        null)
                .held()
                .stream()
                .collect(Collectors.toMap(secret -> secret.policy().name(), secret -> secret));
    }

    private static Map<String, HeldSecret> held(ServiceFixture service, Reads... paths) {
        return held(service, LogCoverage.COVERED, paths);
    }

    private static List<Integer> versions(HeldSecret secret) {
        return secret.holding()
                .origins()
                .map(origin -> ((Credential.Kv2) origin).version())
                .toList();
    }

    @Test
    void aLabelTakesTheReadsOfItsOwnPathAndTheRestBecomeSecrets() {
        var held = held(labelled("secret/app"), appTwice(), reads(kv("secret/data/other", 7, false, 60)));

        assertThat(held).containsOnlyKeys("app", "secret.data.other");
        assertThat(versions(held.get("app"))).containsExactly(1);
    }

    @Test
    void aLabelThatPinsAVersionDoesNotHideAReadOfTheNewest() {
        var held = held(labelled("secret/app?version=1"), reads(kv(APP, 3, false, 60)), reads(kv(APP, 1, true, 60)));

        assertThat(versions(held.get("app"))).containsExactly(1);
        assertThat(held).containsOnlyKeys("app", "secret.data.app");
        assertThat(versions(held.get("secret.data.app"))).containsExactly(3);
    }

    @Test
    void aSecretDatesFromItsFirstReadUnlessTheLogLacksOneOfItsPaths() {
        Reads late = reads(kv(APP, 1, false, 20));

        assertThat(held(labelled("secret/app"), late).get("app").holding().datesFrom())
                .isEqualTo(ago(minutes(20)));
        assertThat(held(labelled("secret/app,secret/other"), late)
                        .get("app")
                        .holding()
                        .datesFrom())
                .isEqualTo(STARTED);
    }

    @ParameterizedTest
    @CsvSource({
        "false, 11, 2",
        "false, 9, 2",
        "false, 8,",
        "true, 11, 1",
        "true, 8, 2",
    })
    void aSignalLoadsWhatTheAgentHadOrMakesAnAppThatReadsVaultItselfReadAgain(
            boolean agent, int signalledMinutesAgo, Integer version) {
        var service = aService()
                .holding(aKvSecret().withoutTheHook().signalled(minutes(signalledMinutesAgo)))
                .of(agent ? aTask().withAnAgent() : aTask());

        assertThat(versions(held(service, appTwice()).get("app")))
                .as("no version is claimed while the log may not have caught up")
                .isEqualTo(Stream.ofNullable(version).toList());
    }

    @Test
    void aSignalForAnotherSecretReloadsNothing() {
        var service = labelled("secret/app")
                .holding(aKvSecret()
                        .named("other")
                        .from("secret/data/other")
                        .withoutTheHook()
                        .signalled(minutes(10)));

        assertThat(versions(held(service, appTwice()).get("app"))).containsExactly(1);
    }

    @ParameterizedTest
    @CsvSource({"LEASE, 2", "CERTIFICATE, 2", "KV1, 1"})
    void aLabelThatIsJudgedByTimesAloneDoesNotHideACredentialThatExpires(Read.Kind kind, int secrets) {
        Reads read = reads(new Read(
                kind,
                "mount/app",
                STARTED,
                kind == Read.Kind.LEASE ? new LeaseId("mount/app/1") : null,
                0,
                false,
                null,
                null,
                null,
                null,
                null,
                null,
                false));

        assertThat(held(labelled("mount/app"), LogCoverage.TOO_OLD, read)).hasSize(secrets);
        assertThat(held(labelled("mount/app"), LogCoverage.COVERED, read)).containsOnlyKeys("app");
    }

    @Test
    void anInjectedCopyDoesNotHideTheTasksOwnReadOfItsSource() {
        var service = aService().holding(anInjectedSecret().option("vault", "secret/app"));

        assertThat(held(service, appTwice())).containsOnlyKeys("API_KEY", "secret.data.app");
    }

    @ParameterizedTest
    @CsvSource({"true, 1", "false, 2"})
    void besideAFileThatNamesNoSourcesAReadStandsForWhatTheFileHoldsNow(boolean namesSources, int version) {
        var render = Render.of("a".repeat(64), STARTED, namesSources ? List.of() : null, null);
        var service = aService()
                .holding(aFile())
                .of(aTask().reporting(file -> new Receipt.File(file.path(), render, file.first(), file.loads())));

        assertThat(versions(held(service, appTwice()).get("secret.data.app"))).containsExactly(version);
    }
}
