package io.leasewatch.e2e.leak;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.e2e.Scenario;
import io.leasewatch.e2e.Watchdog;
import io.leasewatch.sandbox.Checkout;
import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.Tools;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.app.Logins;
import io.leasewatch.sandbox.aws.Caller;
import io.leasewatch.sandbox.ecs.Service;
import io.leasewatch.sandbox.ecs.ServiceSpec;
import io.leasewatch.sandbox.ecs.Task;
import io.leasewatch.sandbox.process.Finished;
import io.leasewatch.sandbox.process.Launch;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The procedure of docs/guides/leak.md, with real Vault, Agents and PostgreSQL, through the packaged command and jar. */
class LeakTest {
    private static final String A_TIME = "\\d{4}-\\S+Z";
    private static final String LABEL = "leasewatch.secret.payments.vault";

    private final Sandbox sandbox = Sandbox.shared();

    @Scenario
    void replacesTheHoldersAndProvesItSoThatRevokingFailsNoLogin() {
        try (Watchdog watchdog = Watchdog.deploy(sandbox, "leak", Watchdog.ENFORCE)) {
            String leaked = sandbox.databaseRole("leak-api", Duration.ofHours(8), Duration.ofDays(9));
            // Its path begins with the leaked one, and is another role.
            String other = sandbox.databaseRole("leak-api-reports", Duration.ofHours(8), Duration.ofDays(9));
            Service api = start(watchdog, "api", leaked);
            Service worker = start(watchdog, "worker", leaked);
            Service reports = start(watchdog, "reports", other);
            List<Task> old = List.of(api.tasks().get(0), worker.tasks().get(0));
            Stream.concat(old.stream(), reports.tasks().stream()).forEach(task -> watchdog.awaitVerdict(task, "fresh"));
            List<String> leakedLeases = leases(leaked);
            List<String> steps = stepsOfTheGuide(leaked);

            JsonNode holders = Json.parse(follow(steps.get(0) + " --format json", 0, watchdog));
            assertThat(holders.path("holders").findValuesAsText("taskArn"))
                    .containsExactlyInAnyOrderElementsOf(
                            old.stream().map(Task::arn).toList());
            assertThat(holders.path("possible")).isEmpty();
            assertThat(holders.toString()).doesNotContain(leakedLeases);

            // No sweep runs yet, so the wait ends with both holders left.
            String asked = follow(steps.get(1) + " --timeout 1s", 1, watchdog);
            String printedProof =
                    asked.substring(asked.lastIndexOf("leasewatch holders ")).strip();
            String time = printedProof.replaceFirst(".* --before (\\S+).*", "$1");
            assertThat(follow(printedProof, 1, watchdog)).contains("2 tasks in 2 services hold");

            watchdog.start(Duration.ofSeconds(5));
            assertThat(follow(steps.get(1) + " --timeout 3m", 0, watchdog)).contains("You can revoke it now.");
            assertThat(old).noneMatch(Task::isRunning);
            follow(steps.get(2).replaceAll(A_TIME, time), 0, watchdog);

            assertThat(leases(leaked)).hasSize(4).containsAll(leakedLeases);
            follow(steps.get(3).replaceAll(A_TIME, time), 0, watchdog);
            assertThat(leases(leaked)).hasSize(2).doesNotContainAnyElementsOf(leakedLeases);
            Instant revoked = Instant.now();

            Wait.until(
                    "both findings to close",
                    () -> watchdog.events("finding-closed").stream()
                                    .filter(event -> event.path("reason")
                                                    .asText()
                                                    .equals("replace-requested")
                                            && event.path("outcome").asText().equals("fixed"))
                                    .count()
                            == 2);
            for (Service service : List.of(api, worker, reports)) {
                Wait.until(
                        "logins after the revocation",
                        () -> Logins.of(service).since(revoked).good() > 1);
                assertThat(Logins.of(service).failed()).isZero();
                assertThat(service.allTasks()).hasSize(service.equals(reports) ? 1 : 2);
            }
            assertThat(watchdog.events("action-verified")).hasSize(2);
            assertThat(Json.parse(exits(0, watchdog, "report", "--format", "json"))
                            .path("controls")
                            .toString())
                    .contains(leaked, "INC-42", "\"by\":\"arn:aws:");
        }
    }

