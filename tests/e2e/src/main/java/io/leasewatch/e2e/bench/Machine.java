package io.leasewatch.e2e.bench;

import io.leasewatch.sandbox.Directories;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** What the figures were taken on, and what its processes have used. */
final class Machine {
    private Machine() {}

    static String describe() {
        return String.format(
                Locale.ROOT,
                "%d cores (%s, %s), %.0f GB; the functions run on %s",
                Runtime.getRuntime().availableProcessors(),
                field("/proc/cpuinfo", "model name").orElse("unknown model"),
                System.getProperty("os.arch"),
                kilobytes("/proc/meminfo", "MemTotal") / 1024 / 1024,
                System.getProperty("leasewatch.function.java", "Java " + Runtime.version()));
    }

    static double load() {
        return ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage();
    }

    static double cpuSeconds(Stream<ProcessHandle> processes) {
        return processes
                .mapToDouble(process ->
                        Samples.seconds(process.info().totalCpuDuration().orElse(Duration.ZERO)))
                .sum();
    }

    /** Those that this JVM started from a program of this name. */
    static Stream<ProcessHandle> children(String program) {
        return ProcessHandle.current()
                .children()
                .filter(child -> child.info().command().orElse("").endsWith("/" + program));
    }

    static double peakMegabytes(ProcessHandle process) {
        return kilobytes("/proc/" + process.pid() + "/status", "VmHWM") / 1024;
    }

    private static double kilobytes(String file, String name) {
        return Double.parseDouble(field(file, name).orElseThrow().replace("kB", ""));
    }

    private static Optional<String> field(String file, String name) {
        return Directories.read(Path.of(file))
                .lines()
                .filter(line -> line.startsWith(name))
                .map(line -> line.substring(line.indexOf(':') + 1).strip())
                .findFirst();
    }
}
