package io.leasewatch.core.fleet;

import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One container of a task definition.
 *
 * @param variables the names of its environment variables
 * @param injected its own {@code secrets}: each variable's name, and its {@code valueFrom}
 * @param healthWindow its health check's interval times its retries
 */
public record ContainerDefinition(
        String name,
        String image,
        boolean essential,
        Map<String, String> labels,
        Set<String> variables,
        Map<String, String> injected,
        @Nullable Duration healthWindow) {
    private static final Pattern AGENT_IMAGE =
            Pattern.compile("(.*/)?(vault|vault-agent|vault-enterprise|openbao|consul-template)([:@].*)?");

    public boolean reporter() {
        return variables.contains("LEASEWATCH_QUEUE_URL");
    }

    public boolean agent() {
        return AGENT_IMAGE.matcher(image).matches() || name.equals("vault-agent");
    }

    public boolean mentionsVault() {
        return agent() || variables.stream().anyMatch(variable -> variable.contains("VAULT_"));
    }

    /** Whether a new deployment would pull {@code latest}. */
    public boolean floats() {
        String nameAndTag = image.substring(image.lastIndexOf('/') + 1);
        return !image.contains("@") && (!nameAndTag.contains(":") || nameAndTag.endsWith(":latest"));
    }
}
