package io.leasewatch.cli.task;

import io.leasewatch.core.policy.Options;
import io.leasewatch.core.policy.SecretPolicy;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The hook's settings in one container, with the defaults that the script has. */
public record Hook(Container container) {
    public static final String QUEUE_URL = "LEASEWATCH_QUEUE_URL";
    public static final String ORDERS_TABLE = "LEASEWATCH_ORDERS_TABLE";
    public static final String RELAY = "LEASEWATCH_RELAY";
    public static final String CONTAINER = "LEASEWATCH_CONTAINER";
    public static final String FILES = "LEASEWATCH_FILES";
    public static final String STATE = "LEASEWATCH_STATE";
    public static final String PROGRAM = "leasewatch-hook";
    public static final String SECRETS = "/secrets";
    public static final String SECRETS_VOLUME = "leasewatch-secrets";
    public static final List<String> HEALTH_CHECK = List.of("CMD", "/usr/local/bin/" + PROGRAM, "health");

    /** Whether an order for this secret runs inside the app's container. */
    public static boolean needsRelay(SecretPolicy secret) {
        return secret.options().command() != null && secret.options().mode() != Options.Mode.HTTP;
    }

    public String state() {
        return Mount.tidy(container.variable(STATE).orElse("/leasewatch"));
    }

    /** Where the reporter's copy of the script is. */
    public String copy() {
        return state() + "/" + PROGRAM;
    }

    public boolean watches(String file) {
        return entries(container.variable(FILES).orElse(SECRETS)).anyMatch(entry -> Mount.within(file, entry));
    }

    /** The volumes that hold the files which it watches. */
    public Stream<String> volumes(TaskDocument task) {
        return entries(container.variable(FILES).orElse(SECRETS))
                .flatMap(entry -> Stream.concat(
                        task.mountOf(container, entry).stream(),
                        task.mounts(container).filter(mount -> Mount.within(mount.path(), entry))))
                .map(Mount::volume)
                .distinct();
    }

    /** Names each file, not its directory, because the reporter is healthy once every entry has given one file. */
    public void watch(Collection<String> files) {
        Stream<String> before = entries(container.variable(FILES).orElse(""));
        container.setVariable(
                FILES, Stream.concat(before, files.stream()).distinct().collect(Collectors.joining(":")));
    }

    private static Stream<String> entries(String list) {
        return Arrays.stream(list.split(":")).filter(entry -> !entry.isEmpty());
    }
}
