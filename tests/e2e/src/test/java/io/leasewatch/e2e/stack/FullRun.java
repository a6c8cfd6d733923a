package io.leasewatch.e2e.stack;

import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.e2e.Watchdog;
import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.app.AppTask;
import io.leasewatch.sandbox.ecs.Service;
import io.leasewatch.sandbox.ecs.ServiceSpec;
import io.leasewatch.sandbox.ecs.Task;
import io.leasewatch.sandbox.ecs.TaskDefinition;
import io.leasewatch.sandbox.process.Finished;
import io.leasewatch.sandbox.ssm.ExecFault;
import io.leasewatch.sandbox.vault.Auth;
import io.leasewatch.sandbox.vault.Vault;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** One stack with every opt-in is given one of everything to do. It notes what was printed, and what must stay secret. */
final class FullRun {
    private static final String KV2_VALUE = "kv2-value-7f3a9c";
    private static final String KV1_VALUE = "kv1-value-1d84be";
    private static final String INJECTED_VALUE = "injected-value-52c0";

    private final Sandbox sandbox;
    private final Vault vault;
    final Watchdog watchdog;
    final RolloutRun rollouts;
    final PagingRun paging;
    final List<String> printed = new ArrayList<>();
    final Set<String> values = new HashSet<>(List.of(KV2_VALUE, KV1_VALUE, INJECTED_VALUE));
    final Set<String> leaseIds = new HashSet<>();

    FullRun(Sandbox sandbox) {
        this.sandbox = sandbox;
        vault = Vault.withTls(sandbox.processes());
        paging = new PagingRun(sandbox);
        values.add(PagingRun.CREDENTIAL);
        watchdog = deploy();
        writeKv2(1);
        String kv1 = vault.engines().putKv1("full", Map.of("KEY", KV1_VALUE));
        String credentials = vault.engines().databaseRole(sandbox.postgres(), "full", ofHours(8), ofHours(24));
        String secret = sandbox.secret("full-injected", INJECTED_VALUE);
        sandbox.aws()
                .admin(
                        "ssm:PutParameter",
                        Json.object("Name", "/full/injected", "Type", "SecureString", "Value", INJECTED_VALUE));
        watchdog.sweep();
        watchdog.cluster().addHost();
        Service redeployed = service(
                        "redeployed",
                        watchdog.databaseTask("redeployed", credentials)
                                .takesOrders(watchdog.stack())
                                .template("kv2", "/secrets/kv2.env")
                                .env(
                                        AppTask.AGENT,
                                        "KV2_PATH",
                                        vault.engines().putKv2("redeployed", Map.of("KEY", KV2_VALUE)))
                                .label("leasewatch.when", "changed")
                                .label("leasewatch.settle", "0")
                                .register())
                .create();
        Service stopped = service(
                        "stopped",
                        bare(
                                "stopped",
                                Map.of("leasewatch.secret.kv.vault", "secret/stopped", "leasewatch.restart", "stop"),
                                Map.of()))
                .bare()
                .create();
        service(
                        "others",
                        bare(
                                "others",
                                Map.of("leasewatch.secret.kv.vault", kv1),
                                Map.of("A", secret, "B", "/full/injected")))
                .bare()
                .create();
        Service onHost =
                service("on-host", reloading("on-host")).launchType("EC2").create();
        Service onFargate = service("on-fargate", reloading("on-fargate"))
                .launchType("FARGATE")
                .enableExec()
                .create();
        paging.start(vault, watchdog);
        List<Service> changing = List.of(redeployed, stopped, onHost, onFargate);
        changing.forEach(Service::awaitSteady);
        watchdog.awaitVerdict(redeployed.tasks().get(0), "fresh");
        watchdog.sweep();

        noteCredential(redeployed.tasks().get(0));
        redeployed.tasks().get(0).container(AppTask.AGENT).restart();
        watchdog.awaitVerdict(redeployed.tasks().get(0), "stale");
        noteCredential(redeployed.tasks().get(0));
        rollouts = new RolloutRun(sandbox, vault, watchdog);
        writeKv2(2);
        pulse();
        audits();
        meetTheLock();
        rollouts.finish();
        watchdog.sweepUntil(
                "every remedy to be verified",
                () -> changing.stream()
                        .noneMatch(service ->
                                watchdog.events("action-verified", service).isEmpty()));
        noteCredential(redeployed.tasks().get(0));
        paging.finish(vault, watchdog);
        audits();
        printed.add(watchdog.cli("history").run().orThrow());
        printed.add(watchdog.cli("sweep", "--stack", "full").run().orThrow());
    }

