package io.leasewatch.cli.onboard;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.ecs.model.RegisterTaskDefinitionRequest;

class OnboardTest extends WithTheCommands {
    private static final String DB = "--secret db=database/creds/api";

    @Test
    void saysThatTheTagWhichOptedTheServiceInWouldOverruleItsLabel() throws IOException {
        var input = example("jvm");

        assertThat(onboard(input, DB + " --label change-mode=noop").err())
                .contains("If the service has the tag leasewatch.change-mode, remove it");
        assertThat(onboard(input, DB).err()).doesNotContain("remove it");
    }

    @Test
    void givesTheDocumentedExample() throws IOException {
        assertThat(onboard(example("jvm"), OPTIONS.get("jvm")).out())
                .isEqualTo(Files.readString(EXAMPLES.resolve("task-definition.json")));
    }

    @Test
    void setsUpAReloadFromInsideForAnAppOnAReadOnlyRoot() throws IOException {
        var input = edit(
                example("jvm").path("taskDefinition"),
                "/APP/readonlyRootFilesystem=true & /APP/user=\"1000\" & /APP/entryPoint=[\"server\"]");

        var run = onboard(input, "--secret tls=pki/issue/api --common-name tls=a --wrap --label change-mode=signal");

        assertThat(run.status()).as(run.err()).isZero();
        assertThat(container(run.json(), "app").toString())
                .contains("\"LEASEWATCH_RELAY\",\"value\":\"true\"", "\"leasewatch.tls-port\":\"8080\"");
        assertThat(container(run.json(), "leasewatch").toString()).contains("leasewatch-receipts-orders");
        assertThat(lint(run.json()).out()).startsWith("1 file: 0 errors, 0 warnings");
    }

    @ParameterizedTest
    @ValueSource(strings = {"jvm", "distroless", "nginx"})
    void printsWhatTheSdkTakesAsARegistrationAndLintPasses(String example) throws IOException {
        var output = onboarded(example);
        var strict = JsonMapper.builder()
                .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
                .build();

        var request = strict.treeToValue(output, RegisterTaskDefinitionRequest.serializableBuilderClass())
                .build();

        assertThat(request.family()).isNotBlank();
        assertThat(request.containerDefinitions()).hasSize(3).allSatisfy(container -> {
            assertThat(request.memory() != null || container.memory() != null || container.memoryReservation() != null)
                    .isTrue();
            assertThat(container.mountPoints())
                    .isNotEmpty()
                    .allMatch(mount -> request.volumes().stream()
                            .anyMatch(volume -> volume.name().equals(mount.sourceVolume())));
        });
        assertThat(lint(output).out()).startsWith("1 file: 0 errors, 0 warnings");
    }

    @ParameterizedTest
    @ValueSource(strings = {"jvm", "distroless", "nginx"})
    void changesNothingTheSecondTime(String example) throws IOException {
        var first = onboard(example(example), OPTIONS.get(example));

        assertThat(onboard(first.json(), OPTIONS.get(example)).out()).isEqualTo(first.out());
    }

    @Test
    void wrapsAJvmAppWithItsEnvFileAndKeepsEverythingElse() throws IOException {
        var input = edit(example("jvm"), "/taskDefinition/APP/fieldFromNextYear={\"a\":[1]}");

        var output = onboard(input, OPTIONS.get("jvm")).json();

        var app = output.at("/containerDefinitions/0");
        assertThat(app.path("entryPoint").valueStream().map(JsonNode::asText))
                .containsExactly("/leasewatch/leasewatch-hook", "exec", "--env-file", "/secrets/db.env", "--", "java");
        var before = (ObjectNode) input.at("/taskDefinition/containerDefinitions/0");
        assertThat(app.at("/environment/0")).isEqualTo(before.at("/environment/0"));
        assertThat(app.properties())
                .containsAll(before.remove(List.of("entryPoint", "environment")).properties());
        assertThat(output.path("tags")).isEqualTo(input.path("tags"));
        assertThat(written("task-role-policy.json"))
                .contains("\"arn:aws:sqs:us-east-1:123456789012:leasewatch-receipts\"");
        assertThat(written("config.hcl"))
                .contains("$path := \"secret/data/api\"", "$file := \"/secrets/config.env\"")
                .doesNotContain("(env ");
    }

