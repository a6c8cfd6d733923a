package io.leasewatch.adapters.ecs;

import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.fleet.Service;
import io.leasewatch.core.fleet.Task;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.ecs.model.ContainerInstance;
import software.amazon.awssdk.services.ecs.model.TaskSet;

/** ECS's model makes almost every field optional. */
class DescriptionsTest {
    private static Task task(Consumer<software.amazon.awssdk.services.ecs.model.Task.Builder> change) {
        var task = software.amazon.awssdk.services.ecs.model.Task.builder()
                .taskArn("arn:aws:ecs:us-east-1:123456789012:task/prod/1")
                .taskDefinitionArn("arn:aws:ecs:us-east-1:123456789012:task-definition/api:7")
                .desiredStatus("RUNNING")
                .lastStatus("RUNNING");
        change.accept(task);
        return Descriptions.task("prod", task.build());
    }

    private static software.amazon.awssdk.services.ecs.model.Service.Builder service() {
        return software.amazon.awssdk.services.ecs.model.Service.builder()
                .status("ACTIVE")
                .desiredCount(4);
    }

    @Test
    void aTaskThatOnlyClaimsAServicesGroupIsStandalone() {
        assertThat(task(t -> t.group("service:api").startedBy("ecs-svc/123"))
                        .service()
                        .name())
                .isEqualTo("api");
        assertThat(task(t -> t.group("service:api").startedBy("a-cron-job"))
                        .service()
                        .standalone())
                .isTrue();
        assertThat(task(t -> t.group("service:api")).service().standalone()).isTrue();
        assertThat(task(t -> {}).service().name()).isEqualTo("family:api");
    }

    @Test
    void aTaskThatEcsWantsStoppedIsStoppingWhileItStillRuns() {
        assertThat(task(t -> t.desiredStatus("STOPPED")).status()).isEqualTo(Task.Status.STOPPING);
        assertThat(task(t -> t.lastStatus("ACTIVATING")).status()).isEqualTo(Task.Status.STARTING);
        assertThat(task(t -> t.lastStatus("DEACTIVATING")).status()).isEqualTo(Task.Status.STOPPING);
    }

    @Test
    void aServiceWithoutLimitsHasEcsDefaults() {
        assertThat(Descriptions.service(service().build()).counts()).isEqualTo(new Service.Counts(4, 0, 100, 200));
        assertThat(Descriptions.service(service().schedulingStrategy("DAEMON").build())
                        .counts()
                        .floor())
                .isZero();
    }

    @Test
    void aServiceNamesItsLoadBalancerAndWhatItIsDeploying() {
        Service described = Descriptions.service(service()
                .loadBalancers(balancer -> balancer.containerName("app"))
                .deployments(deployment ->
                        deployment.id("ecs-svc/2").status("PRIMARY").taskDefinition("api:8"))
                .build());

        assertThat(described.balanced()).isTrue();
        assertThat(described.primary().orElseThrow().definitionArn()).isEqualTo("api:8");
        assertThat(Descriptions.service(service().build()).balanced()).isFalse();
    }

    @Test
    void aSecondTaskSetIsADeploymentInProgress() {
        TaskSet blue = TaskSet.builder().id("blue").status("PRIMARY").build();
        TaskSet green = TaskSet.builder().id("green").status("ACTIVE").build();
        var codeDeploy = service().deploymentController(controller -> controller.type("CODE_DEPLOY"));

        assertThat(Descriptions.service(codeDeploy.taskSets(blue).build()).deploying())
                .isFalse();
        assertThat(Descriptions.service(codeDeploy.taskSets(blue, green).build()))
                .matches(each -> each.deploying() && !each.rolling());
    }

    @Test
    void runCommandReachesNeitherBottlerocketNorManagedInstances() {
        var host = ContainerInstance.builder().ec2InstanceId("i-1");

        assertThat(Descriptions.host(host.build()).runsCommands()).isTrue();
        assertThat(Descriptions.host(host.attributes(a -> a.name("bottlerocket.variant"))
                                .build())
                        .runsCommands())
                .isFalse();
        assertThat(task(t -> t.containerInstanceArn("arn").launchType("MANAGED_INSTANCES"))
                        .hostArn())
                .isNull();
    }
}
