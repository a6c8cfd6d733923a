package io.leasewatch.core.policy;

import io.leasewatch.core.UserError;
import io.leasewatch.core.fleet.ContainerDefinition;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which of one container's secrets are not watched. A secret's own setting wins, then the container's, then the stack's. */
final class Ignores {
    private final ContainerDefinition container;
    private final List<String> stackPatterns;
    /** By the secret's name in lower case, or by the empty name for the whole container. */
    private final Map<String, Boolean> settings = new TreeMap<>();

    Ignores(ContainerDefinition container, List<String> stackPatterns) {
        this.container = container;
        this.stackPatterns = stackPatterns;
    }

    /** Adds an {@code ignore} label or tag, in place of an earlier one of the same name. */
    void add(Label label, Set<String> problems) {
        try {
            settings.put(label.secret(), Values.flag(label.value()));
        } catch (UserError e) {
            problems.add(label.problem(e));
        }
    }

    /** @param secret in lower case; empty to ask about the container as a whole */
    boolean covers(String secret) {
        return Optional.ofNullable(settings.getOrDefault(secret, settings.get("")))
                .orElseGet(() -> stackCovers(secret));
    }

    /** The secrets that a label or tag asks by name to ignore. */
    Stream<String> namedSecrets() {
        return settings.keySet().stream().filter(secret -> !secret.isEmpty() && covers(secret));
    }

    private boolean stackCovers(String secret) {
        return container.injected().entrySet().stream()
                .filter(injected -> injected.getKey().equalsIgnoreCase(secret))
                .anyMatch(injected -> stackPatterns.stream()
                        .anyMatch(pattern ->
                                matches(pattern, injected.getKey()) || matches(pattern, injected.getValue())));
    }

    private static boolean matches(String pattern, String text) {
        String regex = Stream.of(pattern.split("\\*+", -1)).map(Pattern::quote).collect(Collectors.joining(".*"));
        return Pattern.compile(regex, Pattern.CASE_INSENSITIVE).matcher(text).matches();
    }
}
