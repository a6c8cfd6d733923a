package io.leasewatch.e2e.stack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.leasewatch.sandbox.Checkout;
import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.iam.Access;
import io.leasewatch.sandbox.iam.Grant;
import io.leasewatch.sandbox.stack.Stack;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.jar.JarFile;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The template as SAM's translator expands it, in each mode and with each opt-in, set against the build. */
class TemplateTest {
    private static final Set<String> ACTING = Set.of(
            "ecs:UpdateService", "ecs:StopTask", "ecs:UpdateTaskProtection", "ssm:SendCommand", "ecs:ExecuteCommand");
    private static final Map<String, String> ALL_ON = Map.of(
            "EnableRunCommand",
            "true",
            "EnableExec",
            "true",
            "EnableKv1",
            "true",
            "VaultAddress",
            "https://vault.example.com:8200");
    private static final AtomicInteger STACKS = new AtomicInteger();
    private static Stack everything;

    @BeforeAll
    static void deployEverything() {
        Map<String, String> parameters = new HashMap<>(ALL_ON);
        parameters.put("Mode", "enforce");
        everything = deploy(parameters);
    }

    private static Stack deploy(Map<String, String> parameters) {
        return Sandbox.shared().stacks().deploy("template-" + STACKS.incrementAndGet(), parameters);
    }

    private static Set<String> actions(Stack stack, String function) {
        return stack.function(function).rights().granted().stream()
                .map(Grant::action)
                .filter(action -> !action.startsWith("logs:"))
                .collect(Collectors.toSet());
    }

    private static boolean mayWrite(String function, String action, String pk) {
        String table = "arn:aws:dynamodb:us-east-1:123456789012:table/" + everything.output("TableName");
        return everything
                .function(function)
                .rights()
                .allows(Access.of(action, table).with("dynamodb:LeadingKeys", pk));
    }

    @Test
    void aStackStartsInObserveModeWhichCanRestartNothing() {
        Stack stack = deploy(ALL_ON);

        assertThat(stack.parameters()).containsEntry("Mode", "observe");
        assertThat(actions(stack, "SweepFunction"))
                .contains("ecs:DescribeTasks")
                .doesNotContainAnyElementsOf(ACTING);
    }

    @Test
    void eachRouteIsItsOwnOptIn() {
        assertThat(actions(deploy(Map.of("Mode", "enforce")), "SweepFunction"))
                .filteredOn(ACTING::contains)
                .containsOnly("ecs:UpdateService", "ecs:StopTask", "ecs:UpdateTaskProtection");
        assertThat(actions(deploy(Map.of("Mode", "enforce", "EnableRunCommand", "true")), "SweepFunction"))
                .contains("ssm:SendCommand")
                .doesNotContain("ecs:ExecuteCommand");
        assertThat(actions(deploy(Map.of("Mode", "enforce", "EnableExec", "true")), "SweepFunction"))
                .contains("ecs:ExecuteCommand")
                .doesNotContain("ssm:SendCommand");
    }

    @Test
    void ecrAndTargetHealthAreReadUnlessTurnedOff() {
        Predicate<String> beyondEcs = action -> action.matches("(ecr|elasticloadbalancing|vpc-lattice):.*");

        assertThat(actions(
                        deploy(Map.of("EnableImageChecks", "false", "EnableTargetHealth", "false")), "SweepFunction"))
                .noneMatch(beyondEcs);
        assertThat(actions(deploy(Map.of("EnableTargetHealth", "false")), "AuditFunction"))
                .filteredOn(beyondEcs)
                .containsOnly("ecr:DescribeImages", "ecr:BatchGetImage", "ecr:DescribePullThroughCacheRules");
        assertThat(actions(deploy(Map.of("EnableImageChecks", "false")), "AuditFunction"))
                .contains("ecs:DescribeContainerInstances")
                .filteredOn(beyondEcs)
                .containsOnly("elasticloadbalancing:DescribeTargetHealth", "vpc-lattice:ListTargets");
    }

    @Test
    void theDashboardCanBeLeftOutAndTheAlarmsStay() {
        assertThat(deploy(Map.of("EnableDashboard", "false")).types())
                .contains("AWS::CloudWatch::Alarm")
                .doesNotContain("AWS::CloudWatch::Dashboard");
    }

