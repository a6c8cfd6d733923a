package io.leasewatch.e2e.log;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.e2e.Scenario;
import io.leasewatch.e2e.UntouchedServices;
import io.leasewatch.e2e.Watchdog;
import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.app.AppTask;
import io.leasewatch.sandbox.app.Logins;
import io.leasewatch.sandbox.aws.Account;
import io.leasewatch.sandbox.ecs.Service;
import io.leasewatch.sandbox.ecs.Task;
import io.leasewatch.sandbox.iam.Access;
import io.leasewatch.sandbox.iam.Grant;
import io.leasewatch.sandbox.iam.Rights;
import io.leasewatch.sandbox.lambda.Invocation;
import io.leasewatch.sandbox.process.Finished;
import io.leasewatch.sandbox.vault.Engines;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

/** Tasks that have no hook and no label, judged from the log of real Vault's audit device. They log in by AWS IAM. */
class VaultLogTest {
    private static final Sandbox sandbox = Sandbox.shared();
    private static UntouchedServices services;
    private static Watchdog watchdog;
    /** It starts before the stack subscribes to the log. */
    private static Service catalog;

    @BeforeAll
    static void deploy() {
        services = new UntouchedServices(sandbox, "log");
        watchdog = services.watchdog();
        Engines engines = services.vault().engines();
        String template = """
                {{ with secret "%s" }}{{ .Data.data.key }}{{ end }}
                {{ with secret "%s" }}{{ .Data.password }}{{ end }}
                {{ with secret "%s" "common_name=catalog.example.com" }}{{ .Data.certificate }}{{ end }}
                """.formatted(
                        engines.putKv2("catalog", Map.of("key", "first-value")),
                        engines.staticRole(sandbox.postgres(), "log-catalog", Duration.ofDays(1)),
                        engines.pkiRole("catalog", Duration.ofDays(1)));
        AppTask task = services.agentTask("catalog")
                .templateText(template, "/secrets/all")
                .app("busybox:1.0.0", "sleep", "3600");
        catalog = watchdog.cluster().service("catalog", task.register()).start();
        services.subscribe();
        watchdog.start(ofSeconds(5));
    }

    @AfterAll
    static void remove() {
        try (UntouchedServices all = services) {
            assertThat(all.shipper().delivered())
                    .as("entries that pass the subscription's filter")
                    .isNotEmpty()
                    .noneMatch(line -> line.contains("log-SweepRole") || line.contains("log-AuditRole"));
            assertThat(Directories.read(all.log())).contains("log-SweepRole");
            assertThat(watchdog.stack().function("VaultLogFunction").invocations())
                    .noneMatch(Invocation::failed);
            assertSaysNothingOfTheLog(watchdog.stack().logs() + watchdog.stack().events());
        }
    }

    @Scenario
    void replacesATaskWhoseAgentFetchedAgainBeforeItsOldLeaseEnds() {
        Service api = services.withAgent("api", ofSeconds(45))
                .tag(UntouchedServices.TAG, "first")
                .start();
        Task old = api.tasks().get(0);
        watchdog.awaitVerdict(old, "fresh");

        old.container(AppTask.AGENT).restart();

        JsonNode opened = assertReplacedWithNoFailedLogin(api, old);
        assertThat(opened.path("reason").asText()).isEqualTo("render-drift");
        assertThat(api.allTasks()).hasSize(2);
        assertThat(watchdog.audit(api.tasks().get(0)).path("verdict").asText()).isEqualTo("fresh");
    }

    @Scenario
    void replacesAnAppThatCallsVaultItselfBeforeItsLeaseEnds() {
        Service orders = services.callingVault("orders", ofSeconds(54))
                .tag(UntouchedServices.TAG, "first")
                .start();

        JsonNode opened =
                assertReplacedWithNoFailedLogin(orders, orders.allTasks().get(0));

        assertThat(opened.path("reason").asText()).isEqualTo("lease-expiring");
    }

    @Scenario
    void auditsAServiceThatHasNotOptedInFromAFileAndFromTheGroupAndThenBackfillsIt() {
        Task task = catalog.tasks().get(0);
        services.vault().engines().putKv2("catalog", Map.of("key", "first-value"));

        Finished fromFile = watchdog.cli(
                        "audit",
                        "--service",
                        "catalog",
                        "--vault-log",
                        services.log().toString())
                .env("LEASEWATCH_TABLE", "")
                .run();

        assertThat(fromFile.exitCode()).as(fromFile.toString()).isZero();
        assertThat(fromFile.stdout())
                .contains("tag the service with leasewatch.change-mode=restart")
                .contains("3 secrets: 3 checked with Vault")
                .contains("Vault's log covers 1 of 1 task")
                .doesNotContain("VAULT_PATH");

        Finished holders = watchdog.cli(
                        "holders",
                        "secret/catalog",
                        "--before",
                        "0s",
                        "--vault-log",
                        services.log().toString())
                .env("LEASEWATCH_TABLE", "")
                .run();

        assertThat(holders.exitCode()).as(holders.toString()).isOne();
        assertThat(holders.stdout()).contains("log/catalog", "vault-log", "it has not opted in");

        services.vault().engines().putKv2("catalog", Map.of("key", "second-value"));
        services.vault().engines().rotateStaticRole("log-catalog");
        services.shipper().flush();
        String group = UntouchedServices.GROUP_PREFIX + "log";
        Finished fromGroup =
                watchdog.cli("explain", "catalog", "--vault-log-group", group).run();

        assertThat(fromGroup.exitCode()).as(fromGroup.toString()).isOne();
        assertThat(fromGroup.stdout())
                .contains(
                        "secret/catalog is at version 3", "database/static-creds/log-catalog was rotated", "inferred");
        assertThat(watchdog.audit(task).isMissingNode())
                .as("judged by the stack before the backfill")
                .isTrue();

        Finished backfill = watchdog.cli("backfill", "--vault-log-group", group)
                .env("LEASEWATCH_VAULT_LOG_GROUP", group)
                .run();

        assertThat(backfill.exitCode()).as(backfill.toString()).isZero();
        JsonNode entry = watchdog.audit(task);
        assertThat(entry.path("vaultLog").asText()).isEqualTo("covered");
        assertThat(entry.path("findings").findValuesAsText("reason"))
                .containsExactly("source-changed", "source-changed");
        watchdog.sweep();
        assertThat(catalog.allTasks()).as("a service that has not opted in").containsExactly(task);
        assertSaysNothingOfTheLog(
                List.of(fromFile, holders, fromGroup, backfill, entry).toString());
    }

