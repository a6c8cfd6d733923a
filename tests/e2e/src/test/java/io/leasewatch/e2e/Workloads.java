package io.leasewatch.e2e;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.app.AppTask;
import io.leasewatch.sandbox.aws.BusEvent;
import io.leasewatch.sandbox.ecs.Service;
import io.leasewatch.sandbox.ecs.ServiceSpec;
import io.leasewatch.sandbox.ecs.Task;
import io.leasewatch.sandbox.vault.Vault;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Small services for a watchdog to watch, and what became of each. Scenarios that share a stack see only their own. */
public record Workloads(Sandbox sandbox, Vault vault, Watchdog watchdog) implements AutoCloseable {
    /** Does this on SIGHUP, and otherwise nothing. */
    private static final String APP = "trap '%s' HUP; trap exit TERM; echo ready; while :; do sleep 3600 & wait; done";

    /** A task that is born this soon after a write may have missed it. */
    private static final Duration SKEW = Duration.ofSeconds(4);

    /** Deploys an enforcing stack, with these parameters besides. */
    public static Workloads under(String stack, Vault vault, String... parameters) {
        Sandbox sandbox = Sandbox.shared();
        return new Workloads(
                sandbox, vault, Watchdog.deploy(sandbox, stack, vault, with(Watchdog.ENFORCE, "", parameters)));
    }

    public static Workloads under(String stack, String... parameters) {
        return under(stack, Sandbox.shared().vault(), parameters);
    }

    /** Writes a new version of the KV v2 secret of this name, and gives its path. */
    public String rotate(String name) {
        return vault.engines()
                .putKv2(family(name), Map.of("password", UUID.randomUUID().toString()));
    }

    /** A service with no hook and no file, whose app reads the secret of its own name. It starts fresh. */
    public ServiceSpec reader(String name, String... options) {
        return readerThat("echo reloaded", name, options);
    }

    /** The same, with what its app does on SIGHUP. Options are label names without their prefix, and values, in turn. */
    public ServiceSpec readerThat(String onSignal, String name, String... options) {
        Map<String, String> labels = Map.of("leasewatch.secret.kv.vault", rotate(name), "leasewatch.settle", "1s");
        Wait.pause(SKEW);
        JsonNode container = Json.object(
                "name",
                AppTask.APP,
                "image",
                "busybox:1.0.0",
                "command",
                List.of("sh", "-c", APP.formatted(onSignal)),
                "dockerLabels",
                with(labels, "leasewatch.", options));
        return watchdog.cluster()
                .service(
                        name,
                        sandbox.ecs()
                                .register(Json.object(
                                        "family", family(name), "containerDefinitions", List.of(container))));
    }

    /** A task with an Agent, the hook and an app that prints {@code reloaded} on SIGHUP. It renders nothing yet. */
    public AppTask hooked(String name) {
        return sandbox.appTask(family(name))
                .vault(vault)
                .app("busybox:1.0.0", "sh", "-c", APP.formatted("echo reloaded"))
                .reportsTo(watchdog.stack())
                .label("leasewatch.settle", "1s");
    }

    /** The same, with one file that has no Vault source. */
    public AppTask configured(String name) {
        return hooked(name)
                .templateText("upstream 10.0.0.1", "/secrets/app.conf")
                .label("leasewatch.secret.conf.file", "/secrets/app.conf")
                .label("leasewatch.secret.conf.sources", "none");
    }

    /** Gives that file new content, as its renderer would. */
    public static void rewrite(Task task) {
        Directories.write(task.volume("secrets").resolve("app.conf"), "upstream " + UUID.randomUUID());
    }

    /** Starts a service of real processes, and waits until each app can take a signal. */
    public static Service ready(ServiceSpec spec) {
        Service service = spec.start();
        Wait.until(
                service + " to be ready", () -> service.tasks().stream().allMatch(task -> printed(task, "ready") > 0));
        return service;
    }

    /** How often a task's app has printed this line. */
    public static long printed(Task task, String line) {
        return task.container(AppTask.APP).output().lines().filter(line::equals).count();
    }

    public List<JsonNode> events(Service service, String type) {
        return watchdog.events(type, service);
    }

    /** One field of each of a service's events of a type. */
    public List<String> told(Service service, String type, String field) {
        return events(service, type).stream()
                .map(event -> event.path(field).asText())
                .toList();
    }

    /** Waits for an event that has this value in a field, and gives it. */
    public JsonNode await(Service service, String type, String field, String value) {
        Wait.until(
                () -> "%s with %s %s, among %s%n%s"
                        .formatted(
                                type,
                                field,
                                value,
                                story(service),
                                watchdog.stack().logs()),
                Duration.ofMillis(200),
                () -> told(service, type, field).contains(value));
        return events(service, type).get(told(service, type, field).indexOf(value));
    }

    /** Starts the schedule without the wake-ups, which at this pace would only contend with it for the lock. */
    public void sweepEvery(Duration period) {
        watchdog.stack().schedule("SweepFunction").start(period);
    }

    /** Waits until the running schedule has made a whole sweep that began after now. */
    public void awaitSweep() {
        Instant now = Instant.now();
        Wait.until(
                "another sweep",
                () -> watchdog.sweeper().invocations().stream()
                        .anyMatch(run -> run.at().isAfter(now) && run.payload().contains("\"full\":true")));
    }

    /** One audit at a time, since each one beside another starts a JVM. */
    public JsonNode audit(Task task) {
        synchronized (watchdog) {
            return watchdog.audit(task);
        }
    }

    /** Waits until a receipt of this task is in the table. */
    public void awaitReceipt(Task task) {
        Wait.until(
                "a receipt of " + task,
                Duration.ofMillis(250),
                () -> watchdog.stack().calls().to("dynamodb:UpdateItem").list().stream()
                        .anyMatch(call ->
                                call.status() == 200 && call.request().body().contains(task.id())));
    }

    @Override
    public void close() {
        watchdog.close();
    }

    private List<JsonNode> story(Service service) {
        return watchdog.stack().events().stream()
                .map(BusEvent::detail)
                .filter(event -> event.path("service").asText().equals(service.name()))
                .toList();
    }

    private String family(String name) {
        return watchdog.stack().name() + "-" + name;
    }

    private static Map<String, String> with(Map<String, String> base, String prefix, String... pairs) {
        Map<String, String> all = new HashMap<>(base);
        for (int i = 0; i < pairs.length; i += 2) {
            all.put(prefix + pairs[i], pairs[i + 1]);
        }
        return all;
    }
}
