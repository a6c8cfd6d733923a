package io.leasewatch.core.fleet;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * What a container is for, and how it gets secrets from Vault. This is the one rule that {@code onboard}, {@code lint}
 * and the audit share. Commands and environment values can hold secrets, so only the conclusion is kept.
 */
public record ContainerKind(Role role, VaultUse vaultUse) {
    /** A container's job in its task. */
    public enum Role {
        /** Anything that is not known to be something else. */
        APP,
        /** Runs to its end before another container starts, as a migration does. */
        INIT,
        /** A Vault Agent or consul-template that renders files for other containers. */
        AGENT,
        VAULT_PROXY,
        VAULT_SERVER,
        REPORTER,
        LOG_ROUTER,
        MESH_PROXY,
        /** A well-known collector of metrics or traces, or a security agent. */
        MONITOR;

        /** Whether it is a well-known sidecar that has nothing to do with Vault or leasewatch. */
        public boolean sidecar() {
            return this == LOG_ROUTER || this == MESH_PROXY || this == MONITOR;
        }
    }

    /** How a container talks to Vault. */
    public enum VaultUse {
        NONE,
        /** It is an Agent or a proxy, and serves other containers. */
        SIDECAR,
        /** Vault Agent or consul-template runs in the app's own container, as in exec mode. */
        AGENT_IN_APP,
        ENVCONSUL,
        SPRING_CLOUD_VAULT,
        /** It has a variable such as {@code VAULT_ADDR}, and nothing shows what reads it. */
        OTHER
    }

    /** What the task definition itself declares a container to be. */
    public enum Declared {
        NOTHING,
        /** It has a {@code firelensConfiguration}. */
        LOG_ROUTER,
        /** The task's {@code proxyConfiguration} names it. */
        MESH_PROXY,
        /** Another container depends on its {@code SUCCESS} or {@code COMPLETE}. */
        INIT
    }

    /**
     * What a kind is worked out from. It is never kept.
     *
     * @param commandLine the entry point, and then the command
     * @param environment with an empty value for a variable that ECS injects
     */
    public record Clues(
            String name,
            String image,
            boolean essential,
            List<String> commandLine,
            Map<String, String> environment,
            Declared declared) {
        @Override
        public String toString() {
            return "Clues[" + name + "]";
        }
    }

    private static final Pattern VAULT_IMAGE =
            Pattern.compile("vault|vault-agent|vault-enterprise|openbao|consul-template");
    private static final Pattern MAKERS_IMAGE =
            Pattern.compile("((.*/)?(hashicorp|library|openbao)/)?(vault|vault-enterprise|openbao)");
    private static final Pattern SERVER_VARIABLE = Pattern.compile("(VAULT|BAO)_(DEV_.*|API_ADDR|CLUSTER_ADDR)");
    private static final Pattern NAMED_FOR_VAULT = Pattern.compile("vault|bao|consul-template|secret");
    private static final Pattern CONSUL_TEMPLATE = program("consul-template");
    private static final Pattern ENVCONSUL = program("envconsul");
    private static final Pattern AGENT = program("(vault|bao)\\s+agent");
    private static final Pattern PROXY = program("(vault|bao)\\s+proxy");
    private static final Pattern SERVER = program("(vault|bao)\\s+server");
    private static final Pattern STARTS_A_CHILD = Pattern.compile("\\s--?exec[\\s=]|\\benv_template\\s+\"");
    private static final Pattern SPRING =
            Pattern.compile("(?i)spring[._]config[._]import=\\S*vault:|spring[._]cloud[._]vault[._]");
    private static final Pattern SPRING_OFF = Pattern.compile("(?i)spring[._]cloud[._]vault[._]enabled=false");
    private static final Pattern SPRING_RENEWS_NOTHING =
            Pattern.compile("(?i)spring[._]cloud[._]vault[._]config[._]lifecycle[._]enabled=false");
    private static final Pattern VAULT_VARIABLE = Pattern.compile("VAULT_|^BAO_");
    private static final Pattern OTHER_VAULTS = Pattern.compile("(KEY_?|AZURE_|ANSIBLE_|BACKUP_|GLACIER_|OCI_)VAULT_");
    private static final Pattern LOG_ROUTERS =
            Pattern.compile("(^|/)(aws-for-fluent-bit|fluent-?bit|fluentd|promtail|filebeat|log[_-]router)$"
                    + "|(^|/)timberio/vector$");
    private static final Pattern MESH_PROXIES = Pattern.compile(
            "(^|/)(aws-appmesh-envoy|envoy(-distroless)?|consul-dataplane|consul-ecs|kuma-dp|ecs-service-connect.*)$");
    private static final Pattern MONITORS = Pattern.compile("(^|/)(datadog/agent|datadoghq/agent|datadog-agent"
            + "|gcr\\.io/datadoghq/.*|aws-otel-collector|opentelemetry-collector.*|otel-collector|splunk-otel-collector"
            + "|(aws-)?xray-daemon|(amazon-)?cloudwatch-agent|nri-ecs|grafana/(agent|alloy)|telegraf|metricbeat"
            + "|jaeger-agent|(node|ecs|statsd|jmx|redis|postgres|nginx-prometheus)[_-]exporter"
            + "|falcon-(sensor|container)|aws-guardduty-agent.*)$");

