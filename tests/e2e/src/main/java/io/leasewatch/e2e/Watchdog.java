package io.leasewatch.e2e;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.app.AppTask;
import io.leasewatch.sandbox.aws.BusEvent;
import io.leasewatch.sandbox.aws.Caller;
import io.leasewatch.sandbox.ecs.Cluster;
import io.leasewatch.sandbox.ecs.Service;
import io.leasewatch.sandbox.ecs.Task;
import io.leasewatch.sandbox.lambda.LambdaFunction;
import io.leasewatch.sandbox.process.Launch;
import io.leasewatch.sandbox.stack.Stack;
import io.leasewatch.sandbox.vault.Vault;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** One deployed stack, and the cluster of the same name that it watches. */
public final class Watchdog implements AutoCloseable {
    public static final Map<String, String> ENFORCE = Map.of("Mode", "enforce");

    private final Sandbox sandbox;
    private final Stack stack;
    private final Vault vault;

    private Watchdog(Sandbox sandbox, Stack stack, Vault vault) {
        this.sandbox = sandbox;
        this.stack = stack;
        this.vault = vault;
    }

    /** Deploys it, and starts storing receipts. Nothing sweeps until asked. */
    public static Watchdog deploy(Sandbox sandbox, String name, Map<String, String> parameters) {
        return deploy(sandbox, name, sandbox.vault(), parameters);
    }

    public static Watchdog deploy(Sandbox sandbox, String name, Vault vault, Map<String, String> parameters) {
        Stack stack = sandbox.deploy(name, vault, parameters);
        stack.trigger("ReceiptQueue").start();
        return new Watchdog(sandbox, stack, vault);
    }

    public Stack stack() {
        return stack;
    }

    public Cluster cluster() {
        return sandbox.ecs().cluster(stack.name());
    }

    public LambdaFunction sweeper() {
        return stack.function("SweepFunction");
    }

    /** The usual task, with the hook, logging in to PostgreSQL with this credential from its environment. */
    public AppTask databaseTask(String family, String credentials) {
        return sandbox.appTask(stack.name() + "-" + family)
                .vault(vault)
                .database(credentials)
                .reportsTo(stack)
                .label("leasewatch.secret.db.vault", credentials)
                .label("leasewatch.secret.db.file", "/secrets/db.env")
                .label("leasewatch.secret.db.env", "true");
    }

    /** Starts the functions' JVMs, which on a busy machine takes longer than a short lease can spare. */
    public Watchdog warm() {
        stack.function("ReceiveFunction").invoke("{}").json();
        sweep();
        audit();
        return this;
    }

    /** Starts the schedule, at this pace in place of each minute, and the wake-ups. */
    public void start(Duration period) {
        stack.trigger("WakeQueue").start();
        stack.schedule("SweepFunction").start(period);
    }

    /** Runs one scheduled sweep, and gives its summary. */
    public JsonNode sweep() {
        return stack.schedule("SweepFunction").fire().json();
    }

    /** Sweeps once first, since on a busy machine a cold function can spend all of a short timeout on loading classes. */
    public void shortenTimeout(Duration limit) {
        sweep();
        sweeper().timeout(limit);
    }

    /** Sweeps, a second apart, until the condition holds. */
    public void sweepUntil(String what, BooleanSupplier condition) {
        Wait.until(() -> what + "\n" + stack.logs() + audit().toPrettyString(), Duration.ofSeconds(1), () -> {
            sweep();
            return condition.getAsBoolean();
        });
    }

    /** Invokes the audit function. */
    public JsonNode audit() {
        return stack.function("AuditFunction").invoke("{}").json();
    }

    /** The task's entry in an audit; a missing node if it has none. */
    public JsonNode audit(Task task) {
        return audit().path("tasks")
                .valueStream()
                .filter(entry -> entry.path("taskArn").asText().equals(task.arn()))
                .findFirst()
                .orElse(MissingNode.getInstance());
    }

    /** Audits until the task has this verdict, and gives its entry. */
    public JsonNode awaitVerdict(Task task, String verdict) {
        return awaitAudit(task, entry -> entry.path("verdict").asText().equals(verdict));
    }

    public JsonNode awaitAudit(Task task, Predicate<JsonNode> condition) {
        var entry = new AtomicReference<JsonNode>(MissingNode.getInstance());
        Wait.until(() -> "another audit of this task than " + entry.get(), Duration.ofSeconds(1), () -> {
            JsonNode next = audit(task);
            entry.set(next);
            return condition.test(next);
        });
        return Objects.requireNonNull(entry.get());
    }

    /** The {@code detail} of each event of a type, such as {@code action-verified}. */
    public List<JsonNode> events(String type) {
        return stack.events().stream()
                .filter(event -> event.detailType().equals(type))
                .map(BusEvent::detail)
                .toList();
    }

    public List<JsonNode> events(String type, Service service) {
        return events(type).stream()
                .filter(event -> event.path("service").asText().equals(service.name()))
                .toList();
    }

    /** Describes a run of the packaged CLI by an operator, with the table, the cluster and a Vault token under the shipped policy. */
    public Launch cli(String... arguments) {
        List<String> command = new ArrayList<>(List.of(PackagedCli.program().toString()));
        command.addAll(List.of(arguments));
        Launch launch = sandbox.processes()
                .launch("cli", command)
                .env(sandbox.aws().environment(Caller.user("operator")))
                .env(PackagedCli.environment(sandbox))
                .env("LEASEWATCH_TABLE", stack.output("TableName"))
                .env("LEASEWATCH_CLUSTERS", stack.name())
                .env("VAULT_ADDR", vault.address())
                .env(
                        "VAULT_TOKEN",
                        vault.auth().token(stack.name(), vault.auth().watchdogPolicies(false)));
        vault.caFile().ifPresent(file -> launch.env("VAULT_CACERT", file.toString()));
        return launch;
    }

    /** Ends its functions and its cluster's tasks, and fails if a function made a call that its role does not grant. */
    @Override
    public void close() {
        stack.close();
        cluster().clear();
        if (!stack.violations().isEmpty()) {
            throw new IllegalStateException("Calls that the template does not grant: " + stack.violations());
        }
    }
}
