package io.leasewatch.e2e.bench;

import io.leasewatch.e2e.PackagedCli;
import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.aws.Caller;
import io.leasewatch.sandbox.process.Child;
import io.leasewatch.sandbox.process.Launch;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The seconds that one shell command took, and its CPU time with its children's, as the shell counts them. */
record Timing(double wall, double cpu, int exitCode, String output, String stderr) {
    private static final Pattern TOOK = Pattern.compile("took (\\S+) (\\S+) (\\S+)\nexit (\\d+)\n");

    /**
     * Runs the command as an operator. {@code $CLI} is the packaged command, in a 256 MB heap.
     *
     * @param before shell text that is not timed, such as the start of a pipe
     */
    static Timing of(Sandbox sandbox, String before, String command, Map<String, String> environment) {
        Path errors = sandbox.processes().directory("timing").resolve("stderr");
        String script = "TIMEFORMAT='took %R %U %S'; " + before + "{ time " + command + "; }; echo \"exit $?\" >&2";
        Launch launch = sandbox.processes()
                .launch("timing", List.of("bash", "-c", script))
                .env(sandbox.aws().environment(Caller.user("operator")))
                .env("JAVA_HOME", System.getProperty("java.home"))
                .env("LEASEWATCH_JAVA_OPTS", "-Xmx256m")
                .env("CLI", PackagedCli.program().toString())
                .env(environment);
        try (Child child = launch.errorsTo(errors).start()) {
            Wait.gently(command, Duration.ofMinutes(30), () -> !child.isAlive());
            String stderr = Directories.read(errors);
            Matcher took = TOOK.matcher(stderr);
            if (!took.find()) {
                throw new IllegalStateException(command + " was not timed: " + stderr);
            }
            return new Timing(
                    Double.parseDouble(took.group(1)),
                    Double.parseDouble(took.group(2)) + Double.parseDouble(took.group(3)),
                    Integer.parseInt(took.group(4)),
                    child.output(),
                    stderr);
        }
    }

    /** Exit codes 1 and 3 are findings, and not failures. */
    boolean finished() {
        return List.of(0, 1, 3).contains(exitCode);
    }
}
