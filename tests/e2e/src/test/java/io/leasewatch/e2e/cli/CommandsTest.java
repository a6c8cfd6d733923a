package io.leasewatch.e2e.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.core.text.Times;
import io.leasewatch.e2e.Scenario;
import io.leasewatch.e2e.Watchdog;
import io.leasewatch.sandbox.Checkout;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.aws.Caller;
import io.leasewatch.sandbox.aws.Fault;
import io.leasewatch.sandbox.ecs.Service;
import io.leasewatch.sandbox.ecs.Task;
import io.leasewatch.sandbox.process.Child;
import io.leasewatch.sandbox.process.Finished;
import io.leasewatch.sandbox.process.Launch;
import io.leasewatch.sandbox.vault.AuditLog;
import io.leasewatch.sandbox.vault.Auth;
import io.leasewatch.sandbox.vault.Vault;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The packaged command, as an operator runs it. */
class CommandsTest extends WithTheCli {
    @Scenario
    void theUnpackedArchiveAuditsWithNoTableAndSweepsWithNothingElse() throws IOException {
        try (Watchdog watchdog = Watchdog.deploy(sandbox, "cli-archive", Map.of())) {
            Service api = staleService(watchdog, "api");
            Task old = api.tasks().get(0);
            String program = unpack().toString();
            Caller operator = Caller.user("cli-archive-operator");
            Function<String, Launch> cli = line -> sandbox.processes()
                    .launch(
                            "cli",
                            Stream.concat(Stream.of(program), Stream.of(line.split(" ")))
                                    .toList())
                    .env(sandbox.aws().environment(operator))
                    .env("JAVA_HOME", System.getProperty("java.home"))
                    .env("VAULT_ADDR", sandbox.vault().address())
                    .env(
                            "VAULT_TOKEN",
                            sandbox.vault()
                                    .auth()
                                    .token("cli-archive", sandbox.vault().auth().watchdogPolicies(false)));
            String sweep =
                    "sweep --cluster cli-archive --table " + watchdog.stack().output("TableName");

            JsonNode report = Json.parse(exits(1, cli.apply("audit --cluster cli-archive --format json")));
            assertThat(report.at("/tasks/0/taskArn").asText()).isEqualTo(old.arn());
            assertThat(report.at("/tasks/0/findings/0/reason").asText()).isEqualTo("source-changed");

            Wait.until(
                    "the change to settle",
                    () -> exits(0, cli.apply(sweep + " --dry-run")).contains("cli-archive/api: would redeploy"));
            assertThat(watchdog.stack().items()).isEmpty();
            assertThat(api.deploymentCount()).isOne();

            assertThat(exits(0, cli.apply(sweep))).contains("cli-archive/api: redeploy: accepted by ECS");
            Wait.until("the replacement", () -> !old.isRunning());
            assertThat(sandbox.aws().calls().by(operator).counts().keySet())
                    .contains("ecs:UpdateService")
                    .noneMatch(call -> call.matches("(sqs|events):.*"));
        }
    }

    @Scenario
    void controlsTakeEffectAndAreKeptInTheHistory() {
        try (Watchdog watchdog = Watchdog.deploy(sandbox, "cli-controls", Watchdog.ENFORCE)) {
            Service billing = staleService(watchdog, "billing");
            billing.tag("leasewatch.settle", "1h");
            Task old = billing.tasks().get(0);

            isRefused(watchdog.cli("pause", "biling", "--for", "1h"), "did you mean billing?");
            exits(
                    0,
                    watchdog.cli(
                            "pause", "billing", "--for", "1h", "--reason", "migration", "--stack", "cli-controls"));
            exits(0, watchdog.cli("expedite", "cli-controls/billing", "--for", "1h", "--reason", "leak"));
            watchdog.sweep();
            assertThat(billing.deploymentCount()).isOne();
            assertThat(exits(0, watchdog.cli("controls")))
                    .containsSubsequence("pause", "billing", "migration", "expedite", "leak");
            assertThat(exits(1, watchdog.cli("explain", old.id().substring(0, 8))))
                    .containsSubsequence(
                            old.id(),
                            "source-changed",
                            "paused by arn:aws:",
                            "migration",
                            "leasewatch resume billing --reason WHY");

            exits(0, watchdog.cli("resume", "billing", "--reason", "done"));
            watchdog.sweep();
            Wait.until("the replacement", () -> !old.isRunning());
            exits(0, watchdog.cli("reset", "billing", "--reason", "mended"));
            exits(0, watchdog.cli("reset", "--vault"));

            JsonNode history =
                    Json.parse(exits(0, watchdog.cli("history", "cli-controls/billing", "--format", "json")));
            assertThat(history.findValuesAsText("type"))
                    .containsSubsequence("control", "finding-opened", "control", "action-taken");
            List<JsonNode> controls = history.valueStream()
                    .filter(event -> event.path("type").asText().equals("control"))
                    .toList();
            assertThat(controls).allMatch(event -> event.path("by").asText().startsWith("arn:aws:"));
            assertThat(controls)
                    .extracting(event -> event.path("detail").asText().replaceFirst(" until \\S+Z", ""))
                    .containsExactly(
                            "pause of billing: migration",
                            "expedite of cli-controls/billing: leak",
                            "end of the pause of billing: done",
                            "reset of billing: mended",
                            "reset of the remembered Vault: no reason given");

            JsonNode period = Json.parse(exits(0, watchdog.cli("report", "--since", "1h", "--format", "json")));
            assertThat(period.at("/days/0/watched").asInt()).isOne();
            assertThat(period.at("/days/0/time").asInt()).isOne();
            assertThat(period.path("gaps")).isEmpty();
            assertThat(period.path("notRecorded")).hasSize(1);
            assertThat(period.at("/findings/opened").asInt()).isOne();
            assertThat(period.at("/actions/redeploy/taken").asInt()).isOne();
            assertThat(period.at("/modeChanges/0/mode").asText()).isEqualTo("enforce");
            assertThat(exits(0, watchdog.cli("report", "--stack", "cli-controls")))
                    .contains(
                            "cli-controls/billing",
                            "end of the pause of billing: done",
                            controls.get(0).path("by").asText());
        }
    }

