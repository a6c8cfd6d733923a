package io.leasewatch.e2e.delivery;

import static io.leasewatch.core.reload.Route.EXEC;
import static io.leasewatch.core.reload.Route.RUN_COMMAND;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.reload.Outcome.Status;
import io.leasewatch.core.reload.ReloadSender;
import io.leasewatch.core.reload.ReloadTarget;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.aws.Caller;
import io.leasewatch.sandbox.ecs.Container;
import io.leasewatch.sandbox.stack.Stack;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;

/** The courier under the sweep's own role, with the document of a deployed stack. */
class RightsTest extends Delivering {
    private Stack stack;

    @AfterEach
    void deleteStack() {
        stack.close();
    }

    @Test
    void runCommandReachesOnlyTaggedHostsAndGivesNoRightToExec() {
        ReloadSender courier = sweepOf(Map.of("Mode", "enforce", "EnableRunCommand", "true"));
        Container app = app();
        ReloadTarget destination = by(RUN_COMMAND, app);

        assertThat(settle(destination, courier.send(destination, HUP, PATIENCE)).status())
                .isEqualTo(Status.DELIVERED);
        assertThat(stack.violations()).isEmpty();

        SANDBOX.ssm().runCommand().untag(destination.address());
        assertThat(courier.send(destination, HUP, PATIENCE).detail()).contains("never started", "tag the host");
        assertThat(courier.send(by(EXEC, app), HUP, PATIENCE).detail()).contains("never started", "EnableExec");
    }

    @Test
    void execMayAttachEncryptAndTerminate() {
        String key = SANDBOX.aws()
                .admin("kms:CreateKey", Json.object())
                .json()
                .at("/KeyMetadata/Arn")
                .asText();
        ReloadSender courier = sweepOf(
                Map.of("Mode", "enforce", "EnableExec", "true", "ExecKmsKeyArn", key, "Clusters", cluster.name()));
        ReloadTarget destination = by(EXEC, app());
        SANDBOX.ssm().exec().encryptWith(key);
        assertThat(courier.send(destination, HUP, PATIENCE).status()).isEqualTo(Status.DELIVERED);

        SANDBOX.ssm().exec().encryptWith("alias/not-ours");
        assertThat(courier.send(destination, HUP, PATIENCE).status()).isEqualTo(Status.NEVER_STARTED);

        Wait.until("the session to end", () -> SANDBOX.ssm().exec().openSessions() == 0);
        assertThat(stack.calls().to("ssm:TerminateSession").count()).isPositive();
        assertThat(stack.violations()).singleElement().asString().contains("kms:GenerateDataKey");
    }

    @Test
    void observeModeHasNeitherRight() {
        ReloadSender courier = sweepOf(Map.of("EnableRunCommand", "true", "EnableExec", "true"));
        Container app = app();

        assertThat(courier.send(by(RUN_COMMAND, app), HUP, PATIENCE).detail()).contains("AccessDenied");
        assertThat(courier.send(by(EXEC, app), HUP, PATIENCE).detail()).contains("AccessDenied");
    }

    private ReloadSender sweepOf(Map<String, String> parameters) {
        stack = SANDBOX.stacks().deploy("rights-" + UUID.randomUUID(), parameters);
        var sweep = stack.function("SweepFunction");
        Caller role = sweep.caller();
        return courier(
                SANDBOX.aws(),
                AwsSessionCredentials.create(role.accessKey(), role.secretKey(), role.sessionToken()),
                sweep.environment().get("LEASEWATCH_RUN_COMMAND_DOCUMENT"));
    }
}
