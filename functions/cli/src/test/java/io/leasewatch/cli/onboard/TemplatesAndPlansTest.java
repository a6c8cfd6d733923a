package io.leasewatch.cli.onboard;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.yaml.snakeyaml.Yaml;

/** lint and onboard on CloudFormation, and lint on the output of terraform show. */
class TemplatesAndPlansTest extends WithTheCommands {
    private static final String DB = "--secret db=database/creds/api --env db";

    @Test
    void printsOnlyWhatToAddWithTheTemplatesOwnReferences() throws IOException {
        Run run = onboard(sampleFile("service.yaml"), DB);

        JsonNode added = JSON.valueToTree(new Yaml().load(run.out()));
        assertThat(added.at("/ContainerDefinitions/0/Name/Ref").asText()).isEqualTo("Service");
        assertThat(added.at("/ContainerDefinitions/0/Environment/0/Value/Ref").asText())
                .isEqualTo("Service");
        assertThat(added.at("/ContainerDefinitions/2/LogConfiguration/Options/awslogs-group/Ref")
                        .asText())
                .isEqualTo("Logs");
        assertThat(run.out()).doesNotContain("RATE", "Cpu", "${");
        assertThat(run.err()).contains("Properties of Task", "every Fn::If is true");
    }

    @Test
    void lintPassesATemplateWithThoseAdditions() throws IOException {
        assertThat(lint(merged()).out()).startsWith("1 file: 0 errors, 0 warnings");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /2/Essential=true | Task: error: the reporter leasewatch is essential
            /0/DockerLabels/leasewatch.chnage-mode={"Ref":"Mode"} | Task: error: .*did you mean
            /0/DockerLabels/leasewatch.change-mode={"Ref":"Mode"} | ^1 file: 0 errors, 0 warnings
            /0/DockerLabels/leasewatch.secret.db.vault={"Fn::Sub":["${A}",{"A":"b"}]} | ^1 file: 0 errors, 0 warnings
            /2/Environment/0/Value={"Fn::ImportValue":"queue"} & /2/Image={"Fn::Join":["",[{"Ref":"Repository"},":1"]]} | ^1 file: 0 errors, 0 warnings
            /2/Image={"Fn::Join":["",[{"Ref":"Registry"},"/hook:latest"]]} & /2/VersionConsistency="disabled" | Task: warning: .*leasewatch
            /2/MountPoints={"Fn::Transform":{"Name":"AWS::Include"}} | note: only its labels .*mountPoints.*\\n1 file: 0 errors, 0 warnings
            /0/DockerLabels/leasewatch.secret.db.file={"Ref":"File"} | note: only its labels .*\\n1 file: 0 errors, 0 warnings
            /2/Essential={"Fn::If":["Strict",true,false]} | note: where its conditions are true, the reporter leasewatch is essential
            """)
    void checksWhatIsKnownAndSkipsWhatIsNot(String edits, String finding) throws IOException {
        JsonNode template =
                edit(merged(), edits.replaceAll("(^| )/", "$1/Resources/Task/Properties/ContainerDefinitions/"));

        assertThat(lint(template).out()).containsPattern(finding);
    }

    @Test
    void asksWhichOfSeveralAndPassesATemplateWithNone() throws IOException {
        JsonNode template = merged();
        template.withObject("/Resources").set("Other", template.at("/Resources/Task"));

        assertThat(onboard(template, DB).err()).contains("--resource, one of: Task, Other");
        assertThat(onboard(template, DB + " --resource Other").json()).isEmpty();
        assertThat(lint(JSON.readTree("{\"Resources\": {}}")).out())
                .contains("no ECS task definition", "0 errors, 0 warnings");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Resources:~  a: [hunter2~b: 1 | line 3 is not YAML
            Resources:~  a: hunter2~  a: 2 | line 3 repeats a key
            Resources: &a [*a] | line 1 .* itself
            a: 1~Resources: &all~  <<: *all | line 2 .* itself
            Resources: &all~  a:~    <<: [*all] | line 1 .* itself
            Resources:~  <<: hunter2 | line 2 merges what is not a mapping
            """)
    void refusesBrokenYamlWithoutQuotingIt(String text, String error) throws IOException {
        Path file = Files.writeString(scratch.resolve("stack.template"), text.replace('~', '\n'));

        assertThat(Run.of(new LintCommand(), file.toString()).out())
                .containsPattern(error)
                .doesNotContain("hunter2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /family="api" | ^1 file: 0 errors, 0 warnings
            /volume/1/efs_volume_configuration=[{"root_directory":"/"}] | aws_ecs_task_definition.this: error: .*which tasks share
            /volume/1/host_path="/srv" | error: .*which tasks share
            /volume/1=null | error: .*not declared
            /runtime_platform=[{"operating_system_family":"WINDOWS_SERVER_2022_CORE"}] | error: .*Linux only
            /requires_compatibilities=["EC2"] | warning: on EC2
            /container_definitions=null | note: it is skipped.*\\n1 file: 0 errors, 0 warnings
            """)
    void readsAPlanWhoseRoleIsNotYetMade(String edits, String finding) throws IOException {
        JsonNode plan = plan(edits);

        assertThat(lint(plan).out()).containsPattern(finding);
        assertThat(onboard(plan, DB).err()).contains("infra/terraform/task");
    }

    @Test
    void readsAStateWhereNothingIsLeftOpen() throws IOException {
        JsonNode state = JSON.createObjectNode()
                .put("format_version", "1.0")
                .set("values", plan("/task_role_arn=\"\"").path("planned_values"));

        assertThat(lint(state).out()).contains("error: the task has no role", "1 error, 0 warnings");
    }

    private JsonNode plan(String edits) throws IOException {
        var values = (ObjectNode) JSON.readTree("""
                {"family": "api", "cpu": "512", "memory": "1024", "network_mode": "awsvpc", "pid_mode": "",
                 "requires_compatibilities": ["FARGATE"], "runtime_platform": [], "proxy_configuration": [],
                 "volume": [{"name": "leasewatch-state", "host_path": "", "efs_volume_configuration": []},
                            {"name": "leasewatch-secrets", "host_path": "", "efs_volume_configuration": []}]}""");
        values.put(
                "container_definitions",
                onboarded("jvm").path("containerDefinitions").toString());
        return JSON.readTree("""
                {"format_version": "1.2",
                 "planned_values": {"root_module": {"child_modules": [{"resources": [
                   {"address": "module.api.aws_ecs_task_definition.this", "mode": "managed", "type": "aws_ecs_task_definition", "values": %s}]}]}},
                 "resource_changes": [{"address": "module.api.aws_ecs_task_definition.this", "mode": "managed",
                   "type": "aws_ecs_task_definition", "change": {"after_unknown": {"task_role_arn": true}}}]}
                """.formatted(edit(values, edits)));
    }

    /** A template as CDK writes one, with what onboard printed merged in as it says. */
    private JsonNode merged() throws IOException {
        JsonNode template = JSON.readTree("""
                {"Resources": {"Task": {"Type": "AWS::ECS::TaskDefinition", "Properties": {
                  "TaskRoleArn": {"Fn::GetAtt": ["Role", "Arn"]}, "RequiresCompatibilities": ["FARGATE"], "Memory": "512",
                  "ContainerDefinitions": [
                    {"Name": {"Ref": "Service"}, "Image": {"Ref": "Image"}, "EntryPoint": ["java"], "Environment": [{"Name": "A", "Value": 1.5}]},
                    {"Name": "vault-agent", "Image": "hashicorp/vault:2.0.2"}]}}}}""");
        merge(
                template.withObject("/Resources/Task/Properties"),
                onboard(template, DB).json());
        return template;
    }

    private static void merge(ObjectNode into, JsonNode added) {
        added.forEachEntry((key, value) -> {
            if (!value.isArray() || key.equals("EntryPoint") || key.equals("Command")) {
                into.set(key, value);
                return;
            }
            ArrayNode list = into.withArrayProperty(key);
            value.forEach(entry -> list.valueStream()
                    .filter(old -> entry.has("Name") && old.path("Name").equals(entry.path("Name")))
                    .findFirst()
                    .ifPresentOrElse(old -> merge((ObjectNode) old, entry), () -> list.add(entry)));
        });
    }
}
