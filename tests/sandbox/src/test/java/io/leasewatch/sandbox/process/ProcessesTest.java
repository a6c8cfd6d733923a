package io.leasewatch.sandbox.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.leasewatch.sandbox.Wait;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class ProcessesTest {
    @Test
    void aChildInheritsNothing() {
        try (Processes processes = new Processes()) {
            assertThat(System.getenv()).containsKey("AWS_ACCESS_KEY_ID");
            assertThat(processes.launch("env", List.of("env")).run().orThrow()).doesNotContain("AWS_ACCESS_KEY_ID");
        }
    }

    @Test
    void closingEndsWholeTreesAndRemovesTheFiles() {
        Processes processes = new Processes();
        Path directory = processes.directory("work");
        Child shell = processes
                .launch("tree", List.of("sh", "-c", "sleep 600 & echo up; wait"))
                .start();
        shell.awaitReady(() -> shell.output().contains("up"));
        List<ProcessHandle> descendants = shell.handle().descendants().toList();

        processes.close();

        assertThat(descendants).hasSize(1);
        Wait.until(
                "the tree to end",
                () -> !shell.isAlive() && descendants.stream().noneMatch(ProcessesTest::runs));
        assertThat(directory.getParent()).doesNotExist();
        assertThatThrownBy(() -> processes.launch("late", List.of("true")).start())
                .hasMessageContaining("closed");
    }

    @Test
    void aJvmThatIsToldToExitLeavesNothingBehind() {
        try (Processes processes = new Processes()) {
            Child jvm = processes
                    .launch(
                            "jvm",
                            List.of(
                                    System.getProperty("java.home") + "/bin/java",
                                    "-XX:TieredStopAtLevel=1",
                                    "-cp",
                                    System.getProperty("java.class.path"),
                                    Forgetful.class.getName()))
                    .start();
            jvm.awaitReady(() -> jvm.output().endsWith("\n"));
            Path directory = Path.of(jvm.output().strip());
            List<ProcessHandle> children = jvm.handle().descendants().toList();
            assertThat(directory).exists();

            // Ctrl-C takes the same path, but a build that runs in the background hands down SIGINT as ignored.
            Child.signal(jvm.handle(), "TERM");
            jvm.awaitExit();

            assertThat(children).hasSize(1).noneMatch(ProcessesTest::runs);
            assertThat(directory).doesNotExist();
        }
    }

    /** An orphan that nobody has reaped still counts as alive, but has no command. */
    private static boolean runs(ProcessHandle process) {
        return process.isAlive() && process.info().command().isPresent();
    }

    /** Starts a child, and never closes. */
    static final class Forgetful {
        public static void main(String[] arguments) {
            Processes processes = new Processes();
            Child child = processes.launch("sleep", List.of("sleep", "600")).start();
            System.out.println(processes.directory("work"));
            child.awaitExit();
        }
    }
}
