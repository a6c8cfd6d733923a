package io.leasewatch.core.plan;

import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.judge.JudgedSecret;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.policy.Options;
import io.leasewatch.core.restart.RestartMethod;
import io.leasewatch.core.restart.RestartMethods;
import io.leasewatch.core.source.Change;
import io.leasewatch.core.state.Action;
import io.leasewatch.core.text.Times;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What would fix one task.
 *
 * @param secrets the stale secrets that it answers
 * @param waiting for a signal or script, the secrets whose files are still behind
 */
public record Remedy(JudgedTask task, Action action, List<JudgedSecret> secrets, List<JudgedSecret> waiting) {
    /** Starts the fingerprint of a command that is trusted only until the service is fresh again. */
    public static final String TRUSTED_ONCE = "once:";

    /** The redeploy that a person would make. It loads every secret anew. */
    public static Remedy byHand(JudgedTask task) {
        return new Remedy(task, Action.REDEPLOY, task.secrets(), List.of());
    }

    public boolean replacesTasks() {
        return action.replacesTasks();
    }

    /** How it replaces tasks. Only a remedy that does so has a method. */
    public RestartMethod method() {
        return RestartMethods.of(action);
    }

    /** Whether it is a deployment, and so replaces every task, whichever one it is for. */
    public boolean deploys() {
        return RestartMethods.deploys(action);
    }

    public boolean due(Instant now) {
        return Times.reached(actBy(), now);
    }

    public @Nullable Instant actBy() {
        return Times.earliest(secrets, JudgedSecret::actBy);
    }

    public Stream<JudgedSecret> all() {
        return Stream.concat(secrets.stream(), waiting.stream());
    }

    public Stream<Options> options() {
        return all().map(secret -> secret.policy().options());
    }

    /**
     * The secrets that the task loads anew. A restart loads them all, whichever secret it is for. A reload loads every
     * changed file that the app can reload, even one that is waiting for a restart.
     */
    public List<JudgedSecret> loads() {
        return task.secrets().stream()
                .filter(secret -> replacesTasks() || secrets.contains(secret) || reloadedAlongWith(secret))
                .toList();
    }

    private boolean reloadedAlongWith(JudgedSecret other) {
        return other.policy().options().command() != null
                && other.holding().drifted()
                && !waiting.contains(other)
                && secrets.stream()
                        .anyMatch(secret -> secret.policy()
                                .container()
                                .equals(other.policy().container()));
    }

    /** The changes to known sources that the task takes with it. */
    public Stream<Change> changes() {
        return loads().stream().flatMap(secret -> secret.changes().stream());
    }

    public Stream<Finding> findings() {
        return secrets.stream().flatMap(secret -> secret.staleFindings().stream());
    }

    public int maxUnavailable(int desired) {
        return options()
                .mapToInt(options -> options.maxUnavailable().of(desired))
                .min()
                .orElseThrow();
    }

    /**
     * Identifies a reload by its task definition, commands and changes. Once one task has survived it, siblings with the same
     * fingerprint may get it together.
     */
    public String fingerprint() {
        String what = task.task().definitionArn()
                + options()
                        .map(options -> String.valueOf(options.command()))
                        .distinct()
                        .sorted()
                        .toList()
                + changes().map(Change::toString).distinct().sorted().toList();
        // A re-issued lease or certificate is as safe as the last one, so that trust lasts. Other content is tried anew
        // each time.
        String prefix = secrets.stream().allMatch(JudgedSecret::reissued) ? "" : TRUSTED_ONCE;
        return prefix + UUID.nameUUIDFromBytes(what.getBytes(StandardCharsets.UTF_8));
    }
}
