package io.leasewatch.cli.onboard;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The hook's settings in one container, with the defaults that the script has. */
record Hook(Container container) {
    static final String QUEUE_URL = "LEASEWATCH_QUEUE_URL";
    static final String CONTAINER = "LEASEWATCH_CONTAINER";
    static final String FILES = "LEASEWATCH_FILES";
    static final String STATE = "LEASEWATCH_STATE";
    static final String PROGRAM = "leasewatch-hook";
    static final String SECRETS = "/secrets";
    static final List<String> HEALTH_CHECK = List.of("CMD", "/usr/local/bin/" + PROGRAM, "health");

    String state() {
        return Mount.tidy(container.variable(STATE).orElse("/leasewatch"));
    }

    /** Where the reporter's copy of the script is. */
    String copy() {
        return state() + "/" + PROGRAM;
    }

    boolean watches(String file) {
        return entries(container.variable(FILES).orElse(SECRETS)).anyMatch(entry -> Mount.within(file, entry));
    }

    /** Names each file, not its directory, because the reporter is healthy once every entry has given one file. */
    void watch(Collection<String> files) {
        Stream<String> before = entries(container.variable(FILES).orElse(""));
        container.setVariable(
                FILES, Stream.concat(before, files.stream()).distinct().collect(Collectors.joining(":")));
    }

    private static Stream<String> entries(String list) {
        return Arrays.stream(list.split(":")).filter(entry -> !entry.isEmpty());
    }
}
