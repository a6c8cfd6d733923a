package io.leasewatch.cli.lint;

import io.leasewatch.cli.task.Container;
import io.leasewatch.cli.task.TaskDocument;
import io.leasewatch.cli.terminal.OptIn;
import io.leasewatch.core.policy.Key;
import java.util.Optional;

/** Tasks that the hook can't serve, and what does work for each. */
public final class VaultUsers {
    private static final String BY_LABEL = "with Vault's log, one service tag is enough (" + OptIn.TAG
            + "). Without the log, name its KV secrets and static roles in " + Key.VAULT.label("NAME")
            + " labels or service tags, which need no hook";

    public static final String WINDOWS = "the hook runs on Linux only, and this task is for Windows; " + BY_LABEL;

    private VaultUsers() {}

    /** Why an app that fetches its own secrets gets no Agent, and what to do for it. */
    public static Optional<String> advice(TaskDocument task, Container app) {
        String second = ", so a second Agent would fetch credentials that it never uses; ";
        return switch (task.kind(app).vaultUse()) {
            case AGENT_IN_APP ->
                Optional.of(app.name() + " runs Vault Agent or consul-template itself" + second + BY_LABEL
                        + ". If it only renders files for another container, name it with --agent");
            case ENVCONSUL -> Optional.of(app.name() + " gets its secrets from envconsul" + second + BY_LABEL);
            case SPRING_CLOUD_VAULT ->
                Optional.of(app.name() + " uses Spring Cloud Vault" + second + BY_LABEL
                        + ". For its leases, have it write a sources file, as infra/examples/spring does");
            case NONE, SIDECAR, OTHER -> Optional.empty();
        };
    }
}
