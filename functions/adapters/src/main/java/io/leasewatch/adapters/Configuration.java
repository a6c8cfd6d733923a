package io.leasewatch.adapters;

import io.leasewatch.core.UserError;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.reload.Route;
import io.leasewatch.core.text.Words;
import java.net.URI;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** The environment variables, read and checked. An empty variable counts as unset, since a template can't leave one out. */
public final class Configuration {
    private final Map<String, String> variables;

    private Configuration(Map<String, String> variables) {
        this.variables = Map.copyOf(variables);
    }

    public static Configuration from(Map<String, String> environment) {
        return new Configuration(environment);
    }

    /** A copy in which the variable has this value. */
    public Configuration with(String name, String value) {
        Map<String, String> changed = new HashMap<>(variables);
        changed.put(name, value);
        return new Configuration(changed);
    }

    public Optional<String> get(String name) {
        return Optional.ofNullable(variables.get(name)).map(String::strip).filter(value -> !value.isEmpty());
    }

    public String require(String name, String fix) {
        return get(name).orElseThrow(() -> new UserError(name + " is not set; " + fix));
    }

    public int number(String name, int otherwise, int least, int most) {
        String text = get(name).orElse(String.valueOf(otherwise));
        if (!text.matches("\\d{1,9}") || Integer.parseInt(text) < least || Integer.parseInt(text) > most) {
            throw new UserError(
                    "%s is %s; set it to a whole number from %d to %d".formatted(name, Words.quote(text), least, most));
        }
        return Integer.parseInt(text);
    }

    /** One of these lower-case words; the first if the variable is unset. */
    public String choice(String name, String... words) {
        try {
            return words[Words.choose(List.of(words), get(name).orElse(words[0]))];
        } catch (UserError e) {
            throw new UserError(name + ": " + e.getMessage());
        }
    }

    /** An http or https address. It is not quoted back, as people put passwords in them. */
    public Optional<URI> address(String name) {
        return get(name).map(text -> {
            try {
                URI uri = URI.create(text.replaceAll("/+$", ""));
                if (uri.getHost() != null
                        && uri.getUserInfo() == null
                        && List.of("http", "https").contains(String.valueOf(uri.getScheme()))) {
                    return uri;
                }
            } catch (IllegalArgumentException e) {
                // Reported below, without the text.
            }
            throw new UserError(name + " is not an address; write it like https://host.example.com:8200");
        });
    }

    public Settings settings() {
        List<String> clusters = Arrays.stream(
                        get("LEASEWATCH_CLUSTERS").orElse("*").split("[,\\s]+"))
                .filter(name -> !name.isEmpty())
                .map(Task::idOf)
                .toList();
        Set<Route> routes = EnumSet.noneOf(Route.class);
        if (document().isPresent()) {
            routes.add(Route.RUN_COMMAND);
        }
        if (choice("LEASEWATCH_EXEC", "false", "true").equals("true")) {
            routes.add(Route.EXEC);
        }
        return new Settings(
                clusters.contains("*") ? List.of() : clusters,
                choice("LEASEWATCH_MODE", "enforce", "observe").equals("enforce"),
                number("LEASEWATCH_BUDGET", Settings.DEFAULT_BUDGET, 1, 1000),
                routes,
                Arrays.stream(get("LEASEWATCH_IGNORE_SECRETS").orElse("").split("[,\\s]+"))
                        .filter(pattern -> !pattern.isEmpty())
                        .toList(),
                get("LEASEWATCH_OWNER_TAG").orElse(null));
    }

    Optional<String> document() {
        return get("LEASEWATCH_RUN_COMMAND_DOCUMENT");
    }

    /** Only the names: values may be keys and tokens. */
    @Override
    public String toString() {
        return "Configuration" + new TreeSet<>(variables.keySet());
    }
}
