package io.leasewatch.e2e.log;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.e2e.UntouchedServices;
import io.leasewatch.e2e.Watchdog;
import io.leasewatch.sandbox.Checkout;
import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.app.VaultClientApp;
import io.leasewatch.sandbox.aws.Caller;
import io.leasewatch.sandbox.aws.Reply;
import io.leasewatch.sandbox.aws.Tables;
import io.leasewatch.sandbox.ecs.Service;
import io.leasewatch.sandbox.ecs.Task;
import io.leasewatch.sandbox.logs.LogShipper;
import io.leasewatch.sandbox.logs.Subscription;
import io.leasewatch.sandbox.process.Finished;
import io.leasewatch.sandbox.stack.Stack;
import io.leasewatch.sandbox.vault.Vault;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** One Vault, whose log is in a third account, and two accounts that each run a service with one tag. */
class SharedLogTest {
    private static final String GROUP = "/vault/audit/shared";

    private final Sandbox logAccount = Sandbox.shared().in("333333333333", "us-east-1");

    private record Team(Sandbox account, Watchdog watchdog, Service service, Task first) {}

    @Test
    void eachStackRescuesItsOwnTaskAndCannotReadTheOthers() {
        try (Vault vault = Vault.dev(logAccount.processes());
                Stack keeper = logAccount
                        .stacks()
                        .deploy(
                                "vault-log",
                                Checkout.file("infra/stacks/vault-log.yaml"),
                                Map.of("VaultAuditLogGroup", GROUP, "OrganizationId", Tables.ORGANIZATION))) {
            Path log = vault.countRequests().file();
            String table = keeper.output("VaultLogTableArn");
            try (LogShipper shipper = new LogShipper(logAccount, log, GROUP)) {
                Team near = team("near", logAccount.in("444444444444", "us-east-1"), vault, table);
                shipper.subscribe(keeper);
                vault.read("sys/mounts");
                shipper.flush();
                Team far = team("far", logAccount.in("555555555555", "eu-west-1"), vault, table);
                try (Watchdog nearStack = near.watchdog();
                        Watchdog farStack = far.watchdog()) {
                    // The first team's task is older than the subscription.
                    shipper.flush();
                    assertThat(keeperCli(nearStack, "backfill", "--vault-log-group", GROUP, "--vault-log-since", "1h")
                                    .orThrow())
                            .contains("2 tasks");
                    assertThat(keeperCli(nearStack, "doctor").orThrow())
                            .contains("subscribes to " + GROUP, "the newest entry was written");
                    nearStack.awaitVerdict(near.first(), "fresh");
                    farStack.awaitVerdict(far.first(), "fresh");

                    nearStack.sweep();
                    vault.write(
                            "auth/token/renew",
                            Json.object("token", vault.auth().token("renewed", List.of("default"))));
                    shipper.flush();
                    assertThat(shipper.delivered()).anyMatch(line -> line.contains("auth/token/renew"));
                    assertThat(beat(nearStack, log))
                            .as("calls of the pulse while the log shows no change")
                            .isEmpty();

                    vault.write("sys/leases/revoke-prefix/database/creds", Json.object());
                    shipper.flush();

                    assertThat(beat(nearStack, log))
                            .anyMatch(line -> line.contains("sys/leases/lookup/database/creds/near"));
                    assertThat(nearStack.stack().trigger("WakeQueue").drain()).isNotEmpty();

                    for (Team team : List.of(near, far)) {
                        team.watchdog()
                                .sweepUntil(
                                        "a new task",
                                        () -> team.service().allTasks().size() > 1);
                        assertThat(team.watchdog()
                                        .events("finding-opened", team.service())
                                        .get(0)
                                        .path("reason")
                                        .asText())
                                .isEqualTo("lease-gone");
                    }
                    Caller administrator = near.account().aws().identities().user("operator");
                    assertThat(read(near, administrator, table, near).body()).contains("database/creds/near");
                    assertThat(read(near, administrator, table, far).body()).contains("AccessDenied");
                    assertThat(Directories.read(log)).contains("far-SweepRole");
                    assertThat(shipper.delivered()).noneMatch(line -> line.matches(".*(Sweep|Audit|Pulse)Role.*"));

                    aCutEntryIsCountedForItsAlarm(keeper, shipper.delivered());
                    anUnreadableTableIsAGapAndAFault(near);
                    assertThat(keeper.violations()).isEmpty();
                }
            }
        }
    }

