package io.leasewatch.e2e.onboard;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.cli.adopt.AdoptCommand;
import io.leasewatch.cli.onboard.LintCommand;
import io.leasewatch.cli.onboard.OnboardCommand;
import io.leasewatch.e2e.Watchdog;
import io.leasewatch.sandbox.Checkout;
import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.aws.Account;
import io.leasewatch.sandbox.ecs.Image;
import io.leasewatch.sandbox.ecs.Service;
import io.leasewatch.sandbox.ecs.Task;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * Takes infra/examples/own-templates through adopt, onboard and a deploy, and edits nothing on the way. It has a template
 * with two secrets, an Agent that has a cache and is not root, a log router and a migration.
 */
class ThreeStepsTest {
    private static final String NAME = "three-steps";
    private static final Duration HOUR = Duration.ofHours(1);

    private final Sandbox sandbox = Sandbox.shared();
    private final Path checkout = sandbox.processes().directory(NAME);

    @AfterEach
    void stopTheTaskFromBefore() {
        sandbox.ecs().cluster(NAME + "-before").clear();
    }

    @Test
    void anExistingServiceKeepsItsFileAndIsReplacedWhenItsLeaseIsRevoked() {
        String credentials = setUpTheService();
        Path definition = checkout.resolve("task-definition.json");
        Path config = checkout.resolve("vault/agent.hcl");
        Task before =
                sandbox.ecs().cluster(NAME + "-before").runTask(sandbox.ecs().register(Directories.read(definition)));
        try (Watchdog watchdog = Watchdog.deploy(sandbox, NAME, Watchdog.ENFORCE)) {
            String original = settings(before);
            before.stop();

            Commands.run(new AdoptCommand(), List.of(config.toString(), "--write"));
            String onboarded = Commands.run(
                    new OnboardCommand(),
                    List.of(
                            definition.toString(),
                            "--agent-config=" + config,
                            "--out=" + checkout.resolve("out"),
                            "--queue-url=" + watchdog.stack().output("ReceiptQueueUrl"),
                            "--region=" + Account.REGION,
                            "--hook-image=leasewatch-hook:1"));
            Commands.run(
                    new LintCommand(),
                    List.of("--strict", Directories.write(definition, onboarded).toString()));
            Service service = watchdog.cluster()
                    .service(NAME, sandbox.ecs().register(onboarded))
                    .start();

            Task old = service.tasks().get(0);
            assertThat(withoutLogin(settings(old)))
                    .isEqualTo(withoutLogin(original))
                    .contains("\"key\":\"pk_1\"");
            assertThat(old.container("vault-agent")
                            .exec("id", "-u")
                            .run()
                            .orThrow()
                            .strip())
                    .isEqualTo("100");
            JsonNode secrets = watchdog.awaitVerdict(old, "fresh").path("secrets");
            assertThat(secrets.findValuesAsText("depth")).containsExactly("source");
            assertThat(secrets.toString()).contains(credentials, "secret/" + NAME);

            String revoked = settings(old);
            sandbox.vault().write("sys/leases/revoke-prefix/" + credentials, Json.object("sync", true));
            assertThat(logsIn(revoked)).isFalse();
            watchdog.sweepUntil("a replacement", () -> !old.isRunning() && service.isSteady());
            assertThat(watchdog.events("finding-opened", service).toString()).contains("lease-gone");
            assertThat(logsIn(settings(service.tasks().get(0)))).isTrue();
        }
    }

    /** Checks the example out under this test's name, builds its images, and gives the path of its database role. */
    private String setUpTheService() {
        Directories.make(checkout.resolve("vault"));
        for (String file : List.of("task-definition.json", "vault/agent.hcl", "vault/settings.ctmpl")) {
            Directories.write(
                    checkout.resolve(file),
                    Directories.read(Checkout.file("infra/examples/own-templates/" + file))
                            .replace("shop", NAME)
                            .replace(
                                    "https://vault.example.com:8200",
                                    sandbox.vault().address()));
        }
        var images = sandbox.ecs().images();
        String app = "cat /etc/%s/settings.json || exit; [ \"$0\" = migrate ] || exec sleep 600".formatted(NAME);
        images.register(NAME, Image.plain().withEntryPoint("sh", "-c", app));
        images.register(NAME + "-agent", images.pull("vault").withFile("/vault/config", checkout.resolve("vault")));
        images.register("aws-for-fluent-bit", Image.plain().withCommand("sleep", "600"));
        var auth = sandbox.vault().auth();
        auth.awsRole(
                sandbox.aws(),
                NAME + "-app",
                List.of(Account.roleArn(NAME)),
                Json.object("token_policies", auth.appPolicy()));
        Path config = checkout.resolve("vault/agent.hcl");
        // The stack's own role in Vault has the bare name.
        Directories.write(config, Directories.read(config).replace("\"" + NAME + "\"", "\"" + NAME + "-app\""));
        sandbox.vault().engines().putKv2(NAME, Map.of("key", "pk_1"));
        return sandbox.databaseRole(NAME, HOUR, HOUR);
    }

    /** The file, as the app read it when it started. */
    private static String settings(Task task) {
        Wait.until(task::story, () -> task.container(NAME).output().endsWith("\n}\n"));
        return task.container(NAME).output();
    }

    private static String withoutLogin(String settings) {
        JsonNode login = Json.parse(settings).path("database");
        return settings.replace(login.path("user").asText(), "USER")
                .replace(login.path("password").asText(), "PASSWORD");
    }

    private boolean logsIn(String settings) {
        JsonNode login = Json.parse(settings).path("database");
        return sandbox.postgres()
                .accepts(login.path("user").asText(), login.path("password").asText());
    }
}