    @Scenario
    void anAuditCanRequireCoverageAndListWhatIsAtRisk() {
        try (Watchdog watchdog = Watchdog.deploy(sandbox, "cli-coverage", Map.of())) {
            String path = secret(watchdog, "api");
            Instant pastClockSkew = Instant.now().plus(Times.SKEW).plusSeconds(1);
            Wait.until(
                    "the secret to be older than any new task",
                    () -> Instant.now().isAfter(pastClockSkew));
            service(watchdog, "api", 1, Map.of("leasewatch.secret.config.vault", path));

            Finished listed = watchdog.cli("audit", "--stack", "cli-coverage", "--at-risk")
                    .run();
            assertThat(listed.stdout()).contains("Observe mode", "1 fresh").doesNotContain("cli-coverage/api");
            assertThat(listed.stderr()).contains("No task is at risk");
            assertThat(listed.exitCode()).isZero();

            Finished strict = watchdog.cli("audit", "--require-coverage").run();
            assertThat(strict.stderr()).contains("config of cli-coverage/api (depth time)");
            assertThat(strict.exitCode()).isEqualTo(3);
        }
    }

    @Scenario
    void aSecondSweepMeetsTheLockAndAnInterruptFreesIt() {
        try (Watchdog watchdog = Watchdog.deploy(sandbox, "cli-lock", Map.of())) {
            Service api = staleService(watchdog, "api");
            Caller first = Caller.user("cli-lock-first");
            var release = new CompletableFuture<Void>();
            try (Fault stall = sandbox.aws().on("ecs:ListTasks").by(first).before(release::join);
                    Child sweep = watchdog.cli("sweep", "--timeout", "1h")
                            .env(sandbox.aws().environment(first))
                            .start()) {
                sweep.awaitReady(() -> stall.hits() > 0);
                // Frozen, it can't give up on the stalled call and free the lock, however long the second takes.
                Child.signal(sweep.handle(), "STOP");
                Finished second = watchdog.cli("sweep", "--wait", "0").run();
                assertThat(second.stderr()).contains("Another sweep holds the lock");
                assertThat(second.exitCode()).isEqualTo(3);

                Child.signal(sweep.handle(), "TERM");
                Child.signal(sweep.handle(), "CONT");
                sweep.awaitExit();

                assertThat(sweep.output()).contains("Nothing was done");
                assertThat(watchdog.stack().items()).isEmpty();
                assertThat(api.deploymentCount()).isOne();
            } finally {
                release.complete(null);
            }
        }
    }

    @Scenario
    void aStacksAuditNeedsNoVaultAndComesWholePastLambdasLimit() {
        try (Watchdog watchdog = Watchdog.deploy(sandbox, "cli-pages", Map.of())) {
            String path = secret(watchdog, "long-".repeat(40));
            Map<String, String> labels = IntStream.range(0, 60)
                    .boxed()
                    .collect(Collectors.toMap(i -> "leasewatch.secret.s" + i + ".vault", i -> path));
            Service api = service(watchdog, "api", 130, labels);
            api.tasks().forEach(task -> task.backdate(Duration.ofHours(1)));
            Caller operator = Caller.user("cli-pages-operator");

            JsonNode report = Json.parse(exits(
                    1,
                    watchdog.cli("audit", "--stack", "cli-pages", "--format", "json")
                            .env(sandbox.aws().environment(operator))
                            .env("VAULT_ADDR", "http://127.0.0.1:1")));

            assertThat(report.path("tasks").findValuesAsText("taskArn"))
                    .containsExactlyInAnyOrderElementsOf(
                            api.tasks().stream().map(Task::arn).toList());
            assertThat(report.at("/summary/stale").asInt()).isEqualTo(130);
            assertThat(sandbox.aws().calls().by(operator).counts())
                    .containsOnlyKeys("cloudformation:DescribeStacks", "lambda:Invoke")
                    .containsEntry("lambda:Invoke", 2L);
        }
    }