    private Watchdog deploy() {
        Auth.AppRole role = vault.auth()
                .appRole(
                        "watchdog",
                        Json.object(
                                "token_policies",
                                vault.auth().watchdogPolicies(true),
                                "token_no_default_policy",
                                true));
        String key = sandbox.aws()
                .admin("kms:CreateKey", Json.object())
                .json()
                .at("/KeyMetadata/Arn")
                .asText();
        values.add(role.secretId());
        sandbox.ssm().exec().encryptWith(key);
        Map<String, String> parameters = new HashMap<>(Map.of(
                "Mode", "enforce",
                "Clusters", "*",
                "EnableKv1", "true",
                "EnableRunCommand", "true",
                "EnableExec", "true",
                "ExecKmsKeyArn", key,
                "VaultAuth", "approle",
                "VaultRole", role.roleId(),
                "VaultCredentialArn", sandbox.secret("full-secret-id", role.secretId())));
        parameters.put("Budget", "20");
        parameters.put("NotifySecretArn", paging.secretArn);
        Watchdog deployed = Watchdog.deploy(sandbox, "full", vault, parameters);
        // The first session loses its result, which is what the right to end a session is for.
        sandbox.ssm().exec().faults(ExecFault.STUCK);
        sandbox.aws()
                .on("ecs:ExecuteCommand")
                .skip(1)
                .before(() -> sandbox.ssm().exec().faults());
        return deployed;
    }

    /** A path for each service, so that none waits for another as its canary. */
    private void writeKv2(int version) {
        Stream.of("stopped", "on-host", "on-fargate")
                .forEach(name -> vault.engines().putKv2(name, Map.of("KEY", KV2_VALUE + version)));
    }

    private ServiceSpec service(String name, TaskDefinition definition) {
        return watchdog.cluster().service(name, definition);
    }

    private TaskDefinition bare(String family, Map<String, String> labels, Map<String, String> secrets) {
        List<ObjectNode> injected = secrets.entrySet().stream()
                .map(each -> Json.object("name", each.getKey(), "valueFrom", each.getValue()))
                .toList();
        ObjectNode app = Json.object(
                "name", "app", "image", "app:1.0.0", "memory", 64, "dockerLabels", labels, "secrets", injected);
        return sandbox.ecs()
                .register(Json.object(
                        "family",
                        family,
                        "taskRoleArn",
                        "arn:aws:iam::123456789012:role/full-app",
                        "containerDefinitions",
                        List.of(app)));
    }

    /** An app that reads Vault itself when told to. */
    private TaskDefinition reloading(String family) {
        Map<String, String> labels = Map.of(
                "leasewatch.secret.kv.vault", "secret/" + family,
                "leasewatch.change-mode", "script",
                "leasewatch.change-script", "true",
                "leasewatch.script-timeout", "1s",
                "leasewatch.settle", "0");
        ObjectNode app = Json.object(
                "name",
                "app",
                "image",
                "busybox:1.0.0",
                "memory",
                64,
                "command",
                List.of("sleep", "3600"),
                "healthCheck",
                Json.object("command", List.of("CMD", "true"), "interval", 5, "retries", 1),
                "dockerLabels",
                labels);
        return sandbox.ecs().register(Json.object("family", family, "containerDefinitions", List.of(app)));
    }

    private void pulse() {
        watchdog.stack().schedule("PulseFunction").fire().json();
        watchdog.stack().trigger("PulseQueue").start();
    }

    private void meetTheLock() {
        String table = watchdog.stack().output("TableName");
        ObjectNode key = Json.object("pk", Json.object("S", "lock"), "sk", Json.object("S", "-"));
        ObjectNode lock = key.deepCopy()
                .set(
                        "heldUntil",
                        Json.object("N", "" + Instant.now().plusSeconds(600).toEpochMilli()));
        sandbox.aws().admin("dynamodb:PutItem", Json.object("TableName", table, "Item", lock));
        watchdog.stack().trigger("WakeQueue").start();
        Wait.until(
                "a wake-up to meet the lock",
                () -> watchdog.sweeper().invocations().stream()
                        .anyMatch(each -> each.payload().contains("itemIdentifier")));
        sandbox.aws().admin("dynamodb:DeleteItem", Json.object("TableName", table, "Key", key));
    }

    private void audits() {
        printed.add(watchdog.audit().toString());
        for (String format : List.of("table", "html")) {
            Finished audit = watchdog.cli("audit", "--format", format).run();
            assertThat(audit.stdout()).contains("redeployed");
            printed.add(audit.toString());
        }
    }

    private void noteCredential(Task task) {
        String[] lease = Directories.read(task.volume("secrets").resolve("db.env.sources"))
                .split("\\s", -1);
        leaseIds.add(lease[1].substring(lease[1].lastIndexOf('/') + 1));
        leaseIds.add(lease[2]);
        Directories.read(task.volume("secrets").resolve("db.env"))
                .lines()
                .forEach(line -> values.add(line.split("=", 2)[1]));
    }
}
