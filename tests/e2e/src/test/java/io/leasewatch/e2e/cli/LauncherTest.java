package io.leasewatch.e2e.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.e2e.PackagedCli;
import io.leasewatch.sandbox.Checkout;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.process.Child;
import io.leasewatch.sandbox.process.Finished;
import io.leasewatch.sandbox.process.Launch;
import io.leasewatch.sandbox.process.Processes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The launcher, in a checkout with a space in its path, and with stand-ins for Maven and Java that say how they were run. */
class LauncherTest {
    private final Processes processes = Sandbox.shared().processes();
    private final Path outside = processes.directory("launcher");
    private final Path root = outside.resolve("my checkout");
    private final Path bin = outside.resolve("bin");
    private final Path source = root.resolve("functions/core/src/main/Judge.java");

    @BeforeEach
    void checkOut() throws IOException {
        script(root.resolve("leasewatch"), Files.readString(Checkout.file("leasewatch")));
        script(source, "");
        script(outside.resolve("cli"), "#!/bin/sh\nprintf '[%s]' \"$@\"; exit 3");
        script(bin.resolve("java"), "#!/bin/sh\nprintf '[%s]' \"$@\"");
        script(bin.resolve("mvn"), """
                #!/bin/sh
                echo "$*" >>../builds
                echo compiling
                until [ ! -e ../slow ]; do sleep 0.1; done
                [ ! -e ../broken ] || exit 1
                mkdir -p functions/cli/target/leasewatch/bin tests/e2e/target
                cp ../cli functions/cli/target/leasewatch/bin/leasewatch
                printf /a.jar >tests/e2e/target/classpath.txt
                """);
        for (String tool :
                List.of("readlink", "dirname", "find", "mkdir", "ln", "rm", "mv", "cp", "cat", "touch", "sleep")) {
            Path system = Path.of("/usr/bin", tool);
            Files.createSymbolicLink(bin.resolve(tool), Files.exists(system) ? system : Path.of("/bin", tool));
        }
        Files.createSymbolicLink(outside.resolve("link"), Path.of("my checkout/leasewatch"));
    }

    @Test
    void buildsOnceAndThenPassesOnArgumentsOutputAndExitCode() throws IOException {
        Finished first = launcher("pause", "--reason", "two words").run();

        assertThat(first.stdout()).isEqualTo("[pause][--reason][two words]");
        assertThat(first.stderr()).contains("compiling");
        assertThat(launcher("audit").run()).isEqualTo(new Finished(3, "[audit]", ""));
        assertThat(builds()).singleElement().asString().contains("-pl functions/cli -am");
    }

    @Test
    void theInstalledCommandRefusesAnOldJavaWithExitCodeTwo() throws IOException {
        Files.writeString(outside.resolve("release"), "JAVA_VERSION=\"11.0.22\"\n");
        String command = PackagedCli.program().toString();

        Finished old = processes
                .launch("cli", List.of(command, "audit"))
                .env("JAVA_HOME", outside.toString())
                .run();

        assertThat(old.exitCode()).isEqualTo(2);
        assertThat(old.stderr()).contains("too old", "Java 17");
    }

    @Test
    void buildsAgainAfterAnEdit() throws IOException {
        launcher("audit").run();
        Files.setLastModifiedTime(source, FileTime.from(Instant.now().plusSeconds(5)));

        launcher("audit").run();

        assertThat(builds()).hasSize(2);
    }

    @Test
    void twoAtOnceShareOneBuild() throws IOException {
        Path slow = Files.createFile(outside.resolve("slow"));
        try (Child first = launcher("audit").start()) {
            first.awaitReady(() -> first.output().contains("compiling"));
            try (Child second = launcher("audit").start()) {
                second.awaitReady(() -> second.output().contains("Waiting for another build"));
                Files.delete(slow);

                assertThat(List.of(first.awaitExit(), second.awaitExit())).containsOnly(3);
            }
        }
        assertThat(builds()).hasSize(1);
    }

    @Test
    void takesOverTheLockOfABuildThatDied() throws IOException {
        String dead = processes
                .launch("pid", List.of("/bin/sh", "-c", "echo $$"))
                .run()
                .stdout()
                .strip();
        Files.createSymbolicLink(Files.createDirectory(root.resolve("target")).resolve("launcher.lock"), Path.of(dead));

        assertThat(launcher("audit").run().stdout()).isEqualTo("[audit]");
    }

    @Test
    void aFailedBuildIsAnErrorAndIsTriedAgain() throws IOException {
        Path broken = Files.createFile(outside.resolve("broken"));
        assertThat(launcher("audit").run().exitCode()).isEqualTo(2);

        Files.delete(broken);

        assertThat(launcher("audit").run().stdout()).isEqualTo("[audit]");
    }

    @ParameterizedTest
    @CsvSource({"java,install JDK 17", "mvn,install Maven"})
    void saysWhatToInstall(String tool, String advice) throws IOException {
        Files.delete(bin.resolve(tool));

        WithTheCli.isRefused(launcher("audit"), advice);
    }

    @ParameterizedTest
    @CsvSource({"demo,demo.Demo", "bench,bench.Bench"})
    void runsTheDemoAndTheBenchmarksFromTheTests(String command, String main) throws IOException {
        assertThat(launcher(command, "a b").run().stdout())
                .isEqualTo(
                        "[-Dleasewatch.root=%1$s][-cp][%1$s/tests/e2e/target/classes:/a.jar][io.leasewatch.e2e.%2$s][a b]",
                        root.toRealPath(), main);
        assertThat(builds()).singleElement().asString().contains("functions/lambda,functions/cli,tests/e2e");
    }

    private Launch launcher(String... arguments) {
        List<String> command = new ArrayList<>(List.of(outside.resolve("link").toString()));
        command.addAll(List.of(arguments));
        return processes.launch("launcher", command).env("PATH", bin.toString()).env("JAVA_HOME", "");
    }

    private List<String> builds() throws IOException {
        return Files.readAllLines(outside.resolve("builds"));
    }

    private static void script(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        Files.setPosixFilePermissions(Files.writeString(file, text), PosixFilePermissions.fromString("rwxr-xr-x"));
    }
}
