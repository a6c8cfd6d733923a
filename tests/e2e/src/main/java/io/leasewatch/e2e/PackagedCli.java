package io.leasewatch.e2e;

import io.leasewatch.sandbox.Checkout;
import io.leasewatch.sandbox.Sandbox;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The command line as {@code mvn package} leaves it. */
public final class PackagedCli {
    /** From the root of a checkout. */
    public static final String PROGRAM = "functions/cli/target/leasewatch/bin/leasewatch";

    private static final String JAR = "functions/cli/target/leasewatch/lib/leasewatch-cli.jar";

    private PackagedCli() {}

    public static Path program() {
        return Checkout.file(PROGRAM);
    }

    /** For a shell's {@code PATH}. */
    public static Path directory() {
        return program().resolveSibling("");
    }

    /** The variables that have one run of it use this JVM's Java. */
    public static Map<String, String> environment(Sandbox sandbox) {
        String home = System.getProperty("java.home");
        List<String> options = sandbox.processes()
                .archiveOptions(Path.of(home, "bin/java"), Checkout.file(JAR).toString());
        return Map.of("JAVA_HOME", home, "LEASEWATCH_JAVA_OPTS", String.join(" ", options));
    }
}
