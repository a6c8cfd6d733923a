package io.leasewatch.adapters.ssm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.leasewatch.core.call.Deadline;
import io.leasewatch.core.reload.Command;
import io.leasewatch.core.reload.Outcome;
import io.leasewatch.core.reload.Outcome.Status;
import io.leasewatch.core.reload.ReloadTarget;
import io.leasewatch.core.reload.Route;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.ssm.SsmClient;

/** What each answer from AWS is taken to prove. The clients have the SDK's default retries. */
class SsmSenderTest {
    private static final int HANG_UP = 0;
    private static final Command HUP = new Command.Signal("SIGHUP");
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final AtomicInteger calls = new AtomicInteger();
    private HttpServer aws;
    private volatile int status;
    private volatile String body = "{}";

    @BeforeEach
    void listen() throws IOException {
        aws = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        aws.createContext("/", exchange -> {
            exchange.getRequestBody().readAllBytes();
            calls.incrementAndGet();
            if (status != HANG_UP) {
                exchange.sendResponseHeaders(status, 0);
                exchange.getResponseBody().write(body.getBytes(UTF_8));
            }
            exchange.close();
        });
        aws.start();
    }

    @AfterEach
    void stop() {
        aws.stop(0);
    }

    @ParameterizedTest
    @CsvSource({
        "RUN_COMMAND, 400, ThrottlingException, NEVER_STARTED",
        "RUN_COMMAND, 500, InternalServerError, UNKNOWN",
        "RUN_COMMAND, 0, none, UNKNOWN",
        "EXEC, 400, ThrottlingException, NEVER_STARTED",
        "EXEC, 500, ServerException, UNKNOWN",
        "EXEC, 0, none, UNKNOWN"
    })
    void sendsOnceAndTrustsOnlyARefusal(Route route, int http, String code, Status expected) {
        status = http;
        body = "{\"__type\": \"" + code + "\", \"message\": \"hunter2\"}";

        Outcome outcome = sender("reload").send(by(route), HUP, PATIENCE);

        assertThat(outcome.status()).isEqualTo(expected);
        assertThat(outcome.detail()).doesNotContain("hunter2");
        assertThat(calls).hasValue(1);
    }

    @ParameterizedTest
    @EnumSource(names = {"RUN_COMMAND", "EXEC"})
    void neverStartsWhatItCouldNotConnectToSend(Route route) {
        SsmSender sender = sender("reload");
        aws.stop(0);

        assertThat(sender.send(by(route), HUP, PATIENCE).status()).isEqualTo(Status.NEVER_STARTED);
    }

    @ParameterizedTest
    @EnumSource(names = {"RUN_COMMAND", "EXEC"})
    void neverStartsAfterTheCallersDeadline(Route route) {
        Outcome outcome = Deadline.in(Duration.ZERO, Clock.systemUTC())
                .call(() -> sender("reload").send(by(route), HUP, PATIENCE));

        assertThat(outcome.status()).isEqualTo(Status.NEVER_STARTED);
        assertThat(calls).hasValue(0);
    }

    @ParameterizedTest
    @EnumSource(names = {"RUN_COMMAND", "EXEC"})
    void sendsNoScriptThatCouldNotArriveAsWritten(Route route) {
        for (List<String> arguments : List.of(List.<String>of(), List.of("echo", "a\0b"))) {
            Outcome outcome = sender("reload").send(by(route), new Command.Script(arguments, PATIENCE), PATIENCE);

            assertThat(outcome.detail()).startsWith("never started").contains("leasewatch.change-script");
        }
        assertThat(calls).hasValue(0);
    }

    @Test
    void namesTheParameterThatTurnsRunCommandOn() {
        assertThat(sender(null).send(by(Route.RUN_COMMAND), HUP, PATIENCE).detail())
                .contains("EnableRunCommand");
        assertThat(calls).hasValue(0);
    }

    @ParameterizedTest
    @CsvSource({
        "Delayed, Delayed, '', PENDING",
        "Cancelling, Cancelling, '', PENDING",
        "Success, Success, leasewatch: exited 0, DELIVERED",
        "Success, Success, '', UNKNOWN",
        "Failed, Failed, leasewatch: exited 7, FAILED",
        "Failed, Failed, leasewatch: stopped, UNKNOWN",
        "Failed, Failed, leasewatch: no-docker, NEVER_STARTED",
        "Failed, Undeliverable, '', NEVER_STARTED",
        "TimedOut, Delivery Timed Out, '', UNKNOWN",
        "TimedOut, Execution Timed Out, '', TIMED_OUT",
        "TimedOut, ExecutionTimedOut, '', TIMED_OUT",
        "Cancelled, Cancelled, '', UNKNOWN"
    })
    void readsEachStateOfAnInvocation(String state, String details, String stdout, Status expected) {
        status = 200;
        body = "{\"Status\": \"%s\", \"StatusDetails\": \"%s\", \"StandardOutputContent\": \"%s\"}"
                .formatted(state, details, stdout);

        assertThat(sender("reload").collect(by(Route.RUN_COMMAND), "ticket").status())
                .isEqualTo(expected);
    }

    @Test
    void asksOnceAndStaysPendingWhileTheResultCannotBeHad() {
        status = 500;

        assertThat(sender("reload").collect(by(Route.RUN_COMMAND), "ticket")).isEqualTo(Outcome.pending("ticket"));
        assertThat(calls).hasValue(1);
    }

    private SsmSender sender(String document) {
        URI endpoint = URI.create("http://127.0.0.1:" + aws.getAddress().getPort());
        var keys = StaticCredentialsProvider.create(AwsBasicCredentials.create("testing", "testing"));
        Region region = Region.US_EAST_1;
        return new SsmSender(
                () -> SsmClient.builder()
                        .endpointOverride(endpoint)
                        .region(region)
                        .credentialsProvider(keys)
                        .build(),
                () -> EcsClient.builder()
                        .endpointOverride(endpoint)
                        .region(region)
                        .credentialsProvider(keys)
                        .build(),
                () -> {
                    throw new AssertionError("KMS is needed only in a handshake");
                },
                keys,
                region,
                document);
    }

    private static ReloadTarget by(Route route) {
        return new ReloadTarget(
                route, "prod", "arn:aws:ecs:us-east-1:123456789012:task/prod/1", "app", "a".repeat(64), "i-12345678");
    }
}