    public static ContainerKind of(Clues clues) {
        String repository = repository(clues.image());
        boolean vaultImage = VAULT_IMAGE
                .matcher(repository.substring(repository.lastIndexOf('/') + 1))
                .matches();
        boolean namedForVault =
                NAMED_FOR_VAULT.matcher(repository + " " + clues.name()).find();
        String command = String.join(" ", clues.commandLine());
        // The entry point of Vault's image takes a bare subcommand, and so do images that are built from it.
        if (namedForVault || vaultImage) {
            command = command.replaceFirst("^(\\S*docker-entrypoint\\.sh )?(agent|proxy)\\b", "vault $2");
        }
        if (vaultImage) {
            command = command.replaceFirst("^(\\S*docker-entrypoint\\.sh )?server\\b", "vault server");
        }
        if (clues.environment().containsKey("LEASEWATCH_QUEUE_URL")) {
            return new ContainerKind(Role.REPORTER, VaultUse.NONE);
        }
        if (ENVCONSUL.matcher(command).find()) {
            return new ContainerKind(role(clues, repository), VaultUse.ENVCONSUL);
        }
        if (AGENT.matcher(command).find() || CONSUL_TEMPLATE.matcher(command).find()) {
            boolean inApp = STARTS_A_CHILD.matcher(command).find() || (clues.essential() && !namedForVault);
            return inApp
                    ? new ContainerKind(role(clues, repository), VaultUse.AGENT_IN_APP)
                    : new ContainerKind(Role.AGENT, VaultUse.SIDECAR);
        }
        if (SERVER.matcher(command).find() || (vaultImage && command.isBlank() && servesByDefault(clues, repository))) {
            return new ContainerKind(Role.VAULT_SERVER, VaultUse.NONE);
        }
        if (PROXY.matcher(command).find()) {
            return new ContainerKind(Role.VAULT_PROXY, VaultUse.SIDECAR);
        }
        if (vaultImage || clues.name().equals("vault-agent")) {
            return new ContainerKind(Role.AGENT, VaultUse.SIDECAR);
        }
        return new ContainerKind(role(clues, repository), ownUse(clues, command));
    }

    /** With no command, Vault's own image runs a server. A team's image of the same name may run an Agent. */
    private static boolean servesByDefault(Clues clues, String repository) {
        return !clues.name().contains("agent")
                && (MAKERS_IMAGE.matcher(repository).matches()
                        || clues.environment().keySet().stream().anyMatch(SERVER_VARIABLE.asMatchPredicate()));
    }

    private static Role role(Clues clues, String repository) {
        return switch (clues.declared()) {
            case LOG_ROUTER -> Role.LOG_ROUTER;
            case MESH_PROXY -> Role.MESH_PROXY;
            case INIT -> Role.INIT;
            case NOTHING -> {
                if (isOneOf(LOG_ROUTERS, clues, repository)) {
                    yield Role.LOG_ROUTER;
                }
                if (isOneOf(MESH_PROXIES, clues, repository)) {
                    yield Role.MESH_PROXY;
                }
                yield isOneOf(MONITORS, clues, repository) ? Role.MONITOR : Role.APP;
            }
        };
    }

    private static boolean isOneOf(Pattern known, Clues clues, String repository) {
        return known.matcher(repository).find() || known.matcher(clues.name()).find();
    }

    private static VaultUse ownUse(Clues clues, String command) {
        var settings = new StringBuilder(command);
        clues.environment().forEach((name, value) -> settings.append('\n').append(name + "=" + value));
        if (SPRING.matcher(settings).find() && !SPRING_OFF.matcher(settings).find()) {
            return SPRING_RENEWS_NOTHING.matcher(settings).find() ? VaultUse.OTHER : VaultUse.SPRING_CLOUD_VAULT;
        }
        boolean mentionsVault = clues.environment().keySet().stream()
                .filter(name -> !name.startsWith("SPRING_CLOUD_VAULT_"))
                .anyMatch(name -> VAULT_VARIABLE.matcher(name).find()
                        && !OTHER_VAULTS.matcher(name).find());
        return mentionsVault ? VaultUse.OTHER : VaultUse.NONE;
    }

    /** An image's name without its tag or digest. */
    private static String repository(String image) {
        return image.toLowerCase(Locale.ROOT).replaceFirst("@.*", "").replaceFirst(":[^/:]*$", "");
    }

    /** Finds a program by its name or path, also inside a shell's script. */
    private static Pattern program(String words) {
        return Pattern.compile("(^|[\\s/;&|(\"'])" + words + "($|[\\s;&\"'])");
    }
}
