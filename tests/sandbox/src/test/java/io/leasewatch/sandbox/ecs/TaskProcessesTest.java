package io.leasewatch.sandbox.ecs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.Tools;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.aws.Gateway;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class TaskProcessesTest {
    private final Ecs ecs = Sandbox.shared().ecs();
    private final Cluster cluster = ecs.cluster("processes-" + UUID.randomUUID());

    @AfterEach
    void stopTasks() {
        cluster.clear();
    }

    @Test
    void startsContainersInOrderWithTheirVolumesAtTheirOwnPaths() {
        Task task = run("""
                {"family": "ordered", "volumes": [{"name": "v"}], "containerDefinitions": [
                  {"name": "app", "image": "busybox", "mountPoints": [{"sourceVolume": "v", "containerPath": "/etc/in", "readOnly": true}],
                   "dependsOn": [{"containerName": "init", "condition": "SUCCESS"}, {"containerName": "slow", "condition": "HEALTHY"}],
                   "environment": [{"name": "WHO", "value": "me"}],
                   "command": ["sh", "-c", "echo $$ $WHO $(cat /etc/in/a /etc/in/b); exec sleep 600"]},
                  {"name": "init", "image": "busybox", "essential": false, "command": ["sh", "-c", "echo one >/secrets/a"],
                   "mountPoints": [{"sourceVolume": "v", "containerPath": "/secrets"}]},
                  {"name": "slow", "image": "busybox", "command": ["sh", "-c", "sleep 0.5; echo two >/secrets/b; exec sleep 600"],
                   "healthCheck": {"command": ["CMD-SHELL", "test -s /secrets/b"]},
                   "mountPoints": [{"sourceVolume": "v", "containerPath": "/secrets"}]}]}""");
        Container app = task.container("app");

        Wait.until(task::story, () -> !app.output().isEmpty());

        assertThat(app.output()).isEqualTo("1 me one two\n");
        assertThat(app.file("/etc/in/a")).hasContent("one");
        assertThat(app.exec("touch", "/etc/in/c").run().stderr()).contains("Read-only");
        assertThat(task.healthStatus()).isEqualTo("HEALTHY");
        assertThat(ecs.findContainer(app.runtimeId())).contains(app);
    }

    @Test
    void keepsInjectedSecretsAcrossARestartAndReplacesATaskWhoseEssentialContainerDies() {
        Gateway aws = Sandbox.shared().aws();
        String secret = aws.admin(
                        "secretsmanager:CreateSecret",
                        Json.object("Name", cluster.name(), "SecretString", "{\"k\": \"old\"}"))
                .json()
                .path("ARN")
                .asText();
        Service service =
                cluster.service("api", ecs.register("""
                {"family": "injected", "containerDefinitions": [{"name": "app", "image": "busybox",
                  "secrets": [{"name": "KEY", "valueFrom": "%s:k::"}], "command": ["sh", "-c", "echo $KEY; exec sleep 600"]}]}""".formatted(secret))).start();
        Task first = service.tasks().get(0);
        Wait.until(first::story, () -> !first.container("app").output().isEmpty());
        aws.admin("secretsmanager:PutSecretValue", Json.object("SecretId", secret, "SecretString", "{\"k\": \"new\"}"));

        first.container("app").restart();
        Wait.until(first::story, () -> first.container("app").output().equals("old\nold\n"));
        assertThat(service.lowestHealthy()).isOne();

        first.container("app").kill();
        Wait.until("a replacement", () -> service.allTasks().size() == 2 && service.isSteady());
        assertThat(first.stoppedReason()).isEqualTo("Essential container in task exited");
        assertThat(service.tasks().get(0).container("app").environment()).containsEntry("KEY", "new");
        assertThat(service.lowestHealthy()).isZero();
    }

    @Test
    void signalsPidOneFromOutsideAndInsideAndRestartsByPolicy() {
        Task task = run("""
                {"family": "signalled", "containerDefinitions": [{"name": "app", "image": "busybox",
                  "restartPolicy": {"enabled": true, "restartAttemptPeriod": 0},
                  "command": ["sh", "-c", "trap 'echo hup' HUP; trap 'exit 3' USR1; echo up; while :; do sleep 600 & wait; done"]}]}""");
        Container app = task.container("app");
        Wait.until(task::story, () -> app.output().equals("up\n"));

        app.signal("SIGHUP");
        Wait.until(task::story, () -> app.output().equals("up\nhup\n"));
        app.exec("sh", "-c", "kill -USR1 1").run();

        Wait.until(task::story, () -> app.output().equals("up\nhup\nup\n") && app.restarts() == 1);
        assertThat(task.isRunning()).isTrue();
    }

    @Test
    void servesMetadataAndCredentialsWhoseSessionIsTheTask() {
        Task task = run("""
                {"family": "known", "taskRoleArn": "arn:aws:iam::123456789012:role/known",
                 "containerDefinitions": [{"name": "app", "image": "busybox", "command": ["sleep", "600"]}]}""");
        Container app = task.container("app");

        String metadata = app.exec("sh", "-c", "curl -sf $ECS_CONTAINER_METADATA_URI_V4/task")
                .run()
                .orThrow();
        String identity = app.exec(Tools.get().program("aws").toString(), "sts", "get-caller-identity")
                .run()
                .orThrow();

        assertThat(Json.parse(metadata).path("TaskARN").asText()).isEqualTo(task.arn());
        assertThat(Json.parse(identity).path("UserId").asText())
                .isEqualTo(Sandbox.shared().aws().identities().roleId("known") + ":" + task.id());
    }

    @Test
    void runsAsItsUserOnAReadOnlyRoot() {
        Container app = run("""
                {"family": "locked", "containerDefinitions": [{"name": "app", "image": "busybox", "user": "1000",
                  "readonlyRootFilesystem": true, "workingDirectory": "/srv", "command": ["sleep", "600"]}]}""").container("app");

        assertThat(app.exec("sh", "-c", "id -u; pwd").run().orThrow()).isEqualTo("1000\n/srv\n");
        assertThat(app.exec("touch", "/x").run().stderr()).contains("Read-only");
    }

    @Test
    void turnsUnhealthyWhenItsCheckKeepsFailing() {
        Task task = run("""
                {"family": "ailing", "containerDefinitions": [{"name": "app", "image": "busybox", "command": ["sleep", "600"],
                  "healthCheck": {"command": ["CMD", "test", "!", "-e", "/tmp/ill"], "interval": 1, "retries": 1, "startPeriod": 60}}]}""");
        Wait.until(task::story, () -> task.healthStatus().equals("HEALTHY"));

        Directories.write(task.container("app").file("/tmp/ill"), "");

        Wait.until(task::story, () -> !task.healthStatus().equals("HEALTHY"));
        assertThat(task.healthStatus()).isEqualTo("UNHEALTHY");
    }

    @Test
    void saysWhichImageIsMissing() {
        assertThatThrownBy(() -> run("""
                {"family": "unpulled", "containerDefinitions": [{"name": "app", "image": "example/nothing:1"}]}""")).hasMessageContaining("CannotPullContainerError: register example/nothing:1");
    }

    private Task run(String definition) {
        return cluster.runTask(ecs.register(definition)).awaitRunning();
    }
}
