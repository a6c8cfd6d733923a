package io.leasewatch.e2e.onboard;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.cli.onboard.LintCommand;
import io.leasewatch.cli.onboard.OnboardCommand;
import io.leasewatch.sandbox.Checkout;
import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.Tools;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.aws.Account;
import io.leasewatch.sandbox.process.Finished;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs infra/terraform/task under real OpenTofu, with no provider. */
class TerraformModuleTest {
    private static final String NAME = "terraform";
    private static final String PATH = "secret/data/" + NAME;
    private static final String SAMPLES = "functions/cli/src/test/resources/io/leasewatch/cli/onboard/";
    private static final Sandbox sandbox = Sandbox.shared();

    private static String queue;
    private static JsonNode outputs;

    /** A task, its app, and the one file that the app reads. */
    record Case(String name, ObjectNode task, String app, String file, boolean env) {
        @Override
        public String toString() {
            return name;
        }
    }

    static Stream<Case> cases() {
        ObjectNode mesh = read(SAMPLES + "mesh-proxy.json");
        mesh.withArray("containerDefinitions")
                .add(read(SAMPLES + "agent-not-root.json").at("/containerDefinitions/1"));
        mesh.putArray("requiresCompatibilities").add("FARGATE");
        ObjectNode full = read(SAMPLES + "agent-not-root.json");
        full.withObject("/containerDefinitions/0").put("memory", 500).putNull("dependsOn");
        full.putArray("requiresCompatibilities").add("FARGATE").add("EC2");
        ObjectNode inherits = read(SAMPLES + "agent-not-root.json");
        inherits.putArray("requiresCompatibilities").add("MANAGED_INSTANCES");
        inherits.withArray("/containerDefinitions/0/volumesFrom").add(Json.object("sourceContainer", "vault-agent"));
        return Stream.of(
                new Case(
                        "own",
                        read("infra/examples/own-templates/task-definition.json"),
                        "shop",
                        "/etc/shop/kv.env",
                        false),
                new Case(
                        "wrapped",
                        read("infra/examples/before/jvm.json").withObject("/taskDefinition"),
                        "app",
                        "/secrets/kv.env",
                        true),
                new Case("ec2", read(SAMPLES + "migration-on-ec2.json"), "app", "/secrets/kv.env", false),
                new Case("mesh", mesh, "shop", "/secrets/kv.env", false),
                new Case("full", full, "app", "/secrets/kv.env", false),
                new Case("inherits", inherits, "app", "/vault/file/kv.env", false),
                runnable());
    }

    private static Case runnable() {
        var task = (ObjectNode) Json.parse(
                """
                {"family": "%1$s", "taskRoleArn": "%2$s", "requiresCompatibilities": ["FARGATE"], "containerDefinitions": [
                  {"name": "app", "image": "busybox:1", "user": "1000", "entryPoint": ["sh", "-c"], "command": ["echo got $KEY; exec sleep 600"]},
                  {"name": "vault-agent", "image": "%1$s-agent:1", "command": ["agent", "-config=/vault/config"],
                   "environment": [{"name": "VAULT_ADDR", "value": "%3$s"}]}]}
                """.formatted(NAME, Account.roleArn(NAME), sandbox.vault().address()));
        return new Case("runnable", task, "app", "/secrets/kv.env", true);
    }

    @BeforeAll
    static void applyEveryCase() {
        queue = sandbox.aws()
                .admin("sqs:CreateQueue", Json.object("QueueName", NAME))
                .json()
                .path("QueueUrl")
                .asText();
        Path root = root(cases().toList());
        tofu(root, "apply", "-auto-approve").orThrow();
        outputs = Json.parse(tofu(root, "output", "-json", "all").orThrow());
    }

    @AfterAll
    static void stopTheTask() {
        sandbox.ecs().cluster(NAME).clear();
    }

    @ParameterizedTest
    @MethodSource("cases")
    void addsWhatOnboardAdds(Case sample) {
        Path out = sandbox.processes().directory(NAME);

        JsonNode expected = onboard(sample, out);

        JsonNode actual = definition(sample);
        assertThat(containers(actual)).isEqualTo(containers(expected));
        assertThat(actual.path("volumes")).isEqualTo(expected.path("volumes"));
        assertThat(Json.parse(outputs.at("/" + sample.name() + "/policy_json").asText()))
                .isEqualTo(Json.parse(Directories.read(out.resolve("task-role-policy.json"))));
    }

    @Test
    void theSandboxRunsItsOutput() throws IOException {
        Path stanzas = sandbox.processes().directory(NAME);
        onboard(runnable(), stanzas);
        var auth = sandbox.vault().auth();
        auth.awsRole(
                sandbox.aws(), NAME, List.of(Account.roleArn(NAME)), Json.object("token_policies", auth.appPolicy()));
        sandbox.vault().engines().putKv2(NAME, Map.of("KEY", "a"));
        sandbox.ecs().images().register(NAME + "-agent", new AppImages(sandbox).agent(NAME, stanzas));

        var task = sandbox.ecs()
                .cluster(NAME)
                .runTask(sandbox.ecs().register(definition(runnable())))
                .awaitRunning();

        Wait.until(
                task::story,
                () -> task.container("app").output().contains("got a\n")
                        && task.container("leasewatch").output().contains("sent receipt"));
    }

