package io.leasewatch.e2e.kinds;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import io.leasewatch.adapters.Configuration;
import io.leasewatch.adapters.Connections;
import io.leasewatch.core.audit.Audit;
import io.leasewatch.core.audit.Report;
import io.leasewatch.core.audit.TaskReport;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.reload.Route;
import io.leasewatch.core.vaultlog.LogReducer;
import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.aws.Caller;
import io.leasewatch.sandbox.ecs.Task;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Runs the product's audit of one cluster in this JVM, through the real adapters. */
final class Auditor {
    private final Sandbox sandbox;
    private final String cluster;
    private final Map<String, String> variables;
    private final Connections connections;
    private final @Nullable Path log;

    /** It has no table and no Vault until it is given them. */
    Auditor(Sandbox sandbox, String cluster) {
        this(sandbox, cluster, sandbox.aws().environment(Caller.user("auditor")), null);
    }

    private Auditor(Sandbox sandbox, String cluster, Map<String, String> variables, @Nullable Path log) {
        this.log = log;
        this.sandbox = sandbox;
        this.cluster = cluster;
        this.variables = variables;
        this.connections = new Connections(Configuration.from(variables));
    }

    Auditor with(String variable, String value) {
        Map<String, String> changed = new HashMap<>(variables);
        changed.put(variable, value);
        return new Auditor(sandbox, cluster, changed, log);
    }

    /** Each audit also reads this file of Vault's audit log, as with {@code --vault-log}. */
    Auditor withLog(Path file) {
        return new Auditor(sandbox, cluster, variables, file);
    }

    Auditor inCluster(String other) {
        return new Auditor(sandbox, other, variables, log);
    }

    Report report() {
        var settings =
                new Settings(List.of(cluster), true, Settings.DEFAULT_BUDGET, Set.of(Route.EXEC), List.of(), null);
        return new Audit(connections.check(log == null ? connections.vaultLog().orElse(null) : read(log)))
                .run(settings, false, null, Instant.now().plus(ofMinutes(2)));
    }

    private static LogReducer read(Path file) {
        var reducer = new LogReducer("");
        String text = Directories.read(file);
        // The last line may be half written.
        text.substring(0, text.lastIndexOf('\n') + 1).lines().forEach(reducer::add);
        return reducer;
    }

    TaskReport of(Task task) {
        return of(task, report());
    }

    static TaskReport of(Task task, Report report) {
        return report.tasks().stream()
                .filter(entry -> entry.taskArn().equals(task.arn()))
                .findFirst()
                .orElseThrow(() -> new AssertionError(task + " is not in " + report));
    }

    /** Audits until the task is fresh by the app's own word. An earlier receipt may have only the first render. */
    TaskReport awaitFresh(Task task) {
        return await(
                task,
                entry -> entry.findings().isEmpty()
                        && entry.secrets().stream()
                                .allMatch(secret -> secret.evidence().equals("confirmed")));
    }

    /** Audits until the task has just these reasons. */
    TaskReport await(Task task, String... reasons) {
        return await(task, entry -> Set.copyOf(Scenarios.reasons(entry)).equals(Set.of(reasons)));
    }

    TaskReport await(Task task, Predicate<TaskReport> condition) {
        var last = new AtomicReference<TaskReport>();
        Wait.until(() -> "another audit than " + last.get(), ofSeconds(1), () -> {
            last.set(of(task));
            return condition.test(last.get());
        });
        return last.get();
    }
}
