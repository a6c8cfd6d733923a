package io.leasewatch.e2e.delivery;

import static io.leasewatch.core.reload.Route.RUN_COMMAND;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.reload.Outcome;
import io.leasewatch.core.reload.Outcome.Status;
import io.leasewatch.core.reload.ReloadTarget;
import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.ecs.Container;
import io.leasewatch.sandbox.ssm.RunCommand.Agent;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunCommandRouteTest extends Delivering {
    @Test
    void answersPendingForASlowScriptAndCollectsItLater() {
        Container app = app();
        ReloadTarget destination = by(RUN_COMMAND, app);

        Outcome sent = COURIER.send(
                destination, script("sh", "-c", "until [ -e /tmp/go ]; do sleep 0.1; done; exit 5"), PATIENCE);

        assertThat(sent.status()).isEqualTo(Status.PENDING);
        assertThat(COURIER.collect(destination, sent.ticket())).isEqualTo(sent);
        Directories.write(app.file("/tmp/go"), "");
        assertThat(settle(destination, sent).exitCode()).isEqualTo(5);
    }

    @Test
    void touchesNoContainerOfAnotherTaskOrName() {
        Container other = app();
        ReloadTarget real = by(RUN_COMMAND, other);
        String host = real.address();

        for (ReloadTarget wrong : List.of(
                new ReloadTarget(RUN_COMMAND, real.cluster(), app().task().arn(), "app", real.runtimeId(), host),
                new ReloadTarget(RUN_COMMAND, real.cluster(), real.taskArn(), "sidecar", real.runtimeId(), host))) {
            assertThat(deliver(wrong, HUP).detail())
                    .isEqualTo("never started: the host runs no such container for this task");
        }
        assertThat(other.output()).isEqualTo("up\n");
    }

    @Test
    void doesNotKnowWhenAnOfflineHostNeverAnswers() {
        ReloadTarget destination = by(RUN_COMMAND, app());
        SANDBOX.ssm().runCommand().agent(destination.address(), Agent.OFFLINE);

        Outcome sent = COURIER.send(destination, HUP, PATIENCE);
        SANDBOX.ssm().runCommand().skip(Duration.ofSeconds(71));

        assertThat(COURIER.collect(destination, sent.ticket()).status()).isEqualTo(Status.UNKNOWN);
    }

    @Test
    void neverStartsOnAHostThatSystemsManagerDoesNotKnow() {
        ReloadTarget destination = by(RUN_COMMAND, app());
        SANDBOX.ssm().runCommand().agent(destination.address(), Agent.UNREGISTERED);

        assertThat(deliver(destination, HUP).detail())
                .startsWith("never started")
                .contains("SSM agent");
    }

    @Test
    void admitsNoCharacterThatAShellReadsAnywhereInAnyParameter() {
        Map<String, String> valid = Map.of(
                "TaskArn", "arn:aws:ecs:us-east-1:123456789012:task/prod/01",
                "Container", "app",
                "RuntimeId", "a".repeat(64),
                "Signal", "SIGHUP",
                "Arguments", "YQ==,",
                "Seconds", "30",
                "ExecutionTimeout", "60");

        assertThat(CONTENT.path("parameters").properties())
                .hasSize(valid.size())
                .allSatisfy(parameter -> {
                    var allowed = Pattern.compile(
                                    parameter.getValue().path("allowedPattern").asText())
                            .asPredicate();
                    String value = valid.get(parameter.getKey());
                    assertThat(allowed).accepts(value);
                    for (String character : "'\"`$\\;&|<>(){}*? #"
                            .chars()
                            .mapToObj(Character::toString)
                            .toList()) {
                        for (int at = 0; at <= value.length(); at++) {
                            assertThat(allowed).rejects(value.substring(0, at) + character + value.substring(at));
                        }
                    }
                    assertThat(allowed).rejects(value + "\n" + value);
                });
    }

    @Test
    void hasAScriptThatShellCheckPasses(@TempDir Path directory) {
        Path script = Directories.write(
                directory.resolve("reload.sh"),
                CONTENT.at("/mainSteps/0/inputs/runCommand/0").asText());

        assertThat(SANDBOX.processes()
                        .tool("shellcheck", script.toString())
                        .run()
                        .orThrow())
                .isEmpty();
    }
}