    @Test
    void leavesADistrolessAppUnwrappedAndGivesItAnAgent() throws IOException {
        var run = onboard(example("distroless"), OPTIONS.get("distroless"));

        assertThat(run.json().at("/containerDefinitions/0").has("entryPoint")).isFalse();
        assertThat(run.json()
                        .at("/containerDefinitions/0/dependsOn/0/condition")
                        .asText())
                .isEqualTo("HEALTHY");
        assertThat(run.json().at("/containerDefinitions/1/command/1").asText()).isEqualTo(written("db.hcl"));
        assertThat(run.err()).contains("worker is not wrapped");
    }

    @Test
    void rendersACertificateAndItsKeyWhereTheAgentSeesTheAppsVolume() throws IOException {
        var app = onboarded("nginx").at("/containerDefinitions/0");

        assertThat(app.at("/dockerLabels/leasewatch.secret.tls-key.file").asText())
                .isEqualTo("/etc/nginx/tls/web.key");
        assertThat(app.at("/command/2").asText()).isEqualTo("daemon off;");
        assertThat(written("tls.hcl")).contains("destination = \"/vault/secrets/web.crt\"", "\"www.example.com\"");
        assertThat(written("tls-key.hcl")).contains("destination = \"/vault/secrets/web.key\"", "private_key");
    }

    @Test
    void addsASecretLaterWithoutLosingTheFirst() throws IOException {
        var output = onboard(onboarded("distroless"), "--secret key=kv/worker --kind key=KV1")
                .json();

        assertThat(output.at("/containerDefinitions/1/command")).hasSize(3);
        assertThat(output.at("/containerDefinitions/2/environment").toString())
                .contains("/secrets/db.env:/secrets/key.env");
    }

    @Test
    void givesAListBackAsAList() throws IOException {
        var run = onboard(example("nginx"), DB);

        assertThat(run.json().isArray()).isTrue();
        assertThat(run.err()).contains("Declare these volumes", "leasewatch-state, leasewatch-secrets");
    }

    @Test
    void wrapsUnaskedOnlyWhenTheDefinitionShowsAShell() throws IOException {
        assertThat(onboard(example("jvm"), DB).out()).doesNotContain("\"exec\"");

        var checked = edit(example("jvm"), "/taskDefinition/APP/healthCheck={\"command\":[\"CMD-SHELL\",\"true\"]}");
        assertThat(onboard(checked, DB).out()).contains("\"exec\"");
        assertThat(onboard(checked, DB + " --no-wrap").json().toString()).doesNotContain("\"exec\"");
    }

    @Test
    void sharesTheAgentsImageVolumesWithTheReporter() throws IOException {
        var input = edit(example("jvm"), "/taskDefinition/APP/volumesFrom=[{\"sourceContainer\":\"vault-agent\"}]");

        var output = onboard(input, DB + " --file db=/vault/file/db.env").json();

        assertThat(output.at("/containerDefinitions/2/volumesFrom/0/sourceContainer")
                        .asText())
                .isEqualTo("vault-agent");
    }

    @ParameterizedTest
    @CsvSource({"UTF-8,true", "UTF-16LE,true", "UTF-16BE,true", "UTF-16LE,false"})
    void readsAFileAsWindowsSavesIt(String encoding, boolean mark) throws IOException {
        var text = (mark ? "\uFEFF" : "") + example("jvm").toPrettyString().replace("\n", "\r\n");
        var file = Files.writeString(scratch.resolve("saved.json"), text, Charset.forName(encoding));

        assertThat(onboard(file, OPTIONS.get("jvm")).json()).isEqualTo(onboarded("jvm"));
    }

