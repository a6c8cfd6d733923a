package io.leasewatch.e2e.leak;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.e2e.PackagedCli;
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
import io.leasewatch.sandbox.ecs.Task;
import io.leasewatch.sandbox.process.Finished;
import io.leasewatch.sandbox.process.Launch;
import io.leasewatch.sandbox.vault.Vault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;

/**
 * Follows docs/guides/leak.md over two accounts and two Regions, with real Vault, Agents and PostgreSQL. A person
 * outside ECS has a lease of the same role.
 */
class LeakGuideTest {
    private static final String NAME = "leak";
    private static final String FIRST = "111122223333";
    private static final String SECOND = "444455556666";
    private static final String A_TIME = "\\d{4}-\\d\\d-\\S+Z";

    private final Sandbox sandbox = Sandbox.shared();
    private final Path folder = sandbox.processes().directory("operator");
    private final List<Watchdog> stacks = new ArrayList<>();
    private final Vault vault = Vault.dev(sandbox.processes());

    @AfterEach
    void close() {
        try (vault) {
            stacks.forEach(Watchdog::close);
        }
    }

    @Scenario
    void replacesEveryHolderAndRevokesOnlyWhatIsSafeSoThatNoLoginFails() throws IOException {
        Files.createSymbolicLink(
                folder.resolve("audit.log"), vault.countRequests().file());
        String leaked =
                vault.engines().databaseRole(sandbox.postgres(), "orders", Duration.ofHours(8), Duration.ofDays(9));
        // Its path begins with the leaked one, and is another role.
        String other = vault.engines()
                .databaseRole(sandbox.postgres(), "orders-reports", Duration.ofHours(8), Duration.ofDays(9));
        Watchdog near = deploy(FIRST, "us-east-1");
        Watchdog far = deploy(SECOND, "eu-west-1");
        deploy(FIRST, "eu-west-1");
        deploy(SECOND, "us-east-1");
        Service api = start(near, "api", leaked);
        Service reports = start(near, "reports", other);
        Service worker = start(far, "worker", leaked);
        List<Task> old = List.of(api.tasks().get(0), worker.tasks().get(0));
        near.awaitVerdict(old.get(0), "fresh");
        near.awaitVerdict(reports.tasks().get(0), "fresh");
        far.awaitVerdict(old.get(1), "fresh");
        List<String> tasksLeases = leases(leaked);
        JsonNode analysts = Json.parse(vault.request(
                        "GET",
                        leaked,
                        "",
                        vault.auth().token("analyst", List.of(vault.auth().appPolicy())))
                .body());
        List<String> steps = stepsOfTheGuide();
        StringBuilder said = new StringBuilder();

        JsonNode holders = Json.parse(follow(steps, 1, " --format json", 0, said));
        assertThat(holders.path("holders").findValuesAsText("taskArn"))
                .containsExactlyInAnyOrderElementsOf(old.stream().map(Task::arn).toList());
        assertThat(holders.path("holders").findValuesAsText("region")).containsExactly("us-east-1", "eu-west-1");
        assertThat(holders.path("places")).hasSize(4);

        // No sweep runs yet, so the wait ends with both holders left.
        String first = timeIn(follow(steps, 2, " --timeout 1s", 1, said));
        steps.set(2, steps.get(2).replace("INC-42", "INC-43"));
        // Sweeps start only once this request is stored. Before that they would serve the first, and replace each task
        // twice.
        String time = timeIn(follow(steps, 2, " --timeout 1s", 1, said));
        assertThat(Instant.parse(time)).as("another reason is another leak").isAfter(Instant.parse(first));
        near.start(Duration.ofSeconds(5));
        far.start(Duration.ofSeconds(5));
        assertThat(timeIn(follow(steps, 2, " --timeout 3m", 0, said)))
                .as("the same reason is the same leak")
                .isEqualTo(time);
        assertThat(old).noneMatch(Task::isRunning);

        steps.set(3, steps.get(3).replaceAll(A_TIME, time));
        List<String> oneRegion = new ArrayList<>(steps);
        oneRegion.set(0, steps.get(0).replace("us-east-1,eu-west-1", "us-east-1"));
        assertThat(follow(oneRegion, 3, "", 3, said)).contains("1 safe to revoke, 2 unaccounted for");
        assertThat(follow(steps, 3, "", 3, said))
                .contains(
                        "0 held, 2 safe to revoke, 1 unaccounted for",
                        "token-analyst",
                        SECOND + " (us-east-1, eu-west-1)");
        assertThat(Files.readAllLines(folder.resolve("safe.txt"))).containsExactlyInAnyOrderElementsOf(tasksLeases);

        follow(steps, 4, "", 0, said);
        Instant revoked = Instant.now();
        assertThat(leases(leaked)).hasSize(3).doesNotContainAnyElementsOf(tasksLeases);
        assertThat(sandbox.postgres()
                        .accepts(
                                analysts.at("/data/username").asText(),
                                analysts.at("/data/password").asText()))
                .isTrue();
        for (Service service : List.of(api, worker, reports)) {
            Wait.until(
                    "logins after the revocation",
                    () -> Logins.of(service).since(revoked).good() > 1);
            assertThat(Logins.of(service).failed()).isZero();
        }
        assertThat(reports.allTasks()).hasSize(1);

        vault.write("sys/leases/revoke", Json.object("lease_id", analysts.path("lease_id"), "sync", true));
        follow(steps, 3, " --format json", 0, said);
        assertThat(said.toString())
                .doesNotContain(tasksLeases)
                .doesNotContain(analysts.path("lease_id").asText());
        assertThat(far.stack().items())
                .anyMatch(item -> item.at("/pk/S").asText().equals("replace#issued"));
        Directories.write(Checkout.root().resolve("tests/e2e/target/leak-transcript.txt"), said.toString());
    }

