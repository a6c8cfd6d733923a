package io.leasewatch.cli.adopt;

import io.leasewatch.core.UserError;
import io.leasewatch.core.text.Times;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an Agent's configuration says about its token and its renders, as the sources file gives it.
 *
 * @param role the Vault path of the auth role that it logs in with
 * @param renders {@code once}, or {@code every SECONDS}
 */
record AgentSettings(@Nullable String role, @Nullable String renders) {
    static final AgentSettings UNKNOWN = new AgentSettings(null, null);

    /** Leaves out a name that another tool fills in. */
    private static final Pattern PLAIN_PATH = Pattern.compile("[\\w.@+/-]+");

    /** @param files the configuration files of one Agent */
    static AgentSettings of(List<Hcl.Block> files) {
        Optional<Hcl.Block> autoAuth = blocks(files, "auto_auth").findFirst();
        boolean once = files.stream()
                .flatMap(file -> file.text("exit_after_auth").stream())
                .anyMatch("true"::equals);
        // With no auto_auth here, the interval may be in a file that we were not given.
        return new AgentSettings(
                autoAuth.flatMap(AgentSettings::role).orElse(null),
                once ? "once" : autoAuth.flatMap(unused -> interval(files)).orElse(null));
    }

    boolean runsOnce() {
        return "once".equals(renders);
    }

    /** What holds for a template that both Agents render. */
    AgentSettings sharedWith(AgentSettings other) {
        return new AgentSettings(
                Objects.equals(role, other.role) ? role : null,
                Objects.equals(renders, other.renders) ? renders : null);
    }

    /** A method's type is its label or its setting. In JSON the label is a key. */
    private static Optional<String> role(Hcl.Block autoAuth) {
        return autoAuth.blocks("method")
                .findFirst()
                .flatMap(method -> method.text("type")
                        .or(() -> Optional.ofNullable(method.label()))
                        .map(type -> role(type, method))
                        .orElseGet(() -> method.items().stream()
                                .findFirst()
                                .flatMap(item ->
                                        method.blocks(item.key()).findFirst().flatMap(in -> role(item.key(), in)))));
    }

    private static Optional<String> role(String type, Hcl.Block method) {
        String mount = method.text("mount_path").orElse("auth/" + type).replaceAll("^/+|/+$", "");
        Hcl.Block config = method.blocks("config").findFirst().orElse(method);
        Optional<String> path = switch (type) {
            case "cert" -> config.text("name").map(name -> "/certs/" + name);
            // With no role, Vault takes the name of the IAM role.
            case "aws" -> Optional.of("/role/" + config.text("role").orElse("-"));
            case "jwt", "kubernetes", "gcp", "azure" -> config.text("role").map(name -> "/role/" + name);
            default -> Optional.empty();
        };
        return path.map(end -> mount + end).filter(PLAIN_PATH.asMatchPredicate());
    }

    private static Optional<String> interval(List<Hcl.Block> files) {
        String text = blocks(files, "template_config")
                .flatMap(block -> block.text("static_secret_render_interval").stream())
                .reduce((earlier, later) -> later)
                .orElse("5m");
        try {
            long seconds = Times.parse(text.matches("\\d+") ? text + "s" : text).toSeconds();
            return seconds > 0 ? Optional.of("every " + seconds) : Optional.empty();
        } catch (UserError e) {
            return Optional.empty();
        }
    }

    private static Stream<Hcl.Block> blocks(List<Hcl.Block> files, String key) {
        return files.stream().flatMap(file -> file.blocks(key));
    }
}
