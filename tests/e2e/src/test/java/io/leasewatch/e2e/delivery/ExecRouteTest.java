package io.leasewatch.e2e.delivery;

import static io.leasewatch.core.reload.Route.EXEC;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.reload.Command;
import io.leasewatch.core.reload.Outcome;
import io.leasewatch.core.reload.Outcome.Status;
import io.leasewatch.core.reload.ReloadTarget;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.ecs.Container;
import io.leasewatch.sandbox.ssm.Exec;
import io.leasewatch.sandbox.ssm.ExecFault;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExecRouteTest extends Delivering {
    private static final Command COUNT =
            script("sh", "-c", "echo once >>/tmp/ran; for n in 1 2 3; do echo ✓$n; done; exit 42");
    private static final Outcome COUNTED = Outcome.exited(42, "✓1\n✓2\n✓3\n");

    private final Exec exec = SANDBOX.ssm().exec();

    @ParameterizedTest
    @ValueSource(strings = {"no handshake", "handshake", "kms"})
    void readsTheSameThroughEveryFaultOfTheChannel(String agent) {
        Container app = app();
        exec.handshake(agent.equals("handshake"));
        exec.encryptWith(agent.equals("kms") ? newKey() : null);
        exec.faults(ExecFault.REPEATS, ExecFault.REORDERING, ExecFault.SPLIT_FRAMES, ExecFault.LOST_INPUT);
        int unacknowledged = exec.unacknowledged();

        assertThat(deliver(by(EXEC, app), COUNT)).isEqualTo(COUNTED);
        assertThat(app.file("/tmp/ran")).hasContent("once");
        Wait.until("every acknowledgement", () -> exec.unacknowledged() == unacknowledged);
    }

    @Test
    void neverStartsWithoutTheClustersKey() {
        Container app = app();
        exec.encryptWith("alias/not-ours");

        assertThat(deliver(by(EXEC, app), COUNT).detail())
                .startsWith("never started")
                .contains("ExecKmsKeyArn");
        assertThat(exec.openSessions()).isZero();
        assertThat(app.file("/tmp/ran")).doesNotExist();
    }

    @Test
    void neverStartsWhenTheAgentCannotDecryptTheKey() {
        Container app = app();
        exec.encryptWith(newKey());
        ReloadTarget real = by(EXEC, app);
        var otherContext = new ReloadTarget(EXEC, real.cluster(), real.taskArn(), "app", "another-runtime-id", null);

        assertThat(deliver(otherContext, COUNT).detail())
                .startsWith("never started")
                .contains("kms:Decrypt");
        assertThat(app.file("/tmp/ran")).doesNotExist();
    }

    @Test
    void doesNotCountACleanCloseThatLostTheLastOutput() {
        exec.faults(ExecFault.LOST_LAST_OUTPUT);

        assertThat(deliver(by(EXEC, app()), script("echo", "hunter2")))
                .isEqualTo(Outcome.unknown("the session closed without the exit status"));
    }

    @Test
    void terminatesAStuckSession() {
        ReloadTarget destination = by(EXEC, app());
        exec.faults(ExecFault.STUCK);

        assertThat(COURIER.send(destination, HUP, Duration.ofSeconds(8)).status())
                .isEqualTo(Status.UNKNOWN);
        Wait.until("the session to end", () -> exec.openSessions() == 0);
    }

    @Test
    void doesNotKnowWhenItCannotAttach() {
        Outcome outcome = courier(SANDBOX.aws(), "not the secret").send(by(EXEC, app()), HUP, PATIENCE);

        assertThat(outcome.detail())
                .matches("may have run: ssmmessages refused the session's connection with HTTP \\d+");
        assertThat(exec.openSessions()).isZero();
    }

    @Test
    void runsOnceTheAgentHasConnected() {
        Container app = app();
        exec.faults(ExecFault.NOT_CONNECTED);
        assertThat(deliver(by(EXEC, app), COUNT).status()).isEqualTo(Status.NEVER_STARTED);

        exec.faults();

        assertThat(deliver(by(EXEC, app), COUNT)).isEqualTo(COUNTED);
        assertThat(app.file("/tmp/ran")).hasContent("once");
    }

    @Test
    void neverStartsWhileOperatorsHoldBothSessions() {
        Container app = app();
        var shell =
                Json.object("cluster", cluster.name(), "task", app.task().arn(), "interactive", true, "command", "cat");
        var first = exec.executeCommand(shell);
        var second = exec.executeCommand(shell);

        Outcome outcome = deliver(by(EXEC, app), COUNT);
        exec.terminateSession(Json.object("SessionId", first.at("/session/sessionId")));
        exec.terminateSession(Json.object("SessionId", second.at("/session/sessionId")));

        assertThat(outcome.detail()).startsWith("never started").contains("two sessions");
    }

    @Test
    void leavesNoProcessAndNoSessionBehind() {
        // This PID 1 reaps nothing, so an orphan would stay as a zombie.
        Container app = container("busybox", "sleep", "600");

        assertThat(deliver(by(EXEC, app), script("true")).status()).isEqualTo(Status.DELIVERED);

        assertThat(exec.openSessions()).isZero();
        Wait.until(
                "only the app and this shell",
                () -> app.exec("sh", "-c", "set -- /proc/[0-9]*; echo $#")
                        .run()
                        .stdout()
                        .equals("2\n"));
    }

    private static String newKey() {
        return SANDBOX.aws()
                .admin("kms:CreateKey", Json.object())
                .json()
                .at("/KeyMetadata/Arn")
                .asText();
    }
}
