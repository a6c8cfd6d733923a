package io.leasewatch.e2e.hook;

import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.receipt.Receipt;
import io.leasewatch.core.receipt.ReceiptParser;
import io.leasewatch.core.source.Credential;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The reporter stays within what leasewatch reads, and its own troubles never hold the app back. */
class HookLimitsTest extends InATask {
    /** Files can be made, but take no bytes, as on a full disk. */
    private static final String FULL_DISK = "trap '' XFSZ; ulimit -f 0";

    @ParameterizedTest
    @ValueSource(strings = {"604801", "99999999999999999999"})
    void clampsAHeartbeatThatLeasewatchWouldRefuse(String seconds) throws Exception {
        environment.put("LEASEWATCH_HEARTBEAT", seconds);
        render("db", "x");
        startReporter();
        reported("db");

        assertThat(parsed().heartbeat()).isEqualTo(Duration.ofDays(7));
        assertThat(log()).contains("LEASEWATCH_HEARTBEAT may be a week at most");
    }

    @Test
    void pollsOftenEnoughToKeepItsHeartbeat() throws Exception {
        environment.put("LEASEWATCH_HEARTBEAT", "1");
        environment.put("LEASEWATCH_POLL", "3600");
        startReporter();

        await().until(() -> aws.messages.size() >= 2);

        assertThat(log()).contains("LEASEWATCH_POLL is longer than the heartbeat");
    }

    @Test
    void aSourcesFileWithTooManyLinesSpoilsNoOtherFile() throws Exception {
        render(
                "many",
                "x",
                Collections.nCopies(ReceiptParser.MOST_ORIGINS + 1, "kv1 a/b").toArray(String[]::new));
        render("sound", "x", "kv1 kv/\u0441 \u0105%20\u0445");
        startReporter();

        assertThat(sources(reported("many").path("rendered"))).hasSize(1);
        assertThat(parsed().file(secrets + "/many").orElseThrow().rendered().problem())
                .contains("more than 200 lines");
        assertThat(parsed().file(secrets + "/sound").orElseThrow().rendered().origins())
                .containsExactly(new Credential.Kv1("kv/\u0441 \u0105 \u0445"));
    }

    @Test
    void saysWhenThereAreTooManyFilesAndRecoversAsSoonAsTheyAreGone() throws Exception {
        render("db", "x");
        for (int i = 0; i < ReceiptParser.MOST_FILES; i++) {
            render("old/f" + i, "x");
        }
        startReporter();
        await().until(() -> !aws.messages.isEmpty());
        assertThat(parsed().problem()).contains("narrow LEASEWATCH_FILES");

        Files.move(secrets.resolve("old"), root.resolve("old"));

        reported("db");
        assertThat(parsed().files()).hasSize(ReceiptParser.MOST_FILES);
    }

    @Test
    void forgetsAFileThatIsGoneUnlessAnAppMayHoldIt() throws Exception {
        environment.put("LEASEWATCH_FORGET_AFTER", "1");
        var early = render("early", "x");
        startReporter();
        reported("early");
        long ready = Long.parseLong(Files.readString(state.resolve("ready")).strip());
        await().until(() -> System.currentTimeMillis() / 1000 > ready + 1);
        var loaded = render("loaded", "x");
        var passing = render("passing", "x");
        hook("loaded", "--file", loaded.toString(), "--", "true");
        reported("passing");
        reported("loaded", InATask::holdsTheRender);

        Files.delete(early);
        Files.delete(loaded);
        Files.delete(passing);

        await().until(() -> fileIn(lastReceipt(), "passing").isMissingNode());
        assertThat(parsed().files())
                .map(Receipt.File::path)
                .containsExactlyInAnyOrder(early.toString(), loaded.toString());
        assertThat(aws.messages)
                .as("it is first reported as missing, in case it comes back")
                .map(message -> fileIn(message.receipt(), "passing"))
                .anyMatch(file -> file.has("first") && !file.has("rendered"));
    }

    @Test
    void followsLinksToDirectoriesButNotRoundALoop() throws Exception {
        var elsewhere = Files.createDirectory(root.resolve("elsewhere"));
        Files.writeString(elsewhere.resolve("db"), "x");
        Files.createSymbolicLink(secrets.resolve("current"), elsewhere);
        Files.createSymbolicLink(elsewhere.resolve("back"), secrets);
        Files.createSymbolicLink(elsewhere.resolve("self"), Path.of("."));
        Files.createSymbolicLink(secrets.resolve("up"), Path.of(".."));
        Files.createSymbolicLink(secrets.resolve("state"), state);
        Files.createSymbolicLink(secrets.resolve("knot"), Path.of("knot"));
        hook("exec", "--", "true");
        startReporter();

        reported("current/db", InATask::holdsTheRender);

        assertThat(lastReceipt().path("files")).hasSize(1);
        assertThat(hook("health").status()).isZero();
    }

    @Test
    void turnsHealthyAndTellsLeasewatchWhenTheStateVolumeIsFull() throws Exception {
        start(hookAfter(FULL_DISK, "report"));
        assertThat(finish(start(hookAfter(FULL_DISK, "health"))).status())
                .as("health before any render")
                .isEqualTo(1);
        render("app.env", "A=1\n");

        var health = finish(start(hookAfter(FULL_DISK, "health")));
        var app = finish(
                start(hookAfter(FULL_DISK, "exec", "--env-file", "secrets/app.env", "--", "sh", "-c", "echo $A")));

        assertThat(health.status()).isZero();
        assertThat(app.out()).isEqualTo("1\n");
        assertThat(app.err()).contains("this start is not noted");
        await().until(() -> !aws.messages.isEmpty());
        assertThat(parsed().problem()).contains("full or read-only");
    }

    @Test
    void saysSoWhenTheVolumeFillsUpAfterTheSaltIsWritten() throws Exception {
        render("db", "x");
        hook("exec", "--", "true");

        assertThat(finish(start(hookAfter(FULL_DISK, "exec", "--", "true"))).err())
                .contains("this start is not noted");
    }

    @Test
    void watchesAgainOnceTheStateVolumeCanBeWrittenEvenAfterARestart() throws Exception {
        Files.writeString(state, "a file, where a volume should be");
        render("db", "x");
        var reporter = startReporter();
        await().until(() -> !aws.messages.isEmpty());
        long sequence = parsed().sequence();
        assertThat(hook("health").status()).isZero();
        stop(reporter);
        await().until(() -> System.currentTimeMillis() / 1000 > sequence);
        startReporter();
        await().until(() -> parsed().sequence() > sequence);

        Files.delete(state);

        reported("db");
        assertThat(parsed().problem()).isNull();
        assertThat(log()).contains("can't write to " + state);
    }
}
