package io.leasewatch.e2e.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.e2e.PackagedCli;
import io.leasewatch.e2e.manual.Page.Command;
import io.leasewatch.sandbox.Checkout;
import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.aws.Account;
import io.leasewatch.sandbox.aws.BusEvent;
import io.leasewatch.sandbox.ecs.Service;
import io.leasewatch.sandbox.ecs.Task;
import io.leasewatch.sandbox.logs.LogShipper;
import io.leasewatch.sandbox.process.Finished;
import io.leasewatch.sandbox.stack.Stack;
import io.leasewatch.sandbox.vault.Vault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Follows Getting started and then the runbook, word for word, with a service that knows nothing of leasewatch. */
class ManualCommandsTest {
    private static final String STACK = "leasewatch";
    private static final List<String> DEPLOY = List.of(
            "sam",
            "deploy",
            "--stack-name",
            STACK,
            "--resolve-s3",
            "--capabilities",
            "CAPABILITY_IAM",
            "--parameter-overrides");

    /** What the commands printed, from which the pages' samples are copied. */
    private static final Path TRANSCRIPT = Checkout.file("tests/e2e/target").resolve("manual-transcript.txt");

    private final StringBuilder transcripts = new StringBuilder();
    private final Sandbox sandbox = Sandbox.shared();
    private final Vault vault = Vault.dev(sandbox.processes());
    private final Path log = vault.countRequests().file();
    private final LogShipper shipper = new LogShipper(sandbox, log, "/vault/audit");

    @AfterEach
    void stop() {
        shipper.close();
        sandbox.stacks().find(STACK).ifPresent(Stack::close);
        sandbox.ecs().cluster("prod").clear();
        vault.close();
    }

    @Test
    void gettingStartedEndsWithTheStaleTaskReplacedAndEveryCommandOfTheRunbookWorks() throws IOException {
        Service api = serviceWithARevokedLease();
        Task old = api.tasks().get(0);
        Path checkout = checkout();

        var newcomer = new Terminal(sandbox, vault, checkout);
        for (Command command : Page.commandsOf("docs/getting-started.md")) {
            follow(command, newcomer);
            if (command.text().contains("value=restart")) {
                assertThat(api.deploymentCount())
                        .as("deployments while it was noop")
                        .isOne();
                sweepUntil("finding-closed");
            } else if (command.text().matches(".*(leasewatch backfill|value=noop|Mode=enforce).*")) {
                sweep(); // A minute passes.
            }
        }
        assertThat(old.isRunning()).isFalse();

        var onCall = new Terminal(sandbox, vault, checkout);
        List<Command> runbook = Page.commandsOf("docs/runbook.md");
        assertThat(runbook).extracting(Command::text).anyMatch(text -> text.startsWith("leasewatch expedite"));
        runbook.forEach(command -> follow(command, onCall));

        assertThat(transcripts)
                .as("a command that overlooks the stack's Vault log")
                .doesNotContain("bad-config");
        assertThat(api.deploymentCount()).isEqualTo(2);
        assertThat(stack().violations()).isEmpty();
    }

    private void follow(Command command, Terminal terminal) {
        if (command.needsRealAws()) {
            deploy(terminal.words(command.text()));
        } else if (!command.text().equals("mvn package -DskipTests")) { // The build that runs this test has done that.
            Finished run = terminal.run(command.text());
            String transcript = "$ " + command.text() + "\n" + run.stdout() + run.stderr();
            Directories.write(
                    TRANSCRIPT, transcripts.append(transcript).append('\n').toString());
            assertThat(run.exitCode()).as(transcript).isEqualTo(command.exitCode());
            assertThat(wordsOf(run.stdout()))
                    .as("the page shows other output than%n%s", transcript)
                    .containsSubsequence(wordsOf(command.shown()));
        }
    }

    /** Leaves out times, counts and ids, which differ from run to run. The list is never empty. */
    private static List<String> wordsOf(String output) {
        return Stream.concat(Stream.of("$"), Stream.of(output.split("\\s+")).filter(word -> word.matches("\\D+")))
                .toList();
    }

    /** Only AWS can run {@code sam deploy}. The sandbox deploys the template with the same parameters, which checks them. */
    private void deploy(List<String> words) {
        assertThat(words).startsWith(DEPLOY.toArray(String[]::new));
        Map<String, String> parameters = words.stream()
                .skip(DEPLOY.size())
                .map(word -> word.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
        shipper.subscribe(
                sandbox.stacks().find(STACK).isPresent()
                        ? sandbox.stacks().update(STACK, parameters)
                        : sandbox.stacks().deploy(STACK, parameters));
    }

    private Stack stack() {
        return sandbox.stacks().find(STACK).orElseThrow();
    }

    private void sweep() {
        shipper.flush();
        stack().schedule("SweepFunction").fire().json();
    }

    private void sweepUntil(String event) {
        Wait.until(() -> event + "\n" + stack().logs(), Duration.ofSeconds(1), () -> {
            sweep();
            return stack().events().stream().map(BusEvent::detailType).anyMatch(event::equals);
        });
    }

    private Service serviceWithARevokedLease() {
        vault.auth()
                .awsRole(
                        sandbox.aws(),
                        "apps",
                        List.of(Account.roleArn("prod-*")),
                        Json.object("token_policies", vault.auth().appPolicy()));
        String credentials =
                vault.engines().databaseRole(sandbox.postgres(), "api", Duration.ofHours(1), Duration.ofDays(1));
        String template = """
                {{ with secret "%s" }}DB_USER={{ .Data.username }}
                DB_PASSWORD={{ .Data.password }}
                {{ end }}""".formatted(credentials);
        Service api = sandbox.ecs()
                .cluster("prod")
                .service(
                        "api",
                        sandbox.appTask("prod-api")
                                .vault(vault)
                                .loginByAws("apps")
                                .templateText(template, "/secrets/db.env")
                                .envFile("/secrets/db.env")
                                .register())
                .start();
        vault.revokePrefix(credentials);
        return api;
    }

    /** The launcher would start a build inside this one, so the packaged command that it runs takes its place. */
    private Path checkout() throws IOException {
        Path directory = sandbox.processes().directory("checkout");
        Files.createSymbolicLink(directory.resolve("leasewatch"), PackagedCli.program());
        Files.createSymbolicLink(directory.resolve("infra"), Checkout.file("infra"));
        Files.createSymbolicLink(directory.resolve("audit.log"), log);
        return directory;
    }
}
