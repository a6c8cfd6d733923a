package io.leasewatch.simulation;

import static java.time.Duration.ofMinutes;

import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.EcsTask;
import io.leasewatch.core.world.Secret;
import io.leasewatch.core.world.SecretFile;
import io.leasewatch.core.world.Spec;
import io.leasewatch.core.world.Value;
import io.leasewatch.core.world.World;
import java.time.Duration;
import java.time.Instant;

/** What the receipts and the entries that have really arrived can show. Nothing here asks what the product made of them. */
record Evidence(World world) {
    /** A login within this time of a task's start may well be its first. */
    private static final Duration START_UP = ofMinutes(5).plusSeconds(1);

    /** While the log is prompt and leases can't be listed, each lease is looked up this often. */
    private static final Duration ROTATION = ofMinutes(30);

    boolean hasAReceipt(EcsTask task) {
        return world.table.sequenceOf(task) > 0;
    }

    boolean hasTheLastReceipt(EcsTask task) {
        return hasAReceipt(task) && world.table.sequenceOf(task) == task.sequence;
    }

    /** Whether only the log could say what the task holds, and it lacks the task's first login or one of those reads. */
    boolean lacksWhatItHolds(EcsTask task) {
        Spec spec = task.service.spec;
        return !spec.receipts
                && (!spec.namesPaths || spec.readsACredential())
                && task.running()
                && (world.log.firstLoginOf(task).isAfter(task.startedAt())
                        || world.log.hasACutEntryOf(task)
                        || task.files.stream()
                                .anyMatch(file -> file.secret.kind() != Secret.Kind.INJECTED
                                        && !world.log.has(task, file.loaded)));
    }

    boolean hides(EcsTask task) {
        return lacksWhatItHolds(task)
                || task.files.stream()
                        .anyMatch(file ->
                                file.secret.kind() != Secret.Kind.INJECTED && missesWithoutATrace(task, file.loaded));
    }

    /** Whether nothing that has arrived from its running tasks says that the service reads this secret. */
    boolean omits(EcsService service, Secret secret) {
        return !service.spec.receipts
                && !service.spec.namesPaths
                && secret.kind() != Secret.Kind.INJECTED
                && service.tasks().stream()
                        .noneMatch(task -> world.log.firstLoginOf(task).isBefore(Instant.MAX)
                                && task.files.stream()
                                        .anyMatch(file ->
                                                file.secret.equals(secret) && world.log.has(task, file.loaded)));
    }

    /** Whether the task's read of this value is missing from a log that looks whole. */
    boolean missesWithoutATrace(EcsTask task, Value value) {
        return world.log.subscribed()
                && !hasAReceipt(task)
                && !world.log.has(task, value)
                && !world.log.hasACutEntryOf(task)
                && (world.log.firstLoginOf(task).isBefore(task.startedAt().plus(START_UP)) || showsNoUseOfVault(task));
    }

    private boolean showsNoUseOfVault(EcsTask task) {
        Spec spec = task.service.spec;
        return !spec.namesPaths && !spec.agentContainer && !world.log.hasAnyOf(task);
    }

    /** Whether it shows that nobody renews the loaded credential, or its token, any more. */
    boolean showsAbandonment(EcsTask task, SecretFile file) {
        return task.service.spec.agent == Spec.Agent.RUNS_ONCE
                || (!file.loaded.equals(file.rendered)
                        && (hasAReceipt(task) ? hasTheLastReceipt(task) : world.log.hasAllOf(task)));
    }

    /** Whether the loaded lease has been replaced, and neither an accessor nor the log gives its token's last renewal. It may then end at any time. */
    boolean mayEndUnseen(EcsTask task, SecretFile file) {
        return file.loaded.token() != null
                && !file.loaded.equals(file.rendered)
                && !(world.vault.tokens && hasAReceipt(task))
                && !world.log.hasAllOf(task);
    }

    /** With neither an accessor nor the log, a token is known only to be no newer than its lease. */
    boolean datesTheToken(EcsTask task, Value lease) {
        return (world.vault.tokens && hasAReceipt(task))
                || world.log.hasAllOf(task)
                || !lease.token().createdAt.plusSeconds(60).isBefore(lease.createdAt);
    }

    /** A watchdog that may not list leases leaves revocations to the log, and to its rotation. */
    boolean showsRevocationOf(Value credential) {
        Instant revokedAt = credential.revokedAt();
        return revokedAt != null
                && (world.vault.listable
                        || !world.log.subscribed()
                        || world.log.showsRevocationOf(credential)
                        || world.time.reached(revokedAt.plus(ROTATION)));
    }
}
