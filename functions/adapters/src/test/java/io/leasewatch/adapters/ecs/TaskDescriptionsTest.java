package io.leasewatch.adapters.ecs;

import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.call.Workers;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.policy.Labels;
import io.leasewatch.core.reload.Outcome;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.ecs.model.ClientException;
import software.amazon.awssdk.services.ecs.model.DescribeTaskDefinitionRequest;
import software.amazon.awssdk.services.ecs.model.DescribeTaskDefinitionResponse;
import software.amazon.awssdk.services.ecs.model.TaskDefinition;
import software.amazon.awssdk.services.ecs.model.UpdateServiceRequest;
import software.amazon.awssdk.services.ecs.model.UpdateServiceResponse;

/** A task's images, addresses and end, from the shapes in ECS's API model. */
class TaskDescriptionsTest {
    private static Task task(Consumer<software.amazon.awssdk.services.ecs.model.Task.Builder> change) {
        return Descriptions.task(
                "prod",
                software.amazon.awssdk.services.ecs.model.Task.builder()
                        .taskArn("task/1")
                        .taskDefinitionArn("task-definition/api:7")
                        .desiredStatus("RUNNING")
                        .lastStatus("RUNNING")
                        .startedAt(Instant.EPOCH)
                        .applyMutation(change)
                        .build());
    }

    @Test
    void readsDigestsAndAddressesBesideAContainerThatEcsInjected() {
        Task task = task(each -> each.containers(
                app -> app.name("app")
                        .imageDigest("sha256:1")
                        .networkInterfaces(card -> card.privateIpv4Address("10.0.0.7"))
                        .networkBindings(binding -> binding.hostPort(32_768), range -> range.hostPortRange("1-9")),
                injected -> injected.name("aws-guardduty-agent").imageDigest("sha256:2"),
                pending -> pending.name("late").imageDigest("")));

        assertThat(task.containers())
                .extracting(Task.Container::imageDigest)
                .containsExactly("sha256:1", "sha256:2", null);
        assertThat(task.addresses()).isEqualTo(new Task.Addresses(List.of("10.0.0.7"), List.of(32_768)));
        assertThat(task.ending()).isNull();
    }

    @ParameterizedTest
    @CsvSource({
        "RUNNING, true",
        "DEACTIVATING, true",
        "STOPPING, true",
        "DEPROVISIONING, false",
        "STOPPED, false",
        "PENDING, false"
    })
    void aTaskDrainsUntilItsContainersHaveStopped(String status, boolean draining) {
        assertThat(task(each -> each.desiredStatus("STOPPED").lastStatus(status))
                        .ending()
                        .draining())
                .isEqualTo(draining);
    }

    @ParameterizedTest
    @CsvSource({
        "SpotInterruption, Your Spot Task was interrupted., false",
        "TerminationNotice, , false",
        "InfrastructureHealth, , false",
        ", Host EC2 (instance i-0a1b) terminated., false",
        "ServiceSchedulerInitiated, Service api: container instance is in DRAINING state, false",
        "ServiceSchedulerInitiated, ECS is performing maintenance on the underlying infrastructure hosting the task, false",
        "ServiceSchedulerInitiated, Scaling activity initiated by (deployment ecs-svc/1), false",
        "UserInitiated, Task stopped by user, false",
        "UserInitiated, Task failed my own health checks, false",
        "TaskFailedToStart, CannotPullContainerError: pull image manifest has been retried 5 time(s), false",
        "TaskFailedToStart, ResourceInitializationError: failed to validate logger args, false",
        "TaskFailedToStart, ResourceInitializationError: retrieved secret from Secrets Manager did not contain json key db, true",
        "TaskFailedToStart, Task failed to start, true",
        "ServiceSchedulerInitiated, Task failed ELB health checks in (target-group tg), true",
        "ServiceSchedulerInitiated, Task failed container health checks, true",
        "EssentialContainerExited, Essential container in task exited, true"
    })
    void tellsATaskThatFailedFromOneThatWasStopped(String code, String reason, boolean failed) {
        assertThat(task(each -> each.desiredStatus("STOPPED").stopCode(code).stoppedReason(reason))
                        .ending()
                        .ownFault())
                .isEqualTo(failed);
    }

    @Test
    void namesTheContainersWithoutVersionConsistency() {
        var definition = TaskDefinition.builder()
                .containerDefinitions(
                        app -> app.name("app").versionConsistency("disabled"),
                        proxy -> proxy.name("proxy").versionConsistency("enabled"),
                        agent -> agent.name("agent"))
                .build();

        assertThat(Descriptions.definition(definition).unpinned()).containsExactly("app");
    }

    @Test
    void aManagedDaemonIsNeitherDescribedNorOptedIn() {
        String arn = "arn:aws:ecs:us-east-1:123456789012:daemon-task-definition/logs:3";
        Task daemon =
                task(each -> each.taskDefinitionArn(arn).group("service:api").startedBy("ecs-svc/1"));
        var fleet = new EcsFleet(RefusingEcs::new, () -> null, null, null, Workers.SERIAL, Clock.systemUTC());

        assertThat(daemon.service().name()).isEqualTo("daemon:logs");
        assertThat(daemon.service().standalone()).isTrue();
        assertThat(Labels.parse(fleet.definition(arn), Map.of()).optedIn()).isFalse();
    }

    @Test
    void aRefusedRedeploySuggestsADeregisteredDefinition() {
        Outcome outcome = new EcsRestarter(RefusingEcs::new).redeploy(new ServiceId("prod", "api"));

        assertThat(outcome.status()).isEqualTo(Outcome.Status.FAILED);
        assertThat(outcome.detail()).contains("ClientException", "deregistered");
    }

    private static final class RefusingEcs implements EcsClient {
        private static ClientException refusal() {
            return ClientException.builder()
                    .statusCode(400)
                    .awsErrorDetails(AwsErrorDetails.builder()
                            .errorCode("ClientException")
                            .build())
                    .build();
        }

        @Override
        public DescribeTaskDefinitionResponse describeTaskDefinition(DescribeTaskDefinitionRequest request) {
            throw refusal();
        }

        @Override
        public UpdateServiceResponse updateService(UpdateServiceRequest request) {
            throw refusal();
        }

        @Override
        public String serviceName() {
            return SERVICE_NAME;
        }

        @Override
        public void close() {}
    }
}
