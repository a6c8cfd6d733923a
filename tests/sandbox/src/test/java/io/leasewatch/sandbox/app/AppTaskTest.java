package io.leasewatch.sandbox.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.ecs.Cluster;
import io.leasewatch.sandbox.ecs.Service;
import io.leasewatch.sandbox.ecs.Task;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class AppTaskTest {
    private final Sandbox sandbox = Sandbox.shared();
    private final String name = "app-" + UUID.randomUUID();
    private final Cluster cluster = sandbox.ecs().cluster(name);
    private final String credentials = sandbox.databaseRole(name, Duration.ofHours(1), Duration.ofHours(2));

    @AfterEach
    void stopTasks() {
        cluster.clear();
    }

    @Test
    void reportsUnderItsOwnIdentityAndKeepsTheOldPasswordUntilItIsSignalled() {
        String queue = sandbox.aws()
                .admin("sqs:CreateQueue", Json.object("QueueName", name))
                .json()
                .path("QueueUrl")
                .asText();
        Service service = cluster.service(
                        "api",
                        sandbox.appTask(name)
                                .database(credentials)
                                .reloadsFrom("/secrets/db.env")
                                .reportsTo(queue)
                                .register())
                .start();
        Task task = service.tasks().get(0);

        JsonNode message = sandbox.aws()
                .admin(
                        "sqs:ReceiveMessage",
                        Json.object("QueueUrl", queue, "WaitTimeSeconds", 120, "AttributeNames", List.of("All")))
                .json()
                .at("/Messages/0");
        assertThat(message.at("/Attributes/SenderId").asText())
                .isEqualTo(sandbox.aws().identities().roleId(name + "-task") + ":" + task.id());
        assertThat(Json.parse(message.path("Body").asText()).at("/files/0/path").asText())
                .isEqualTo("/secrets/db.env");
        assertThat(Logins.of(service).failed()).isZero();

        Path file = task.container(AppTask.APP).file("/secrets/db.env");
        String old = Directories.read(file);
        sandbox.vault().revokePrefix(credentials);
        task.container(AppTask.AGENT).restart();
        Wait.until(
                task::story,
                () -> !Directories.read(file).equals(old) && Logins.of(task).failed() > 0);

        Instant signalled = Instant.now();
        task.container(AppTask.APP).signal("HUP");
        Wait.until(task::story, () -> Logins.of(task).since(signalled).good() > 0);
        assertThat(Logins.of(task).loaded()).hasSize(2).doesNotHaveDuplicates();
    }

    @Test
    void failsNoLoginThroughARollingDeployment() {
        Service service = cluster.service(
                        "api", sandbox.appTask(name).database(credentials).register())
                .start();

        service.redeploy();
        service.awaitSteady();

        assertThat(service.allTasks()).extracting(Task::lastStatus).containsExactly("STOPPED", "RUNNING");
        assertThat(service.allTasks()).allMatch(task -> Logins.of(task).good() > 0);
        assertThat(Logins.of(service).failed()).isZero();
        assertThat(service.lowestHealthy()).isOne();
    }
}