    @Scenario
    void replacesAnAppOnceASecretThatItStartedWithoutIsWritten() {
        Service shop = services.callingVault("shop", Duration.ofHours(1))
                .tag(UntouchedServices.TAG, "first")
                .start();
        watchdog.awaitVerdict(shop.tasks().get(0), "fresh");

        services.vault().engines().putKv2("optional/log-shop", Map.of("key", "value"));

        Wait.until(
                "a verified restart",
                () -> !watchdog.events("action-verified", shop).isEmpty());
        assertThat(watchdog.events("finding-opened", shop).get(0).path("detail").asText())
                .contains("did not exist when the task asked");
        assertThat(shop.allTasks()).hasSize(2);
    }

    @Scenario
    void seesTheRevocationOfACertificateWhoseSerialIsHashed() {
        String template = "{{ with secret \"%s\" \"common_name=web.example.com\" }}{{ .Data.serial_number }}{{ end }}"
                .formatted(services.vault().engines().pkiRole("web", Duration.ofDays(1)));
        AppTask definition = services.agentTask("web")
                .templateText(template, "/secrets/serial")
                .app("busybox:1.0.0", "sleep", "3600");
        Task task = watchdog.cluster()
                .service("web", definition.register())
                .start()
                .tasks()
                .get(0);
        watchdog.awaitVerdict(task, "fresh");

        services.vault()
                .write(
                        "pki/revoke",
                        Json.object(
                                "serial_number",
                                Directories.read(task.container(AppTask.APP).file("/secrets/serial"))));

        assertThat(watchdog.awaitVerdict(task, "stale").path("findings").findValuesAsText("reason"))
                .containsExactly("cert-revoked");
    }

    @Scenario
    void theLogsFunctionMayWriteOnlyItsOwnItems() {
        Rights rights = watchdog.stack().function("VaultLogFunction").rights();
        String table = Account.arn("dynamodb", "table/" + watchdog.stack().output("TableName"));

        assertThat(rights.granted().stream().map(Grant::action))
                .containsOnly(
                        "dynamodb:BatchGetItem",
                        "dynamodb:PutItem",
                        "dynamodb:Query",
                        "sqs:SendMessage",
                        "logs:CreateLogStream",
                        "logs:PutLogEvents");
        assertThat(List.of("vault-log#task#1", "receipt#1", "watch", "service", "control", "lock"))
                .filteredOn(
                        pk -> rights.allows(Access.of("dynamodb:PutItem", table).with("dynamodb:LeadingKeys", pk)))
                .containsExactly("vault-log#task#1");
        assertThat(List.of("receipt#1", "watch", "service", "control"))
                .filteredOn(
                        pk -> rights.allows(Access.of("dynamodb:Query", table).with("dynamodb:LeadingKeys", pk)))
                .containsExactly("watch");
    }

    /** Gives the finding that led to the restart. */
    private static JsonNode assertReplacedWithNoFailedLogin(Service service, Task old) {
        Wait.until(
                () -> "a verified restart of " + service + "\n"
                        + watchdog.stack().logs() + watchdog.audit().toPrettyString(),
                () -> !watchdog.events("action-verified", service).isEmpty());
        JsonNode opened = watchdog.events("finding-opened", service).get(0);
        Instant ended = Instant.parse(opened.path("deadline").asText());
        Wait.until(
                "logins after the old lease's end",
                () -> Logins.of(service).since(ended.plusSeconds(2)).good() > 0);
        assertThat(old.isRunning()).isFalse();
        assertThat(watchdog.events("finding-closed", service)
                        .get(0)
                        .path("outcome")
                        .asText())
                .isEqualTo("fixed");
        assertThat(Logins.of(service).failed()).isZero();
        assertThat(service.lowestHealthy()).isOne();
        return opened;
    }

    private static void assertSaysNothingOfTheLog(String output) {
        assertThat(output).doesNotContain("hmac-sha256").doesNotContainPattern("database/creds/\\w+/\\w{20}");
    }
}