    @Test
    void refusesATaskThatCouldNotStart() {
        ObjectNode windows = read(SAMPLES + "agent-not-root.json");
        windows.withArray("containerDefinitions")
                .add(read(SAMPLES + "windows-on-ec2.json").at("/containerDefinitions/0"));
        ObjectNode plain = read(SAMPLES + "agent-not-root.json");

        Finished plan = tofu(
                root(List.of(
                        new Case("deadlock", read(SAMPLES + "agent-waits-for-app.json"), "app", "/secrets/a", false),
                        new Case("windows", windows, "app", "/secrets/a", false),
                        new Case("misnamed", plain, "api", "/secrets/a", false),
                        new Case("unmounted", plain, "app", "/etc/a", false),
                        new Case("commandless", plain, "app", "/secrets/a", true))),
                "plan");

        assertThat(plan.exitCode()).isOne();
        assertThat(plan.stderr())
                .contains(
                        "The Agent waits for the app",
                        "Linux only",
                        "Set app and agent",
                        "no volume for /etc/a",
                        "To wrap the app");
        assertThat(plan.stderr().lines().filter(line -> line.startsWith("Error:")))
                .hasSize(5)
                .containsOnly("Error: Module output value precondition failed");
    }

    @Test
    void isFormattedAndLintReadsARealPlan() {
        Path root = root(List.of(runnable()));
        tofu(root, "fmt", "-check", "-diff", "task").orThrow();
        tofu(root, "plan", "-out=plan").orThrow();
        Path plan = Directories.write(
                root.resolve("plan.json"), tofu(root, "show", "-json", "plan").orThrow());

        assertThat(Commands.run(new LintCommand(), List.of("--strict", plan.toString())))
                .contains("no ECS task definition");
    }

    private static JsonNode onboard(Case sample, Path out) {
        List<String> arguments = new ArrayList<>(List.of(
                Directories.write(out.resolve("input.json"), sample.task().toString())
                        .toString(),
                "--secret=kv=" + PATH,
                "--file=kv=" + sample.file(),
                "--container=" + sample.app(),
                "--out=" + out,
                "--queue-url=" + queue,
                "--region=" + Account.REGION,
                "--hook-image=leasewatch-hook:1"));
        arguments.add(sample.env() ? "--env=kv" : "--no-wrap");
        return Json.parse(Commands.run(new OnboardCommand(), arguments));
    }

    /** The order of a container's dependencies has no meaning. */
    private static List<JsonNode> containers(JsonNode task) {
        List<JsonNode> containers =
                task.required("containerDefinitions").valueStream().toList();
        for (JsonNode container : containers) {
            if (container.get("dependsOn") instanceof ArrayNode list) {
                var sorted = list.valueStream()
                        .sorted(Comparator.comparing(
                                on -> on.path("containerName").asText()))
                        .toList();
                list.removeAll().addAll(sorted);
            }
        }
        return containers;
    }

    /** The whole definition, as aws_ecs_task_definition would put it together from the module's outputs. */
    private static ObjectNode definition(Case sample) {
        ObjectNode task = sample.task().deepCopy();
        JsonNode output = outputs.path(sample.name());
        task.set(
                "containerDefinitions",
                Json.parse(output.path("container_definitions").asText()));
        output.path("volumes").forEach(name -> task.withArray("volumes").add(Json.object("name", name)));
        return task;
    }

    /** A root module that calls ours once for each case. */
    private static Path root(List<Case> cases) {
        Path root = sandbox.processes().directory(NAME);
        for (String file : List.of("main.tf", "outputs.tf", "task.tf", "variables.tf")) {
            Directories.write(
                    Directories.make(root.resolve("task")).resolve(file),
                    Directories.read(Checkout.file("infra/terraform/task/" + file)));
        }
        ObjectNode json = Json.object();
        for (Case sample : cases) {
            json.withObject("/module")
                    .set(
                            sample.name(),
                            Json.object(
                                    "source", "./task",
                                    "container_definitions", sample.task().path("containerDefinitions"),
                                    "app", sample.app(),
                                    "secrets",
                                            Json.object(
                                                    "kv",
                                                    Json.object(
                                                            "file", sample.file(), "vault", PATH, "env", sample.env())),
                                    "queue_url", queue,
                                    "region", Account.REGION,
                                    "hook_image", "leasewatch-hook:1",
                                    "requires_compatibilities",
                                            Json.strings(sample.task().path("requiresCompatibilities")),
                                    "task_memory", sample.task().path("memory").textValue(),
                                    "proxy",
                                            sample.task()
                                                    .at("/proxyConfiguration/containerName")
                                                    .textValue()));
            json.withObject("/output/all/value").put(sample.name(), "${module." + sample.name() + "}");
        }
        Directories.write(root.resolve("main.tf.json"), json.toString());
        tofu(root, "get").orThrow();
        return root;
    }

    private static Finished tofu(Path root, String command, String... arguments) {
        List<String> line =
                new ArrayList<>(List.of(Tools.forTerraform().program("tofu").toString(), command, "-no-color"));
        line.addAll(List.of(arguments));
        return sandbox.processes().launch("tofu", line).in(root).run();
    }

    private static ObjectNode read(String file) {
        return (ObjectNode) Json.parse(Directories.read(Checkout.file(file)));
    }
}
