package io.leasewatch.core.judge;

import io.leasewatch.core.fleet.ContainerDefinition;
import io.leasewatch.core.fleet.ContainerKind;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.policy.Key;
import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.receipt.Receipt;
import io.leasewatch.core.receipt.ReceiptStatus;
import io.leasewatch.core.receipt.Render;
import io.leasewatch.core.text.Words;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What is wrong with the way a task is set up or watched, although no secret is stale because of it. */
final class TaskWarnings {
    private static final int MOST_FILES_NAMED = 3;

    private TaskWarnings() {}

    static List<String> about(JudgedTask judged) {
        ObservedTask task = judged.observed();
        return Stream.of(
                        crashedAgents(task),
                        unwatchedFiles(task),
                        idleIgnores(task),
                        splitPairs(task),
                        judged.secrets().stream()
                                .map(JudgedSecret::reloadObstacle)
                                .filter(Objects::nonNull),
                        judged.secrets().stream().flatMap(TaskWarnings::brokenCertificate))
                .flatMap(Function.identity())
                .distinct()
                .toList();
    }

    /** An Agent that exited with 0 was meant to, as with {@code exit_after_auth}. */
    private static Stream<String> crashedAgents(ObservedTask task) {
        return task.definition().containers().stream()
                .filter(container -> container.kind().role() == ContainerKind.Role.AGENT)
                .map(ContainerDefinition::name)
                .flatMap(name -> task.task().container(name).stream())
                .filter(Task.Container::crashed)
                .map(
                        agent ->
                                "the Agent in container " + agent.name() + " has stopped, so nothing renews this task's"
                                        + " leases or renders its files; check its log, and make it essential or give it a restartPolicy");
    }

    private static Stream<String> unwatchedFiles(ObservedTask task) {
        if (!(task.receiptStatus() instanceof ReceiptStatus.Filed filed)) {
            return Stream.empty();
        }
        Set<String> watched = task.secrets().stream()
                .map(SecretPolicy::file)
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
        List<String> others = filed.receipt().files().stream()
                .map(Receipt.File::path)
                .filter(path -> !watched.contains(path) && !task.policy().ignoresFile(path))
                .sorted()
                .toList();
        if (others.isEmpty()) {
            return Stream.empty();
        }
        String some = others.stream().limit(MOST_FILES_NAMED).map(Words::quote).collect(Collectors.joining(", "))
                + (others.size() > MOST_FILES_NAMED ? " and " + (others.size() - MOST_FILES_NAMED) + " more" : "");
        return Stream.of("the receipt has files that no secret names, so they are not watched: " + some
                + ". Name each in a " + Key.FILE.label("NAME") + ", with " + Key.IGNORE.label("NAME")
                + "=true if it does not matter");
    }

    private static Stream<String> idleIgnores(ObservedTask task) {
        return task.policy().idleIgnores().stream()
                .map(name -> Key.IGNORE.label(name)
                        + " names no secret of its container or service; correct the name, or remove it");
    }

    private static Stream<String> brokenCertificate(JudgedSecret secret) {
        Render loaded = secret.holding().loaded();
        return loaded != null && loaded.brokenCertificate()
                ? Stream.of(secret.policy().file()
                        + " has a PEM certificate that can't be read, so its expiry is not checked")
                : Stream.empty();
    }

    private static Stream<String> splitPairs(ObservedTask task) {
        return task.secrets().stream()
                .flatMap(secret -> SplitPairs.keyBeside(task, secret).stream())
                .map(
                        key -> "the key in " + key.path()
                                + " and its certificate come from two pkiCert calls, so they can't match, and no reload loads them; issue both in one call");
    }
}
