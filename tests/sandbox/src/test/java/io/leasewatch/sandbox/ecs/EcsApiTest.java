package io.leasewatch.sandbox.ecs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.aws.Caller;
import io.leasewatch.sandbox.aws.Fault;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.ecs.model.ClusterNotFoundException;
import software.amazon.awssdk.services.ecs.model.EcsException;
import software.amazon.awssdk.services.ecs.model.InvalidParameterException;
import software.amazon.awssdk.services.ecs.model.ServiceField;
import software.amazon.awssdk.services.ecs.model.ServiceNotActiveException;

/** The stand-in as the real SDK and the real CLI see it. */
class EcsApiTest {
    private final Sandbox sandbox = new Sandbox();
    private final Cluster cluster = sandbox.ecs().cluster("prod");
    private final TaskDefinition definition = sandbox.ecs().register("""
            {"family": "api", "containerDefinitions": [{"name": "app", "image": "api:1", "dockerLabels": {"a": "b,c"}}]}""");
    private final EcsClient client = EcsClient.builder()
            .endpointOverride(URI.create(sandbox.aws().url()))
            .region(Region.US_EAST_1)
            .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create("tester", "testing")))
            .overrideConfiguration(config -> config.retryStrategy(AwsRetryStrategy.doNotRetry()))
            .build();

    @AfterEach
    void close() {
        client.close();
        sandbox.close();
    }

    @Test
    void pagesThroughAHundredThousandTasks() {
        IntStream.range(0, 5000).forEach(i -> bare("s" + i).count(20).create());

        var arns = client.listTasksPaginator(r -> r.cluster("prod")).taskArns().stream()
                .collect(Collectors.toSet());

        assertThat(arns).hasSize(100_000);
        assertThat(sandbox.aws().calls().by(Caller.user("tester")).counts()).isEqualTo(Map.of("ecs:ListTasks", 1000L));
        assertThat(client.listServices(r -> r.cluster("prod")).serviceArns()).hasSize(10);
        assertThat(client.listTasks(r -> r.cluster("prod").serviceName("s7")).taskArns())
                .hasSize(20);
    }

    @Test
    void describesATaskOnAHostAndReportsAnUnknownOneAsMissing() {
        Host host = cluster.addHost("i-0123456789abcdef0", Map.of("bottlerocket.variant", "aws-ecs-2"));
        Task task = bare("api").launchType("EC2").enableExec().start().tasks().get(0);
        task.protect(Duration.ofHours(1));

        var reply = client.describeTasks(r -> r.cluster(cluster.arn()).tasks(task.id(), "nobody"));

        var described = reply.tasks().get(0);
        assertThat(described.group()).isEqualTo("service:api");
        assertThat(described.createdAt().toEpochMilli())
                .isEqualTo(task.createdAt().toEpochMilli());
        assertThat(described.containers().get(0).runtimeId()).matches("[0-9a-f]{64}");
        assertThat(described.containers().get(0).managedAgents().get(0).lastStatus())
                .isEqualTo("RUNNING");
        assertThat(reply.failures())
                .singleElement()
                .matches(failure -> failure.reason().equals("MISSING"));
        var instance = client.describeContainerInstances(
                        r -> r.cluster("prod").containerInstances(described.containerInstanceArn()))
                .containerInstances()
                .get(0);
        assertThat(instance.ec2InstanceId()).isEqualTo(host.instanceId());
        assertThat(instance.attributes()).anyMatch(attribute -> attribute.name().equals("bottlerocket.variant"));
        assertThat(client.describeTaskDefinition(r -> r.taskDefinition(described.taskDefinitionArn()))
                        .taskDefinition()
                        .containerDefinitions()
                        .get(0)
                        .dockerLabels())
                .containsEntry("a", "b,c");
        assertThat(client.getTaskProtection(r -> r.cluster("prod").tasks(task.arn()))
                        .protectedTasks()
                        .get(0)
                        .protectionEnabled())
                .isTrue();
    }

    @Test
    void showsTagsOnlyWhenAskedAndRefusesACommaInOne() {
        Service service = bare("api").tag("team", "a b").start();

        assertThat(client.describeServices(r -> r.cluster("prod").services("api"))
                        .services()
                        .get(0)
                        .tags())
                .isEmpty();
        assertThat(client.describeServices(
                                r -> r.cluster("prod").services("api").include(ServiceField.TAGS))
                        .services()
                        .get(0)
                        .tags())
                .singleElement()
                .matches(tag -> tag.value().equals("a b"));
        assertThatThrownBy(() -> client.tagResource(r ->
                        r.resourceArn(service.arn()).tags(tag -> tag.key("k").value("a,b"))))
                .isInstanceOf(InvalidParameterException.class);
    }

    @Test
    void protectsAServicesTasksForTheMinutesAskedAndLiftsThat() {
        Task task = bare("api").start().tasks().get(0);
        Task standalone = bare("").runStandalone();

        var reply = client.updateTaskProtection(r -> r.cluster("prod")
                .tasks(task.id(), standalone.arn())
                .protectionEnabled(true)
                .expiresInMinutes(5));

        assertThat(reply.protectedTasks())
                .isEqualTo(client.getTaskProtection(r -> r.cluster("prod").tasks(task.id()))
                        .protectedTasks());
        assertThat(reply.protectedTasks().get(0).expirationDate())
                .isBetween(task.createdAt().plusSeconds(299), Instant.now().plusSeconds(301));
        assertThat(reply.failures())
                .singleElement()
                .matches(failure -> failure.reason().equals("TASK_NOT_VALID"));
        assertThatThrownBy(() -> client.updateTaskProtection(r -> r.cluster("prod")
                        .tasks(task.id())
                        .protectionEnabled(true)
                        .expiresInMinutes(2881)))
                .isInstanceOf(InvalidParameterException.class);

        client.updateTaskProtection(r -> r.cluster("prod").tasks(task.id()).protectionEnabled(false));
        assertThat(task.isProtected()).isFalse();
    }

    @Test
    void aTaskSetFollowsItsServicesCount() {
        Service service = bare("blue").controller("CODE_DEPLOY").start();

        client.updateService(r -> r.cluster("prod").service("blue").desiredCount(2));
        service.awaitSteady();

        var described = client.describeServices(r -> r.cluster("prod").services("blue"))
                .services()
                .get(0);
        assertThat(described.deployments()).isEmpty();
        assertThat(described.taskSets()).singleElement().satisfies(set -> {
            assertThat(set.computedDesiredCount()).isEqualTo(2);
            assertThat(set.stabilityStatusAsString()).isEqualTo("STEADY_STATE");
        });
    }

    @Test
    void refusesWhatEcsRefuses() {
        bare("blue").controller("CODE_DEPLOY").start();
        bare("gone").start().delete();

        assertThatThrownBy(() -> client.listTasks(r -> r.cluster("nowhere")))
                .isInstanceOf(ClusterNotFoundException.class);
        assertThatThrownBy(() -> client.describeTasks(r -> r.cluster("prod").tasks(List.of())))
                .isInstanceOf(InvalidParameterException.class);
        assertThatThrownBy(() -> client.describeTasks(r -> r.cluster("prod").tasks(Collections.nCopies(101, "t"))))
                .isInstanceOf(InvalidParameterException.class);
        assertThatThrownBy(() -> client.describeServices(r -> r.cluster("prod").services(Collections.nCopies(11, "s"))))
                .isInstanceOf(InvalidParameterException.class);
        assertThatThrownBy(() -> redeploy("blue")).isInstanceOf(InvalidParameterException.class);
        assertThatThrownBy(() -> redeploy("gone")).isInstanceOf(ServiceNotActiveException.class);
    }

    @Test
    void throttlesOnceABucketIsEmpty() {
        bare("api").start();
        sandbox.ecs().limitRates(true);
        AtomicInteger served = new AtomicInteger();

        assertThatThrownBy(() -> {
                    while (served.get() < 2000) {
                        client.updateService(
                                r -> r.cluster("prod").service("api").desiredCount(1));
                        served.incrementAndGet();
                    }
                })
                .isInstanceOfSatisfying(
                        EcsException.class,
                        e -> assertThat(e.isThrottlingException()).isTrue());

        assertThat(served).hasValueGreaterThanOrEqualTo(50);
        assertThat(client.listTasks(r -> r.cluster("prod")).taskArns()).hasSize(1);
    }

    @Test
    void aLostReplyTakesEffectAndADroppedCallDoesNot() {
        Service service = bare("api").start();

        try (Fault dropped = sandbox.aws().on("ecs:UpdateService").instead(() -> {})) {
            assertThatThrownBy(() -> redeploy("api")).isInstanceOf(SdkClientException.class);
            assertThat(dropped.hits()).isPositive();
        }
        assertThat(service.deploymentCount()).isOne();

        try (Fault lost = sandbox.aws().on("ecs:UpdateService").loseReply()) {
            assertThatThrownBy(() -> redeploy("api")).isInstanceOf(SdkClientException.class);
            assertThat(service.deploymentCount()).isGreaterThan(1).isEqualTo(1 + lost.hits());
        }
    }

    @Test
    void theCliRegistersDeploysAndWaits() {
        Service service = bare("api").count(2).start();

        sandbox.awsCli(
                        "ecs",
                        "register-task-definition",
                        "--cli-input-json",
                        definition.json().toString())
                .run()
                .orThrow();
        sandbox.awsCli("ecs", "update-service", "--cluster", "prod", "--service", "api", "--task-definition", "api")
                .run()
                .orThrow();
        service.awaitSteady();
        sandbox.awsCli("ecs", "wait", "services-stable", "--cluster", "prod", "--services", "api")
                .run()
                .orThrow();

        assertThat(service.tasks())
                .hasSize(2)
                .allMatch(task -> task.definition().revision() == 2);
        assertThat(sandbox.awsCli("ecs", "list-tasks", "--cluster", "nowhere")
                        .run()
                        .stderr())
                .contains("ClusterNotFoundException");
    }

    private ServiceSpec bare(String name) {
        return cluster.service(name, definition).bare();
    }

    private void redeploy(String service) {
        client.updateService(r -> r.cluster("prod").service(service).forceNewDeployment(true));
    }
}