    @Test
    void auditCanWriteNothing() {
        assertThat(actions(everything, "AuditFunction"))
                .isNotEmpty()
                .allMatch(action -> action.matches("[\\w-]+:(List|Describe|Get|BatchGet|Query).*"));
    }

    @Test
    void receiveCanWriteOnlyReceipts() {
        assertThat(actions(everything, "ReceiveFunction"))
                .filteredOn(action -> !action.startsWith("sqs:"))
                .containsOnly("dynamodb:UpdateItem");
        assertThat(mayWrite("ReceiveFunction", "dynamodb:UpdateItem", "receipt#1"))
                .isTrue();
        assertThat(List.of("service", "lock", "control", "memory", "delivery#1"))
                .noneMatch(pk -> mayWrite("ReceiveFunction", "dynamodb:UpdateItem", pk));
    }

    @Test
    void notifyCanWriteOnlyItsOwnRecordAndReadsNoSecretUnlessGivenOne() {
        assertThat(actions(everything, "NotifyFunction")).allMatch(action -> action.matches("(sns|sqs|dynamodb):.*"));
        assertThat(mayWrite("NotifyFunction", "dynamodb:PutItem", "notified#prod/api"))
                .isTrue();
        assertThat(List.of("service", "notes", "lock", "control", "receipt#1"))
                .noneMatch(pk -> mayWrite("NotifyFunction", "dynamodb:PutItem", pk)
                        || mayWrite("NotifyFunction", "dynamodb:Query", pk));
    }

    @Test
    void pagingAddsNothingThatCostsWhileIdleUntilItHasASecret() {
        String secret = "arn:aws:secretsmanager:us-east-1:123456789012:secret:pages-AbCdEf";

        assertThat(everything.ofType("AWS::Lambda::EventSourceMapping").keySet())
                .noneMatch(id -> id.startsWith("Notify"));
        assertThat(everything.ofType("AWS::CloudWatch::Alarm")).doesNotContainKey("NotifyDeadLettersAlarm");
        assertThat(deploy(Map.of("NotifySecretArn", secret)).ofType("AWS::CloudWatch::Alarm"))
                .containsKey("NotifyDeadLettersAlarm");
        assertThatThrownBy(() -> deploy(Map.of("NotifySecretArn", "https://hooks.example.com/1")))
                .hasMessageContaining("NotifySecretArn");
    }

    @Test
    void theSweepCanWriteNeitherReceiptsNorTheOperatorsControls() {
        assertThat(mayWrite("SweepFunction", "dynamodb:PutItem", "service")).isTrue();
        assertThat(List.of("receipt#1", "control"))
                .noneMatch(pk -> mayWrite("SweepFunction", "dynamodb:PutItem", pk)
                        || mayWrite("SweepFunction", "dynamodb:DeleteItem", pk));
    }

    @Test
    void namedClustersBoundTheRightToAct() {
        Stack stack = deploy(Map.of("Mode", "enforce", "Clusters", "a,b"));
        Predicate<String> mayStopIn = cluster -> stack.function("SweepFunction")
                .rights()
                .allows(Access.of("ecs:StopTask", "arn:aws:ecs:us-east-1:123456789012:task/" + cluster + "/1")
                        .with("ecs:cluster", "arn:aws:ecs:us-east-1:123456789012:cluster/" + cluster));

        assertThat(List.of("a", "b", "c", "ab")).filteredOn(mayStopIn).containsExactly("a", "b");
    }

    @Test
    void thePulseCanBeSwitchedOff() {
        Stack stack = deploy(Map.of("PulseSeconds", "0", "VaultAddress", "https://vault.example.com"));

        assertThat(everything.ofType("AWS::Lambda::Function")).containsKey("PulseFunction");
        assertThat(stack.ofType("AWS::Lambda::Function"))
                .containsOnlyKeys("SweepFunction", "ReceiveFunction", "AuditFunction", "NotifyFunction");
    }