    @Test
    void readsTheSpellingsOfTheConsoleAndOfTerraform() throws IOException {
        var input = edit(
                example("jvm"),
                "/taskDefinition/pidMode=null & /taskDefinition/cpu=512 & /taskDefinition/APP/essential=\"true\""
                        + " & /taskDefinition/APP/portMappings=[{\"ContainerPort\":\"8080\",\"Protocol\":\"tcp\",\"name\":null}]"
                        + " & /tags/1={\"key\":\"aws:cloudformation:stack-name\",\"value\":\"api\"}");

        assertThat(onboard(input, OPTIONS.get("jvm")).json()).isEqualTo(onboarded("jvm"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /Database/creds/a | --kind s=database | DB_USER
            database/static-creds/a | --force | last_vault_rotation
            aws/creds/a | --force | toJSON
            team/kv/data/a?version=3 | --kind s=kv2 | "team/kv/data/a?version=3"
            kv/a"b | --kind s=kv1 | "kv/a\\"b"
            """)
    void choosesTheTemplateByShapeOrOption(String path, String option, String expected) throws IOException {
        onboard(example("jvm"), "--secret S=" + path + " " + option).json();

        assertThat(written("s.hcl")).contains(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jvm | --secret a=secret/api | add --kind a=KIND
            jvm | --secret a=secret/creds/api | does not show its kind
            jvm | --secret a=secret/api --kind a=kv2 | MOUNT/data/NAME
            jvm | --secret a=kv/api --kind a=kv | did you mean kv2
            jvm | --secret database/creds/api | start it with the secret's name
            jvm | --secret a=aws/creds/a --secret A=aws/creds/b | given twice
            jvm | --secret a=aws/creds/a --env b | did you mean a
            jvm | --secret a=aws/creds/a --env a | not rendered as NAME=VALUE
            jvm | --secret a=pki/issue/a | --common-name a=HOST
            jvm | --secret a=aws/creds/a --secret b=aws/creds/b --file b=/secrets/a.json | would both use
            jvm | --secret a=aws/creds/a --file a=/etc/a.json | would hide the image's files
            jvm | --secret a=aws/creds/a --file a=a.json | absolute path
            jvm | --secret a=aws/creds/a --container ap | did you mean app
            jvm | --secret a=aws/creds/a --label change-mod=signal | leasewatch.change-mode
            jvm | --secret a=aws/creds/a --queue-url receipts | ReceiptQueueUrl
            jvm | --secret a=aws/creds/a --entry-point [] | sets its own entryPoint
            jvm | --secret a=database/creds/a --env a --label change-mode=signal | held in the environment
            nginx | --secret a=database/creds/a --env a | docker inspect
            nginx | --secret a=database/creds/a --entry-point ["a"] | --entry-point and --command
            nginx | --secret a=database/creds/a --entry-point nginx --command [] | JSON array
            nginx | --secret a=database/creds/a --entry-point [] --command null | nothing to run
            nginx | --secret a=database/creds/a --family web --task-role r | leave out --family
            distroless | --secret a=database/creds/a | --add-agent IMAGE
            distroless | --secret a=database/creds/a --env a --add-agent a:1 --vault-address b --vault-role c | needs /bin/sh
            """)
    void asksRatherThanGuessesAndWritesNothing(String example, String options, String fix) throws IOException {
        var run = onboard(example(example), options);

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains(fix).hasLineCount(1);
        assertThat(run.out()).isEmpty();
        assertThat(scratch.resolve("out")).doesNotExist();
    }

    @Test
    void asksWhichContainerWhenTwoCouldBeTheApp() throws IOException {
        var input = edit(example("nginx"), "/2={\"name\":\"api\",\"image\":\"api:1\"}");

        assertThat(onboard(input, DB).err()).contains("--container");
        assertThat(onboard(input, DB + " --container api").json().at("/2/dockerLabels"))
                .isNotEmpty();
    }

    @Test
    void keepsATemplateThatWasEditedUnlessForced() throws IOException {
        onboard(example("jvm"), DB);
        Files.writeString(scratch.resolve("out/db.hcl"), "mine");

        assertThat(onboard(example("jvm"), DB).err()).contains("--force");
        assertThat(written("db.hcl")).isEqualTo("mine");
        assertThat(onboard(example("jvm"), DB + " --force").status()).isZero();
        assertThat(written("db.hcl")).contains("template {");
    }

    @Test
    void namesTheQueueInItsOwnPartition() throws IOException {
        onboard(example("jvm"), DB + " --queue-url https://sqs.cn-north-1.amazonaws.com.cn/123456789012/q");

        assertThat(written("task-role-policy.json")).contains("arn:aws-cn:sqs:cn-north-1:123456789012:q");
    }
}
