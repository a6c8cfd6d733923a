package io.leasewatch.e2e.bench;

import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.lambda.LambdaFunction;
import io.leasewatch.sandbox.process.Finished;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jdk.jfr.consumer.RecordingFile;

/** Where a function spends its time, by library. A profiled run is never one of the measured ones. */
final class Profile {
    private static final List<Map.Entry<String, String>> LIBRARIES = List.of(
            Map.entry("io.leasewatch.", "leasewatch"),
            Map.entry("software.amazon.", "AWS SDK"),
            Map.entry("com.fasterxml.", "Jackson"),
            Map.entry("io.micronaut.", "Micronaut"),
            Map.entry("io.github.jopenlibs.", "Vault driver"),
            Map.entry("jdk.internal.net.http.", "JDK HTTP client"),
            Map.entry("sun.security.", "JDK security"),
            Map.entry("com.amazonaws.", "runtime client"));
    private static final String OTHER = "rest of the JDK";

    private Profile() {}

    /** Records a running function with JFR. A sample counts for the innermost library on its stack. */
    static void flight(Sandbox sandbox, LambdaFunction function, Runnable work, Figures figures) {
        Path file = Path.of("target", "sweep.jfr").toAbsolutePath();
        Directories.make(Objects.requireNonNull(file.getParent()));
        jcmd(sandbox, function, "JFR.start", "name=bench", "settings=profile");
        work.run();
        jcmd(sandbox, function, "JFR.stop", "name=bench", "filename=" + file);
        try {
            figures.note(
                    "CPU samples (%s): %s",
                    Path.of("target", "sweep.jfr"),
                    tally(RecordingFile.readAllEvents(file).stream()
                            .filter(event -> event.getEventType().getName().equals("jdk.ExecutionSample"))
                            .map(event -> event.getStackTrace().getFrames().stream()
                                    .map(frame ->
                                            library(frame.getMethod().getType().getName()))
                                    .filter(library -> !library.equals(OTHER))
                                    .findFirst()
                                    .orElse(OTHER))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** From the JVM's {@code -Xlog:class+load} with no decorations. Classes of its shared archive cost next to nothing. */
    static String classes(Path log) {
        return tally(Directories.read(log)
                .lines()
                .filter(line -> !line.contains("shared objects file"))
                .map(Profile::library));
    }

    private static String library(String className) {
        return LIBRARIES.stream()
                .filter(entry -> className.startsWith(entry.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(OTHER);
    }

    private static String tally(Stream<String> names) {
        Map<String, Long> counts = names.collect(Collectors.groupingBy(name -> name, Collectors.counting()));
        return counts.values().stream().mapToLong(Long::longValue).sum() + " in all; "
                + counts.entrySet().stream()
                        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                        .map(entry -> entry.getKey() + " " + entry.getValue())
                        .collect(Collectors.joining(", "));
    }

    private static void jcmd(Sandbox sandbox, LambdaFunction function, String... arguments) {
        ProcessHandle jvm = function.processes().get(0);
        List<String> command = new ArrayList<>(List.of(
                Path.of(jvm.info().command().orElseThrow())
                        .resolveSibling("jcmd")
                        .toString(),
                "" + jvm.pid()));
        command.addAll(List.of(arguments));
        Finished finished = sandbox.processes().launch("jcmd", command).run();
        if (finished.exitCode() != 0) {
            throw new IllegalStateException("jcmd failed: " + finished);
        }
    }
}