    @Test
    void onlyTheFunctionsThatCallVaultJoinTheVpc() {
        Stack stack = deploy(Map.of(
                "VaultAddress",
                "https://vault.example.com",
                "SubnetIds",
                "subnet-0a,subnet-0b",
                "SecurityGroupIds",
                "sg-0c"));

        stack.ofType("AWS::Lambda::Function")
                .forEach((name, function) -> assertThat(
                                function.at("/VpcConfig/SubnetIds").size())
                        .as(name)
                        .isEqualTo(Set.of("ReceiveFunction", "NotifyFunction").contains(name) ? 0 : 2));
        assertThat(everything.ofType("AWS::Lambda::Function").values())
                .noneMatch(function -> function.has("VpcConfig"));
    }

    @Test
    void aSecretIsRefusedWhereItsArnBelongs() {
        assertThatThrownBy(() -> deploy(Map.of("VaultAuth", "token", "VaultCredentialArn", "hvs.not-an-arn")))
                .hasMessageContaining("VaultCredentialArn");
        assertThatThrownBy(() -> deploy(Map.of("VaultAddress", "https://user:password@vault.example.com")))
                .hasMessageContaining("VaultAddress");
    }

    @Test
    void everyHandlerVariableAndPathExistsInTheBuild() throws IOException {
        try (JarFile jar = new JarFile(
                Checkout.file(source().at("/Globals/Function/CodeUri").asText()).toFile())) {
            StringBuilder constants = new StringBuilder();
            for (var entry : jar.stream()
                    .filter(each -> each.getName().startsWith("io/leasewatch/"))
                    .toList()) {
                constants.append(new String(jar.getInputStream(entry).readAllBytes(), StandardCharsets.ISO_8859_1));
            }

            assertThat(everything.ofType("AWS::Lambda::Function").values())
                    .hasSize(5)
                    .allSatisfy(function -> {
                        assertThat(jar.getEntry(
                                        function.path("Handler").asText().replace('.', '/') + ".class"))
                                .isNotNull();
                        assertThat(Json.stringMap(function.at("/Environment/Variables"))
                                        .keySet())
                                .allMatch(variable -> variable.startsWith("JAVA_") || constants.indexOf(variable) >= 0);
                    });
            assertThat(jar.stream().map(entry -> entry.getName()))
                    .noneMatch(name -> name.startsWith("picocli/") || name.startsWith("io/leasewatch/cli/"));
        }
    }

    @Test
    void everyParameterIsDescribedConstrainedAndDocumented() throws IOException {
        String manual = Directories.read(Checkout.file("docs/reference/parameters.md"));

        assertThat(source().path("Parameters").properties()).isNotEmpty().allSatisfy(parameter -> {
            assertThat(parameter.getValue().has("Description"))
                    .as(parameter.getKey())
                    .isTrue();
            assertThat(Stream.of("AllowedValues", "AllowedPattern", "MaxValue"))
                    .as(parameter.getKey())
                    .anyMatch(parameter.getValue()::has);
            assertThat(manual).contains("`" + parameter.getKey() + "`");
        });
    }

    @Test
    void everyAlarmHasItsRunbookEntry() {
        String runbook = Directories.read(Checkout.file("docs/runbook.md"));

        assertThat(everything.ofType("AWS::CloudWatch::Alarm").keySet())
                .isNotEmpty()
                .allSatisfy(alarm -> assertThat(runbook).contains("## " + alarm));
    }

    @Test
    void whatIsStoredIsEncryptedAndTheTableOutlivesTheStack() throws IOException {
        JsonNode table = source().at("/Resources/Table");

        assertThat(table.path("DeletionPolicy").asText()).startsWith("Retain");
        assertThat(table.at("/Properties/SSESpecification/SSEEnabled").asBoolean())
                .isTrue();
        assertThat(table.at("/Properties/PointInTimeRecoverySpecification/PointInTimeRecoveryEnabled")
                        .asBoolean())
                .isTrue();
        assertThat(everything.ofType("AWS::SQS::Queue").values())
                .isNotEmpty()
                .allMatch(queue -> queue.path("SqsManagedSseEnabled").asBoolean());
        assertThat(everything
                        .ofType("AWS::Logs::LogGroup")
                        .get("Logs")
                        .path("RetentionInDays")
                        .asInt())
                .isPositive();
    }

    private static JsonNode source() throws IOException {
        return new YAMLMapper().readTree(Checkout.file("template.yaml").toFile());
    }
}