    @Scenario
    void theDoctorNamesEachFaultAndReadsNoSecret() {
        try (Watchdog watchdog = Watchdog.deploy(sandbox, "cli-doctor", Map.of());
                AuditLog requests = sandbox.vault().countRequests()) {
            staleService(watchdog, "api");
            Auth auth = sandbox.vault().auth();
            String wide = auth.policy("cli-doctor-wide", """
                    path "secret/data/cli-doctor/*" { capabilities = ["read"] }
                    path "sys/leases/revoke" { capabilities = ["update"] }""");
            String exact = auth.policy("cli-doctor-exact", """
                    path "secret/data/cli-doctor/api" { capabilities = ["read"] }""");
            String withDefaultPolicy = sandbox.vault()
                    .write("auth/token/create", Json.object("display_name", "cli-doctor", "policies", List.of(exact)))
                    .at("/auth/client_token")
                    .asText();
            String queue = watchdog.stack().output("WakeDeadLettersUrl");
            sandbox.aws().admin("sqs:SendMessage", Json.object("QueueUrl", queue, "MessageBody", "{}"));

            assertThat(exits(
                            1,
                            watchdog.cli("doctor", "--stack", "cli-doctor")
                                    .env("VAULT_TOKEN", auth.token("cli-doctor", List.of(wide)))))
                    .containsPattern("fail +last sweep +the stack has completed none")
                    .containsPattern("fail +dead letters +WakeDeadLetters holds 1 message")
                    .containsPattern("ok +dead letters +NotifyDeadLetters is empty")
                    .contains(
                            "too narrow: no lease can be checked",
                            "grant read on auth/aws/role/+",
                            "secrets at secret/data/cli-doctor/*",
                            "end leases by sys/leases/revoke;");
            assertThat(exits(1, watchdog.cli("doctor").env("VAULT_TOKEN", withDefaultPolicy)))
                    .containsPattern(
                            "fail +sources +cli-doctor/api: .*Vault denies read on secret/metadata/cli-doctor/api")
                    .contains("secrets at secret/data/cli-doctor/api", "end leases by sys/leases/renew;");

            sandbox.aws().admin("sqs:PurgeQueue", Json.object("QueueUrl", queue));
            watchdog.sweep();
            assertThat(exits(0, watchdog.cli("doctor", "--stack", "cli-doctor")))
                    .contains("0 failures, 0 warnings")
                    .containsPattern("ok +vault policy");
            assertThat(requests.requests())
                    .filteredOn(request -> request.caller().endsWith("cli-doctor")
                            && request.path().matches("[^/]+/(data|creds|static-creds|issue)/.*"))
                    .isNotEmpty()
                    .allMatch(request -> request.path().contains("/leasewatch-doctor-"));
        }
    }

    @Scenario
    void anOrdinaryMistakeGivesOneLineWithItsFix() {
        try (Watchdog watchdog = Watchdog.deploy(sandbox, "cli-mistakes", Map.of());
                Vault tls = Vault.withTls(sandbox.processes())) {
            staleService(watchdog, "api");
            String nothing = sandbox.processes()
                    .directory("no-profile")
                    .resolve("absent")
                    .toString();
            Map<String, String> noProfile = Map.of("AWS_CONFIG_FILE", nothing, "AWS_SHARED_CREDENTIALS_FILE", nothing);

            isRefused(
                    watchdog.cli("audit")
                            .env(noProfile)
                            .env(Map.of("AWS_ACCESS_KEY_ID", "", "AWS_SECRET_ACCESS_KEY", "")),
                    "no AWS credentials",
                    "AWS_PROFILE");
            isRefused(
                    watchdog.cli("audit").env(noProfile).env(Map.of("AWS_REGION", "", "AWS_DEFAULT_REGION", "")),
                    "set AWS_REGION");
            isRefused(watchdog.cli("sweep", "--cluster", "nowhere"), "cluster", "nowhere");
            isRefused(watchdog.cli("history", "--stack", "nowhere"), "there is no stack \"nowhere\"");
            isRefused(watchdog.cli("sweep").env("LEASEWATCH_TABLE", ""), "LEASEWATCH_TABLE", "--stack");
            assertThat(exits(3, watchdog.cli("audit").env("VAULT_ADDR", tls.address())))
                    .contains("unknown", "is not trusted", "VAULT_CACERT");
        }
    }

    /** Outside the checkout, in a path with a space, and behind a link. */
    private Path unpack() throws IOException {
        Path home =
                Files.createDirectory(sandbox.processes().directory("unpacked").resolve("my tools"));
        try (DirectoryStream<Path> archives =
                Files.newDirectoryStream(Checkout.file("functions/cli/target"), "leasewatch-*.tar.gz")) {
            String archive = archives.iterator().next().toString();
            sandbox.processes()
                    .launch("tar", List.of("tar", "-xzf", archive, "--strip-components=1"))
                    .in(home)
                    .run()
                    .orThrow();
        }
        return Files.createSymbolicLink(home.resolveSibling("leasewatch"), Path.of("my tools/bin/leasewatch"));
    }
}
