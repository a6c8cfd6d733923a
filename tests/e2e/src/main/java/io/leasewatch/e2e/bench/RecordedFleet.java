package io.leasewatch.e2e.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.e2e.Watchdog;
import io.leasewatch.sandbox.Hashes;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.app.AppTask;
import io.leasewatch.sandbox.ecs.Service;
import io.leasewatch.sandbox.ecs.Task;
import io.leasewatch.sandbox.ecs.TaskDefinition;
import io.leasewatch.sandbox.lambda.LambdaFunction;
import io.leasewatch.sandbox.stack.Stack;
import io.leasewatch.sandbox.vault.Auth;
import io.leasewatch.sandbox.vault.Vault;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A stack and many tasks that are records, not processes. Each task has a real token and a real database lease of its
 * own, and the receipt that the hook would have sent. Every AWS call takes 10 ms more, and ECS's rate limits are on.
 */
final class RecordedFleet {
    static final int TASKS_A_SERVICE = 20;

    /** Beyond this many services, they share task definitions, IAM roles and database roles. */
    static final int MOST_KINDS = 500;

    static final String TICK = "{\"Records\":[{}]}";

    private static final Duration LATENCY = Duration.ofMillis(10);

    /** What a task holds besides its lease, and how that is known. */
    enum Also {
        TOKEN,
        TOKEN_AND_KV,
        /** The same by Vault's log, with no hook. */
        LOGGED
    }

    private record Holder(Task task, String lease, String accessor) {}

    private final Sandbox sandbox;
    private final Stack stack;
    private final Vault vault;
    private final VaultLoad load;
    private final MemoryTable table = new MemoryTable();
    private final List<TaskDefinition> definitions = new ArrayList<>();
    private final List<Service> services = new ArrayList<>();
    private final Map<String, Holder> holders = new ConcurrentHashMap<>();
    private final Map<String, String> kvLines = new ConcurrentHashMap<>();
    private final String appPolicy;
    private final Also also;
    private final @Nullable LoggedTasks logged;
    private @Nullable ShippedLog log;

    RecordedFleet(Sandbox sandbox, Build build, Also also, Map<String, String> parameters) {
        this.sandbox = sandbox;
        this.also = also;
        vault = sandbox.vault();
        load = new VaultLoad(vault);
        appPolicy = vault.auth().appPolicy();
        Map<String, String> all = new HashMap<>(Watchdog.ENFORCE);
        all.putAll(parameters);
        stack = sandbox.deploy(build.stackIn(sandbox), all);
        sandbox.databaseRole("connects-the-engine", Duration.ofDays(1), Duration.ofDays(30));
        sandbox.aws().handle("dynamodb", table);
        sandbox.aws().on("*").delay(LATENCY);
        refillBuckets();
        logged = also == Also.LOGGED ? new LoggedTasks(sandbox) : null;
    }

    /** Vault's log, which the stack gets from the first call of this on. It must have {@link ShippedLog#PARAMETERS}. */
    ShippedLog log() {
        if (log == null) {
            log = new ShippedLog(sandbox, stack);
        }
        return log;
    }

    /** Has each task read its KV secret again, as an Agent does, and gives those entries without shipping them. */
    List<String> pollKv() {
        VaultLoad.each(
                services.stream().flatMap(service -> service.tasks().stream()).toList(),
                Objects.requireNonNull(logged)::readKv);
        return log().take();
    }

    Stack stack() {
        return stack;
    }

    LambdaFunction sweeper() {
        return stack.function("SweepFunction");
    }

    MemoryTable table() {
        return table;
    }

    List<Service> services() {
        return services;
    }

    int size() {
        return services.stream().mapToInt(Service::desired).sum();
    }

    void growTo(int tasks) {
        for (int size = size(); size < tasks; size += TASKS_A_SERVICE) {
            int index = services.size();
            if (index < MOST_KINDS) {
                definitions.add(define("app-" + index));
            }
            services.add(sandbox.ecs()
                    .cluster(stack.name())
                    .service("service-" + index, definitions.get(index % MOST_KINDS))
                    .count(TASKS_A_SERVICE)
                    .bare()
                    .create());
        }
        services.forEach(Service::awaitSteady);
        equipNewTasks();
    }

    /** Gives a token, a lease and a stored receipt to each task that has none, and returns those tasks. */
    List<Task> equipNewTasks() {
        if (logged != null) {
            List<Task> tasks = services.stream()
                    .flatMap(service -> service.tasks().stream())
                    .filter(task -> !logged.started(task))
                    .toList();
            VaultLoad.each(tasks, logged::start);
            log().ship();
            return tasks;
        }
        List<Task> tasks = services.stream()
                .flatMap(service -> service.tasks().stream())
                .filter(task -> !holders.containsKey(task.id()))
                .toList();
        String login = Json.object("policies", List.of(appPolicy), "no_parent", true, "ttl", "24h")
                .toString();
        VaultLoad.each(tasks, task -> {
            JsonNode auth = Json.parse(load.call("auth/token/create", login, vault.rootToken()))
                    .path("auth");
            JsonNode lease = Json.parse(load.call(
                    "database/creds/" + task.definition().family(),
                    "",
                    auth.path("client_token").asText()));
            holders.put(
                    task.id(),
                    new Holder(
                            task,
                            lease.path("lease_id").asText(),
                            auth.path("accessor").asText()));
            store(task);
        });
        return tasks;
    }

