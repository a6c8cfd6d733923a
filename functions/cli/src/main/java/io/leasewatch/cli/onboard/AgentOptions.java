package io.leasewatch.cli.onboard;

import io.leasewatch.cli.lint.VaultUsers;
import io.leasewatch.cli.task.Container;
import io.leasewatch.cli.task.TaskDocument;
import io.leasewatch.core.UserError;
import io.leasewatch.core.fleet.ContainerKind.Role;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Finds the container that renders the files, or adds a Vault Agent that carries its configuration in its command. */
final class AgentOptions {
    private static final List<String> ENTRY_POINT = List.of(
            "sh",
            "-c",
            "config=$(mktemp) && printf %s \"$@\" >\"$config\" && exec vault agent -config=\"$config\"",
            "vault-agent");

    @Option(
            names = "--agent",
            paramLabel = "NAME",
            description = "The Vault Agent's container. Needed if onboard can't tell it by its image.")
    private @Nullable String name;

    @Option(
            names = "--add-agent",
            paramLabel = "IMAGE",
            description = "Add a Vault Agent from this image, if the task has none.")
    private @Nullable String image;

    @Option(
            names = "--vault-address",
            paramLabel = "URL",
            description = "With --add-agent: the address at which tasks reach Vault.")
    private @Nullable String address;

    @Option(
            names = "--vault-role",
            paramLabel = "ROLE",
            description = "With --add-agent: the role in Vault's aws auth method.")
    private @Nullable String role;

    Optional<Container> existing(TaskDocument task) {
        if (name != null) {
            return Optional.of(Onboarding.named(task, name));
        }
        List<Container> agents = task.withRole(Role.AGENT);
        if (agents.size() > 1) {
            throw new UserError(
                    "several containers look like Vault Agent; choose the one that renders with --agent NAME");
        }
        return agents.stream().findFirst();
    }

    Container findOrAdd(TaskDocument task, Container app) {
        Optional<Container> existing = existing(task);
        if (existing.equals(Optional.of(app))) {
            throw new UserError(
                    VaultUsers.advice(task, app)
                            .orElse(
                                    app.name()
                                            + " can't be both the app and the Agent, since it would wait for its own files; choose another --container"));
        }
        if (existing.isPresent() && (image == null || !ours(existing.get()))) {
            if (image != null) {
                throw new UserError("the task has an Agent, " + existing.get().name() + "; leave out --add-agent");
            }
            return existing.get();
        }
        if (existing.isEmpty()) {
            VaultUsers.advice(task, app).ifPresent(advice -> {
                throw new UserError(advice);
            });
        }
        if (image == null || address == null || role == null) {
            throw new UserError(
                    "no container looks like Vault Agent; name the one that renders with --agent NAME, or add"
                            + " one with --add-agent IMAGE --vault-address URL --vault-role ROLE");
        }
        Container agent = existing.isPresent() ? existing.get() : task.addSidecar("vault-agent", image, app);
        agent.json().put("image", image);
        agent.setVariable("VAULT_ADDR", address);
        agent.setVariable("AGENT_ROLE", "auth/aws/role/" + role);
        agent.setWords("entryPoint", ENTRY_POINT);
        configure(agent, Stanzas.login(role));
        return agent;
    }

    /** Whether onboard added this Agent, and so can change its configuration. */
    static boolean ours(Container agent) {
        return agent.words("entryPoint").equals(ENTRY_POINT);
    }

    /** Adds a stanza to an Agent of ours, in place of the one with the same first line. */
    static void configure(Container agent, String stanza) {
        Map<String, String> byHeading = new LinkedHashMap<>();
        Stream.concat(agent.words("command").stream(), Stream.of(stanza))
                .forEach(text -> byHeading.put(text.lines().findFirst().orElse(""), text));
        agent.setWords("command", List.copyOf(byHeading.values()));
    }
}
