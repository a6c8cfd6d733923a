package io.leasewatch.e2e.kinds;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.core.audit.TaskReport;
import io.leasewatch.core.audit.TaskReport.FindingReport;
import io.leasewatch.core.audit.TaskReport.SourceReport;
import io.leasewatch.core.text.Times;
import io.leasewatch.e2e.Watchdog;
import io.leasewatch.sandbox.Checkout;
import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.app.AppTask;
import io.leasewatch.sandbox.ecs.Cluster;
import io.leasewatch.sandbox.ecs.ServiceSpec;
import io.leasewatch.sandbox.ecs.Task;
import io.leasewatch.sandbox.postgres.Postgres;
import io.leasewatch.sandbox.vault.Auth;
import io.leasewatch.sandbox.vault.Vault;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;

/** What the scenarios share. Each has a cluster of its own, which the stack stores receipts for and does not sweep. */
abstract class Scenarios {
    final Sandbox sandbox = Sandbox.shared();
    final Vault vault = sandbox.vault();
    final Watchdog watchdog;
    final String name = "kinds-" + UUID.randomUUID().toString().substring(0, 8);
    final Cluster cluster = sandbox.ecs().cluster(name);

    Scenarios(Watchdog watchdog) {
        this.watchdog = watchdog;
    }

    @AfterEach
    void stopTasks() {
        cluster.clear();
    }

    /** Audits this cluster and the stack's table, under the shipped Vault policy and any others. */
    Auditor auditor(String... morePolicies) {
        List<String> policies = new ArrayList<>(vault.auth().watchdogPolicies(false));
        policies.addAll(List.of(morePolicies));
        return new Auditor(sandbox, name)
                .with("LEASEWATCH_TABLE", watchdog.stack().output("TableName"))
                .with("VAULT_ADDR", vault.address())
                .with("VAULT_TOKEN", vault.auth().token(name, policies));
    }

    /** A task with an Agent and the hook, around an app that only waits. */
    AppTask aTask() {
        return sandbox.appTask(name)
                .app("busybox:1.0.0", "sleep", "3600")
                .reportsTo(watchdog.stack())
                .label("leasewatch.settle", "0");
    }

    /** An Agent's login, with rights beyond the usual ones. */
    Auth.AppRole loginThatMayRead(String path, String tokenType) {
        String policy = vault.auth().policy(name + "-app", readOf(path));
        return vault.auth()
                .appRole(name, Json.object("token_policies", policy, "token_type", tokenType, "token_ttl", "1h"));
    }

    /** A role {@code app} in a database mount of this scenario's own. */
    String databaseAt(Vault server) {
        Postgres postgres = sandbox.postgres();
        server.write("sys/mounts/" + name, Json.object("type", "database"));
        server.engines().connect(postgres, name + "/config/main");
        server.write(
                name + "/roles/app",
                Json.object(
                        "db_name",
                        "main",
                        "default_ttl",
                        "8h",
                        "creation_statements",
                        "CREATE ROLE \"{{name}}\" LOGIN PASSWORD '{{password}}'",
                        "revocation_statements",
                        "DROP ROLE IF EXISTS \"{{name}}\""));
        return name + "/creds/app";
    }

    static String readOf(String path) {
        return "path \"" + path + "\" { capabilities = [\"read\"] }\n";
    }

    /** Audits under the shipped policy without the rules for paths that start like this. */
    Auditor auditorWithout(String prefix) {
        String policy =
                Directories.read(Checkout.file("infra/vault/policy.hcl")).replace('"' + prefix, "\"none/");
        return auditor()
                .with(
                        "VAULT_TOKEN",
                        vault.auth().token(name, List.of(vault.auth().policy(name, policy))));
    }

    Task start(AppTask task) {
        return start("api", task);
    }

    Task start(String service, AppTask task) {
        return cluster.service(service, task.register())
                .enableExec()
                .start()
                .tasks()
                .get(0);
    }

    /** A service of one task that is only a record. The container's other fields are given as names and values. */
    ServiceSpec aBareService(Cluster in, String service, Object... fields) {
        ObjectNode app = Json.object("name", "app", "image", "app:1.0.0").setAll(Json.object(fields));
        return in.service(
                        service,
                        sandbox.ecs()
                                .register(Json.object("family", name + service, "containerDefinitions", List.of(app))))
                .bare();
    }

    /** A task with no hook, whose labels name one Vault path. */
    Task aBareTask(String service, String path) {
        return only(aBareService(cluster, service, "dockerLabels", Map.of("leasewatch.secret.it.vault", path)));
    }

    static Task only(ServiceSpec service) {
        return service.start().tasks().get(0);
    }

    /** Returns once a task that is created next can't be taken to predate what has happened so far. */
    static void letTheClocksMarginPass() {
        Instant passed = Instant.now().plus(Times.SKEW).plusMillis(100);
        Wait.until("the margin for clock skew", () -> Instant.now().isAfter(passed));
    }

    static List<String> reasons(TaskReport task) {
        return task.findings().stream().map(FindingReport::reason).toList();
    }

    static SourceReport source(TaskReport task) {
        return task.secrets().get(0).sources().get(0);
    }

    /** The words of the first line of a sources file. */
    static List<String> sourcesLine(Task task, String file) {
        String text = Directories.read(task.volume("secrets").resolve(file + ".sources"));
        return List.of(text.lines().findFirst().orElseThrow().split(" "));
    }
}