    private Watchdog deploy(String account, String region) {
        Sandbox place = sandbox.in(account, region);
        place.aws().identities().roleId("on-call");
        stacks.add(Watchdog.deploy(place, NAME, vault, Watchdog.ENFORCE));
        return stacks.get(stacks.size() - 1);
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
        return vault.read("sys/leases/lookup/" + path + "/?list=true")
                .at("/data/keys")
                .valueStream()
                .map(key -> path + "/" + key.asText())
                .toList();
    }

    private static String timeIn(String output) {
        return output.substring(output.lastIndexOf(" --before ")).split("\\s+", -1)[2];
    }

    /** Its shell blocks. The first names the places. */
    private static List<String> stepsOfTheGuide() {
        List<String> steps = Pattern.compile("```sh\\n(.*?)\\n```", Pattern.DOTALL)
                .matcher(Directories.read(Checkout.file("docs/guides/leak.md")))
                .results()
                .map(block -> block.group(1).replace("--stack leasewatch", "--stack " + NAME))
                .collect(Collectors.toCollection(ArrayList::new));
        assertThat(steps).hasSize(5);
        return steps;
    }

    /** Runs a step in a shell, and gives its standard output. The steps before the proof have no way to Vault. */
    private String follow(List<String> steps, int step, String more, int code, StringBuilder said) {
        String command = steps.get(step) + more;
        Launch shell = sandbox.processes()
                .launch("step", List.of("bash", "-ec", steps.get(0) + "\n" + command))
                .in(folder)
                .env(sandbox.aws().environment(Caller.user("operator")))
                .env(PackagedCli.environment(sandbox))
                .env("PATH", PackagedCli.directory() + ":" + Tools.get().bin() + ":" + System.getenv("PATH"));
        if (step >= 3) {
            List<String> policies = List.of(
                    vault.auth().watchdogPolicies(false).get(0), vault.auth().listPolicy());
            shell.env("VAULT_ADDR", vault.address())
                    .env("VAULT_TOKEN", step == 3 ? vault.auth().token("operator", policies) : vault.rootToken());
        }
        Finished run = shell.run();
        String shown = "$ " + command + "\n" + run.stdout() + run.stderr();
        said.append(shown);
        assertThat(run.exitCode()).as(shown).isEqualTo(code);
        return run.stdout();
    }
}
