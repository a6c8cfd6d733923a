package io.leasewatch.e2e.leak;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.e2e.Scenario;
import io.leasewatch.e2e.Watchdog;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.ecs.Service;
import io.leasewatch.sandbox.ecs.ServiceSpec;
import io.leasewatch.sandbox.ecs.Task;
import io.leasewatch.sandbox.process.Finished;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A leaked KV secret, with real Vault, through the packaged command and jar. */
class LeakTest {
    private static final String LABEL = "leasewatch.secret.payments.vault";

    private final Sandbox sandbox = Sandbox.shared();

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
            exits(2, watchdog, "replace", path, "--reason", "nobody has written a new value");
            sandbox.vault().engines().putKv2("leak/payments", Map.of("key", "new"));
            String[] proof = {"holders", "secret/leak", "--before", leak, "--format", "csv"};

            assertThat(exits(0, watchdog, "replace", path, "--dry-run"))
                    .contains("Would replace 1 task", "Can't replace leak-mixed/ledger", "leak-mixed/legacy");
            assertThat(watchdog.stack().items()).isEmpty();
            exits(2, watchdog, "replace", "secret/leak/pay", "--reason", "a slip");
            exits(0, watchdog, "replace", path, "--reason", "INC-7", "--urgent");
            exits(2, watchdog, "replace", path, "--reason", "a second leak, with no new value");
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
