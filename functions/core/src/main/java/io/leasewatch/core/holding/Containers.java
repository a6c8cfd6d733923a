package io.leasewatch.core.holding;

import io.leasewatch.core.fleet.ContainerDefinition;
import io.leasewatch.core.fleet.ContainerKind;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.fleet.TaskDefinition;
import io.leasewatch.core.receipt.Render;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a task's containers show of who in it uses Vault, and whether they still run. */
public record Containers(Task task, TaskDefinition definition) {
    /** Whether anything will render the task's files again, and renew what is in them. */
    public enum Agent {
        RUNS,
        EXITED,
        /** It is inside the app's container, where ECS does not show whether it runs. */
        UNSEEN,
        NONE
    }

    /** @param render its sources file may say what the task definition can't */
    public Agent agent(@Nullable Render render) {
        List<ContainerDefinition> agents = definition.containers().stream()
                .filter(each -> each.kind().role() == ContainerKind.Role.AGENT)
                .toList();
        Duration reads = render == null ? null : render.details().agentReads();
        if (agents.size() != 1 && reads != null && reads.isZero()) {
            return Agent.EXITED;
        }
        if (agents.stream().anyMatch(this::runs)) {
            return Agent.RUNS;
        }
        boolean inApp = running().anyMatch(each -> each.kind().vaultUse() == ContainerKind.VaultUse.AGENT_IN_APP);
        if (!agents.isEmpty() && !inApp) {
            return Agent.EXITED;
        }
        return reads != null ? reads.isZero() ? Agent.EXITED : Agent.RUNS : inApp ? Agent.UNSEEN : Agent.NONE;
    }

    public boolean runsSpring() {
        return running().anyMatch(each -> each.kind().vaultUse() == ContainerKind.VaultUse.SPRING_CLOUD_VAULT);
    }

    /** Whether a container that runs, and is no Agent or proxy, may log in to Vault itself. */
    public boolean appUsesVault() {
        return running().anyMatch(each -> each.mentionsVault() && !each.agent());
    }

    /** Whether any container that runs may call Vault. */
    public boolean anyUsesVault() {
        return running().anyMatch(ContainerDefinition::mentionsVault);
    }

    /** Whether the task has an Agent that has ended, such as one that renders before the app starts. */
    public boolean anAgentExited() {
        return definition.containers().stream()
                .anyMatch(each -> each.kind().role() == ContainerKind.Role.AGENT && !runs(each));
    }

    /** Whether the container has ended, and left nothing where the other could read it. */
    boolean endedApartFrom(String name, String other) {
        return named(name)
                .filter(ended -> !runs(ended))
                .flatMap(ended -> named(other).filter(each -> runs(each) && !share(ended, each)))
                .isPresent();
    }

    /**
     * Whether the task's first login can only be that of a container which has ended and shares no volume with a running one, as
     * a migration is. Every other container that may use Vault must have waited for it.
     */
    boolean beginsWithAJob() {
        return definition.containers().stream()
                .filter(job -> job.mentionsVault() && !runs(job) && running().noneMatch(each -> share(job, each)))
                .anyMatch(job -> definition.containers().stream()
                        .filter(each -> !each.equals(job)
                                && (each.mentionsVault() || each.kind().role() == ContainerKind.Role.APP))
                        .allMatch(each -> each.links().waitsFor().contains(job.name())));
    }

    private static boolean share(ContainerDefinition one, ContainerDefinition other) {
        return !Collections.disjoint(one.links().volumes(), other.links().volumes());
    }

    private Optional<ContainerDefinition> named(String name) {
        return definition.containers().stream()
                .filter(each -> each.name().equals(name))
                .findFirst();
    }

    private Stream<ContainerDefinition> running() {
        return definition.containers().stream().filter(this::runs);
    }

    private boolean runs(ContainerDefinition container) {
        return task.container(container.name()).filter(Task.Container::stopped).isEmpty();
    }
}