    @Scenario
    void theProofWaitsForHoldersThatArePinnedDrainingOrUnseen() {
        try (Watchdog watchdog = Watchdog.deploy(sandbox, "leak-mixed", Watchdog.ENFORCE)) {
            String path = sandbox.vault().engines().putKv2("leak/payments", Map.of("key", "leaked"));
            Service api =
                    bare(watchdog, "api", Map.of(LABEL, path)).drainsUntilTold().start();
            Service pinned =
                    bare(watchdog, "ledger", Map.of(LABEL, path + "?version=1")).start();
            Service unseen = bare(watchdog, "legacy", Map.of()).start();
            Task old = api.tasks().get(0);
            String leak = Instant.now().toString();
            sandbox.vault().engines().putKv2("leak/payments", Map.of("key", "new"));
            String[] proof = {"holders", "secret/leak", "--before", leak, "--format", "csv"};

            assertThat(exits(0, watchdog, "replace", path, "--dry-run"))
                    .contains("Would replace 1 task", "Can't replace leak-mixed/ledger", "leak-mixed/legacy");
            assertThat(watchdog.stack().items()).isEmpty();
            exits(2, watchdog, "replace", "secret/leak/pay", "--reason", "a slip");
            exits(0, watchdog, "replace", path, "--reason", "INC-7", "--urgent");
            assertThat(exits(0, watchdog, "controls")).contains("replace-urgent", path, "INC-7");
            watchdog.sweep();
            pinned.redeploy();
            Wait.until("the old task to drain", () -> !api.tasks().contains(old));
            exits(0, watchdog, "replace", path, "--reason", "enough", "--cancel");

            assertThat(exits(1, watchdog, proof))
                    .contains(
                            old.arn() + ",,draining,",
                            pinned.awaitSteady().tasks().get(0).arn() + ",,running,\"it is pinned");
            old.finishDraining();
            pinned.delete();
            Wait.until(
                    "both to stop",
                    () -> Stream.concat(Stream.of(old), pinned.allTasks().stream())
                            .allMatch(task -> task.lastStatus().equals("STOPPED")));
            assertThat(exits(3, watchdog, proof))
                    .contains("possible,leak-mixed,legacy,"
                            + unseen.tasks().get(0).arn());
        }
    }

    /** A service whose tasks are records only, and seem to use Vault. */
    private ServiceSpec bare(Watchdog watchdog, String name, Map<String, String> labels) {
        JsonNode app = Json.object(
                "name",
                "app",
                "image",
                name + ":1.0.0",
                "dockerLabels",
                labels,
                "environment",
                List.of(Map.of("name", "VAULT_ADDR", "value", sandbox.vault().address())));
        JsonNode definition = Json.object("family", "leak-mixed-" + name, "containerDefinitions", List.of(app));
        return watchdog.cluster()
                .service(name, sandbox.ecs().register(definition))
                .bare();
    }

    private static Service start(Watchdog watchdog, String name, String credentials) {
        return watchdog.cluster()
                .service(
                        name,
                        watchdog.databaseTask(name, credentials)
                                .label("leasewatch.settle", "1s")
                                .label("leasewatch.soak", "0")
                                .register())
                .start();
    }

    private List<String> leases(String path) {
        return sandbox.vault()
                .read("sys/leases/lookup/" + path + "/?list=true")
                .at("/data/keys")
                .valueStream()
                .map(key -> path + "/" + key.asText())
                .toList();
    }

    /** Its four shell blocks, for this role. */
    private static List<String> stepsOfTheGuide(String role) {
        List<String> steps = Pattern.compile("```sh\\n(.*?)\\n```", Pattern.DOTALL)
                .matcher(Directories.read(Checkout.file("docs/guides/leak.md")))
                .results()
                .map(block -> block.group(1).replace("database/creds/orders", role))
                .toList();
        assertThat(steps).hasSize(4);
        return steps;
    }

    /** Runs a step in a shell, and gives its standard output. Only a step that calls Vault's CLI is told of Vault. */
    private String follow(String step, int code, Watchdog watchdog) {
        Launch shell = sandbox.processes()
                .launch("step", List.of("bash", "-ec", step))
                .env(sandbox.aws().environment(Caller.user("operator")))
                .env("JAVA_HOME", System.getProperty("java.home"))
                .env("LEASEWATCH_STACK", watchdog.stack().name())
                .env(
                        "PATH",
                        Checkout.file("functions/cli/target/leasewatch/bin") + ":"
                                + Tools.get().bin() + ":" + System.getenv("PATH"));
        if (step.contains("vault ")) {
            shell.env("VAULT_ADDR", sandbox.vault().address())
                    .env("VAULT_TOKEN", sandbox.vault().rootToken());
        }
        Finished run = shell.run();
        assertThat(run.exitCode()).as(step + "\n" + run.stdout() + run.stderr()).isEqualTo(code);
        return run.stdout();
    }

    /** Runs the command as an operator who has the stack's name and no way to Vault, and gives its standard output. */
    private static String exits(int code, Watchdog watchdog, String... arguments) {
        Finished run = watchdog.cli(arguments)
                .env("LEASEWATCH_STACK", watchdog.stack().name())
                .env("LEASEWATCH_TABLE", "")
                .env("VAULT_ADDR", "")
                .run();
        assertThat(run.exitCode()).as(run.stdout() + run.stderr()).isEqualTo(code);
        return run.stdout();
    }
}
