package io.leasewatch.e2e.bench;

import io.leasewatch.sandbox.Checkout;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.process.Child;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** 300 services lose their leases at once. It runs on virtual time, in the world that each build's own tests use. */
final class Backlog {
    private static final String TESTS = "functions/core/src/test/java";
    private static final String PROGRAM = "io.leasewatch.core.world.RevokedFleet";
    private static final int ROUNDS = 300 / 5;

    private Backlog() {}

    static void measure(Sandbox sandbox, Figures figures) {
        for (Build build : figures.builds()) {
            String classes = sandbox.processes().directory("world").toString();
            String jar = build.root().resolve(Build.JAR).toString();
            String world = build.root().resolve(TESTS).toString();
            String source = Checkout.file(TESTS + "/" + PROGRAM.replace('.', '/') + ".java")
                    .toString();
            run(sandbox, List.of(tool("javac"), "-proc:none", "-d", classes, "-cp", jar, "-sourcepath", world, source));
            // The world nests the work that falls due during a call, such as the receipts of 600 new tasks.
            String[] result = run(
                            sandbox,
                            List.of(tool("java"), "-Xss256m", "-cp", classes + File.pathSeparator + jar, PROGRAM))
                    .strip()
                    .split(" ", -1);
            double rollouts = ROUNDS * Double.parseDouble(result[0]);
            double seconds = Double.parseDouble(result[1]);
            figures.note(
                    "%s: all fresh after %.1f minutes and %s restarts; %d rounds of %s s take %.0f minutes",
                    build, seconds / 60, result[2], ROUNDS, result[0], rollouts / 60);
            figures.atMost(build, "time over the rollouts' own", seconds / rollouts, 1.2, "times");
        }
    }

    private static String tool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }

    private static String run(Sandbox sandbox, List<String> command) {
        try (Child child = sandbox.processes().launch("world", command).start()) {
            Wait.gently(command.get(0), Duration.ofMinutes(10), () -> !child.isAlive());
            String output = child.output();
            if (!output.matches("[\\d\\s]*")) {
                throw new IllegalStateException(command.get(0) + " failed: " + output);
            }
            return output;
        }
    }
}
