package io.leasewatch.sandbox.ssm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Tools;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The Exec server as AWS's own client sees it, so that it does not rest on our reading of the protocol alone. */
class ExecTest {
    private static final Duration LONG = Duration.ofSeconds(60);
    private static final String NOWHERE = "http://127.0.0.1:1";
    private static final String GREET =
            "/bin/sh -c 'echo \"ready on $(tty)\"; read -r name; echo \"$WHO greets $name\"'";

    @TempDir
    Path directory;

    private OneContainer task;
    private SystemsManager ssm;
    private Process plugin;

    @AfterEach
    void stop() throws IOException {
        if (plugin != null) {
            plugin.destroyForcibly();
        }
        ssm.close();
        task.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void talksWithAwsClientOnATerminal(boolean handshake) throws IOException {
        start(true).handshake(handshake);

        assertThat(greet(Map.of())).contains("ready on /dev/pts/", "the app greets Ada", "Exiting session");
        assertThat(ssm.exec().unacknowledged()).isZero();
    }

    @ParameterizedTest
    @EnumSource(names = {"REPEATS", "REORDERING", "SPLIT_FRAMES", "LOST_INPUT"})
    void injectsOnlyFaultsThatAwsClientGetsOver(ExecFault fault) throws IOException {
        start(true).handshake(true);
        ssm.exec().faults(fault);

        assertThat(greet(Map.of())).containsOnlyOnce("ready on").containsOnlyOnce("the app greets Ada");
    }

    @Test
    void agreesAKeyWithAwsClient() throws Exception {
        start(true).encryptWith("alias/exec");
        try (var kms = new LoopbackKms(directory)) {
            task.kms = kms::decrypt;

            assertThat(greet(kms.environment())).contains("encrypted using AWS KMS", "the app greets Ada");
        }
    }

    @Test
    void splitsTheCommandWithoutAShell() throws IOException {
        start(true);
        attach(execute("echo $WHO 'a  b' | cat"), Map.of());

        assertThat(untilExit()).contains("$WHO a  b | cat");
    }

    @Test
    void runsNothingWhereItCouldSignalThisMachinesInit() throws IOException {
        start(false);
        Path ran = directory.resolve("ran");
        attach(execute("touch " + ran), Map.of());

        assertThat(untilExit()).contains("no PID namespace of its own");
        assertThat(ran).doesNotExist();
    }

    @Test
    void startsTheCommandThoughNobodyAttaches() throws IOException {
        start(true);
        Path ran = directory.resolve("ran");
        execute("touch " + ran);

        await().atMost(LONG).until(() -> Files.exists(ran));
    }

    @ParameterizedTest
    @ValueSource(strings = {"X-Unsigned", "Authorization"})
    void refusesAnUpgradeWithNoSignatureOrAWrongOne(String header) throws IOException {
        start(true).admitUnsignedClients(false);
        URI stream = URI.create(execute("cat").path("streamUrl").asText());
        var upgrade = HttpClient.newHttpClient()
                .newWebSocketBuilder()
                .header("X-Amz-Date", "20260101T000000Z")
                .header(
                        header,
                        "AWS4-HMAC-SHA256 Credential=testing/20260101/us-east-1/ssmmessages/aws4_request,"
                                + " SignedHeaders=host;x-amz-date, Signature=" + "0".repeat(64));

        assertThatThrownBy(upgrade.buildAsync(stream, new WebSocket.Listener() {})::join)
                .hasCauseInstanceOf(WebSocketHandshakeException.class);
    }

    @Test
    void takesTwoSessionsAContainer() throws IOException {
        start(true);
        JsonNode first = execute("cat");
        execute("cat");

        assertThatThrownBy(() -> execute("cat")).hasFieldOrPropertyWithValue("code", "TargetNotConnectedException");
        ssm.exec().terminateSession(Json.object().set("SessionId", first.path("sessionId")));
        assertThat(execute("cat").path("sessionId").asText()).startsWith("ecs-execute-command-");
    }

    private Exec start(boolean ownPidNamespace) throws IOException {
        task = new OneContainer(ownPidNamespace);
        ssm = new SystemsManager(task, directory.resolve("ssm"));
        ssm.exec().admitUnsignedClients(true);
        return ssm.exec();
    }

    private JsonNode execute(String command) {
        var request = Json.object()
                .put("cluster", "prod")
                .put("task", OneContainer.TASK)
                .put("interactive", true);
        return ssm.exec().executeCommand(request.put("command", command)).path("session");
    }

    private String greet(Map<String, String> environment) throws IOException {
        attach(execute(GREET), environment);
        await().atMost(LONG).untilAsserted(() -> assertThat(printed()).contains("ready on"));
        plugin.getOutputStream().write("Ada\n".getBytes(UTF_8));
        plugin.getOutputStream().flush();
        return untilExit();
    }

    /** With the arguments that the AWS CLI gives it. The proxy keeps every other call of its on loopback. */
    private void attach(JsonNode session, Map<String, String> environment) throws IOException {
        String program = Tools.get().program("session-manager-plugin").toString();
        String target = Json.object().put("Target", task.container.target()).toString();
        var builder = new ProcessBuilder(program, session.toString(), "us-east-1", "StartSession", "", target, NOWHERE)
                .redirectErrorStream(true)
                .redirectOutput(directory.resolve("printed").toFile());
        builder.environment().clear();
        builder.environment()
                .putAll(Map.of(
                        "PATH", "/usr/bin:/bin",
                        "HOME", directory.toString(),
                        "HTTPS_PROXY", NOWHERE,
                        "AWS_EC2_METADATA_DISABLED", "true",
                        "AWS_ACCESS_KEY_ID", "testing",
                        "AWS_SECRET_ACCESS_KEY", "testing"));
        builder.environment().putAll(environment);
        plugin = builder.start();
    }

    private String untilExit() {
        await().atMost(LONG).until(() -> !plugin.isAlive());
        return printed();
    }

    private String printed() {
        return Directories.read(directory.resolve("printed"));
    }
}