    /** Gives the entries that one beat of the pulse adds to Vault's log. */
    private static List<String> beat(Watchdog watchdog, Path log) {
        int before = Directories.read(log).length();
        watchdog.stack().function("PulseFunction").invoke("{\"Records\":[{}]}").json();
        return Directories.read(log)
                .substring(before)
                .lines()
                .filter(line -> line.contains("PulseRole"))
                .toList();
    }

    private void aCutEntryIsCountedForItsAlarm(Stack keeper, List<String> entries) {
        String read = entries.stream()
                .filter(line -> line.contains("database/creds/far/"))
                .findFirst()
                .orElseThrow();
        String metric = keeper.ofType("AWS::CloudWatch::Alarm")
                .get("VaultLogUnreadableAlarm")
                .path("MetricName")
                .asText();
        assertThat(keeper.logs()).doesNotContain(metric);

        new Subscription(logAccount.aws(), keeper, GROUP).deliver(List.of(read.substring(0, read.length() - 200)));

        assertThat(keeper.logs()).contains('"' + metric + "\":1");
    }

    private static void anUnreadableTableIsAGapAndAFault(Team team) {
        String missing = "arn:aws:dynamodb:us-east-1:333333333333:table/missing";
        Stack stack =
                team.account().stacks().update(team.watchdog().stack().name(), Map.of("VaultLogTableArn", missing));
        try (stack) {
            assertThat(stack.schedule("SweepFunction")
                            .fire()
                            .json()
                            .path("fresh")
                            .asInt())
                    .isZero();
            assertThat(stack.logs())
                    .contains("the shared table of Vault's log can't be read")
                    .containsPattern("\"Faults\":[1-9]");
        }
    }

    private static Team team(String name, Sandbox account, Vault vault, String table) {
        vault.auth()
                .awsRole(
                        account.aws(),
                        name + "-apps",
                        List.of(account.aws().place().roleArn(name + "-api-task")),
                        Json.object("token_policies", vault.auth().appPolicy(), "token_ttl", "24h"));
        Watchdog watchdog = Watchdog.deploy(account, name, vault, Map.of("Mode", "enforce", "VaultLogTableArn", table));
        vault.auth().allowListing(watchdog.stack().parameters().get("VaultRole"));
        String credentials =
                vault.engines().databaseRole(account.postgres(), name, Duration.ofHours(12), Duration.ofHours(12));
        Service service = watchdog.cluster()
                .service("api", VaultClientApp.register(account, name + "-api", vault, name + "-apps", credentials))
                .tag(UntouchedServices.TAG, "first")
                .start();
        return new Team(account, watchdog, service, service.tasks().get(0));
    }

    private Finished keeperCli(Watchdog any, String... arguments) {
        return any.cli(arguments)
                .env(logAccount.aws().environment(logAccount.aws().identities().user("operator")))
                .env(Map.of("LEASEWATCH_STACK", "vault-log", "LEASEWATCH_TABLE", "", "VAULT_ADDR", ""))
                .run();
    }

    private static Reply read(Team from, Caller caller, String table, Team about) {
        String key = "vault-log#account#" + about.account().aws().place().account() + "#"
                + about.first().id();
        JsonNode keys =
                Json.object("Keys", List.of(Json.object("pk", Json.object("S", key), "sk", Json.object("S", "-"))));
        return from.account()
                .aws()
                .call(caller, "dynamodb:BatchGetItem", Json.object("RequestItems", Json.object(table, keys)));
    }
}