    /** Stores every receipt anew, naming a lease that Vault does not know, as if it had been revoked. */
    void reportUnknownLeases() {
        holders.replaceAll((id, holder) -> new Holder(holder.task(), holder.lease() + "0", holder.accessor()));
        holders.values().forEach(holder -> store(holder.task()));
    }

    /** Gives the functions {@code policy-list.hcl}, and ends them so that they log in again. */
    void allowListing() {
        vault.auth().allowListing(stack.name());
        stack.functions().forEach(LambdaFunction::kill);
    }

    /** The scheduled beat, and the five that follow it at the default pace. */
    void beatForAMinute() {
        stack.schedule("PulseFunction").fire().json();
        IntStream.range(0, 5)
                .forEach(tick -> stack.function("PulseFunction").invoke(TICK).json());
    }

    /** Writes a new version of the KV v2 secret that the tasks of a family read. */
    void writeKv(String family) {
        String path = "secret/data/" + family;
        JsonNode written = vault.write(
                        path, Json.object("data", Map.of("KEY", Instant.now().toString())))
                .path("data");
        kvLines.put(
                family,
                "kv2 " + path + " " + written.path("version") + " "
                        + written.path("created_time").asText());
    }

    /** As the minute between two sweeps would. The product's own share of them refills only with time. */
    void refillBuckets() {
        sandbox.ecs().limitRates(true);
    }

    /** Runs a scheduled sweep, and throws unless it found every task fresh. */
    Run sweep() {
        refillBuckets();
        Run run = Run.of(stack, sweeper(), stack.schedule("SweepFunction")::fire);
        JsonNode summary = run.invocation().json();
        if (summary.path("fresh").asInt() != size()) {
            throw new IllegalStateException("A sweep of " + size() + " fresh tasks gave " + summary + "\n"
                    + sweeper().logs());
        }
        return run;
    }

    /** The seconds that this percentage of ECS's bucket for listing and describing tasks (100, and 20 a second) needs. */
    double ecsSeconds(int share) {
        return Math.max(0, 2 * Math.ceil(size() / 100.0) - share) / (20 * share / 100.0);
    }

    String receipt(Task task, int sequence) {
        Holder holder = Objects.requireNonNull(holders.get(task.id()));
        List<JsonNode> files = new ArrayList<>();
        files.add(file(task, "db", "lease " + holder.lease() + " " + holder.accessor()));
        if (also == Also.TOKEN_AND_KV) {
            files.add(file(
                    task,
                    "kv",
                    Objects.requireNonNull(kvLines.get(task.definition().family()))));
        }
        return Json.object(
                        "v",
                        1,
                        "seq",
                        sequence,
                        "heartbeat",
                        3600,
                        "cluster",
                        task.cluster().arn(),
                        "reporter",
                        "leasewatch",
                        "files",
                        files)
                .toString();
    }

    private static JsonNode file(Task task, String name, String source) {
        ObjectNode render = Json.object(
                "digest", Hashes.sha256((task.id() + source).getBytes(StandardCharsets.UTF_8)),
                "at", task.createdAt().getEpochSecond(),
                "sources", List.of(source));
        return Json.object(
                "path",
                "/secrets/" + name + ".env",
                "rendered",
                render,
                "first",
                render,
                "loads",
                List.of(render.deepCopy().put("by", "app")));
    }

    private void store(Task task) {
        Instant now = Instant.now();
        String roleId =
                sandbox.aws().identities().roleId(task.definition().roleArn().orElseThrow());
        String receipt = receipt(task, 1);
        ObjectNode item = Json.object(
                "pk", Json.object("S", "receipt#" + task.id()),
                "sk", Json.object("S", roleId),
                "v", Json.object("N", "1"),
                "seq", Json.object("N", "1"),
                "receipt", Json.object("S", receipt),
                "sentAt", Json.object("N", "" + now.toEpochMilli()),
                "expiresAt", Json.object("N", "" + now.plus(Duration.ofDays(45)).getEpochSecond()));
        item.set("digest", Json.object("S", digest(receipt)));
        table.put(item);
    }

    /** As the receiving function stores it: of all that follows the sequence number. */
    private static String digest(String receipt) {
        byte[] content = receipt.substring(receipt.indexOf("\"heartbeat\"")).getBytes(StandardCharsets.UTF_8);
        return UUID.nameUUIDFromBytes(content).toString();
    }

    /** The role's statements make no user, so that a lease is cheap to issue. To look up, it is like any other. */
    private TaskDefinition define(String family) {
        vault.write(
                "database/roles/" + family,
                Json.object(
                        "db_name",
                        "postgres",
                        "creation_statements",
                        "SELECT 1",
                        "revocation_statements",
                        "SELECT 1",
                        "default_ttl",
                        "24h",
                        "max_ttl",
                        "720h"));
        if (logged != null) {
            writeKv(family);
            return logged.define(family);
        }
        AppTask task = sandbox.appTask(family)
                .login(new Auth.AppRole("unused", "unused"))
                .database("database/creds/" + family)
                .reportsTo(stack)
                .label("leasewatch.secret.db.vault", "database/creds/" + family)
                .label("leasewatch.secret.db.file", "/secrets/db.env")
                .label("leasewatch.secret.db.env", "true");
        if (also == Also.TOKEN_AND_KV) {
            writeKv(family);
            task.label("leasewatch.secret.kv.vault", "secret/data/" + family)
                    .label("leasewatch.secret.kv.file", "/secrets/kv.env");
        }
        return task.register();
    }
}
