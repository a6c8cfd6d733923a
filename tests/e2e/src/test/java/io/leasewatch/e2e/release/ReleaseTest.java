package io.leasewatch.e2e.release;

import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.aws.Caller;
import io.leasewatch.sandbox.process.Finished;
import io.leasewatch.sandbox.process.Launch;
import io.leasewatch.sandbox.stack.Stack;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A team that has the release's files, the AWS CLI and Java, and no checkout. */
class ReleaseTest {
    private final Sandbox sandbox = Sandbox.shared();
    private final Path bucket = sandbox.processes().directory("bucket");

    @Test
    void thePlainTemplateGivesAFirstSweepUnderRolesThatVaultKnewBefore() throws IOException {
        Path written = bucket.resolve("written");
        String version = Release.write(sandbox.processes(), written);
        Path release = Files.move(written, bucket.resolve("leasewatch-" + version));
        sandbox.stacks().bucket("example-us-east-1", bucket);
        assertThat(run(release, "sha256sum", "-c", "SHA256SUMS").run().orThrow())
                .contains("infra/hook/Dockerfile: OK", "infra/terraform/task/main.tf: OK", "template.json: OK");
        assertThat(Directories.read(release.resolve("template.yaml"))).contains("CodeUri: leasewatch-lambda.jar");

        var auth = sandbox.vault().auth();
        List<String> policies =
                List.of(auth.policy("release", Directories.read(release.resolve("infra/vault/policy.hcl"))));
        auth.awsRole(
                sandbox.aws(),
                "release",
                Stream.of("sweep", "audit", "pulse")
                        .map(role -> sandbox.aws().place().roleArn("released-" + role + "-us-east-1"))
                        .toList(),
                Json.object("token_policies", policies, "token_no_default_policy", true));
        String secret = sandbox.vault().engines().putKv2("released", Map.of("key", "value"));
        var app = Json.object(
                "name", "app", "image", "busybox:1", "dockerLabels", Json.object("leasewatch.secret.kv.vault", secret));
        var cluster = sandbox.ecs().cluster("release");
        cluster.service(
                        "api",
                        sandbox.ecs().register(Json.object("family", "released", "containerDefinitions", List.of(app))))
                .bare()
                .start();
        sandbox.vault().engines().putKv2("released", Map.of("key", "another"));

        sandbox.awsCli(
                        "cloudformation",
                        "create-stack",
                        "--stack-name=release",
                        "--capabilities=CAPABILITY_NAMED_IAM",
                        "--template-url=https://example-us-east-1.s3.amazonaws.com/leasewatch-" + version
                                + "/template.json",
                        "--parameters",
                        parameter("ReleaseBucketPrefix", "example"),
                        parameter("RoleNamePrefix", "released"),
                        parameter("Clusters", "release"),
                        parameter("VaultRole", "release"),
                        parameter("VaultAddress", sandbox.vault().address()))
                .run()
                .orThrow();
        try (Stack stack = sandbox.stacks().find("release").orElseThrow()) {
            assertThat(stack.schedule("SweepFunction")
                            .fire()
                            .json()
                            .path("stale")
                            .asInt())
                    .as(stack.logs())
                    .isOne();
            assertThat(stack.violations()).isEmpty();

            Path home = sandbox.processes().directory("home");
            run(
                            home,
                            "tar",
                            "xzf",
                            release.resolve("leasewatch-" + version + ".tar.gz").toString())
                    .run()
                    .orThrow();
            Finished doctor = run(home, "leasewatch-" + version + "/bin/leasewatch", "doctor", "--stack", "release")
                    .env(sandbox.aws().environment(Caller.user("operator")))
                    .env("JAVA_HOME", System.getProperty("java.home"))
                    .run();

            assertThat(doctor.orThrow()).contains("the stack and the command line are both " + version);
        } finally {
            cluster.clear();
        }
    }

    private Launch run(Path directory, String... command) {
        return sandbox.processes().launch("release", List.of(command)).in(directory);
    }

    private static String parameter(String name, String value) {
        return "ParameterKey=" + name + ",ParameterValue=" + value;
    }
}
