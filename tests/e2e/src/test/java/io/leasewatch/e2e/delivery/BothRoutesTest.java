package io.leasewatch.e2e.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.reload.Command;
import io.leasewatch.core.reload.Outcome;
import io.leasewatch.core.reload.Outcome.Status;
import io.leasewatch.core.reload.ReloadTarget;
import io.leasewatch.core.reload.Route;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.ecs.Container;
import io.leasewatch.sandbox.ecs.Image;
import io.leasewatch.sandbox.ssm.RunCommand;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** No test here changes a setting of the whole sandbox, so they run at once. */
@Execution(ExecutionMode.CONCURRENT)
class BothRoutesTest extends Delivering {
    private static final List<String> AWKWARD = List.of(
            "",
            "two  words",
            "it's",
            "\"quoted\"",
            "$(echo no)",
            "`echo no`",
            "$WHO",
            "a\nb\n\n",
            "\r\t\u0001",
            "naïve 鍵 🔑",
            "\\",
            "\\0101\\c",
            "é1",
            "%s%",
            "*",
            "--",
            "-e",
            "; #",
            "{{ TaskArn }}",
            "{{ssm:/a}}",
            ".",
            ",",
            "none",
            "x'".repeat(1900),
            "");

    @ParameterizedTest
    @EnumSource(names = {"RUN_COMMAND", "EXEC"})
    void signalsTheApp(Route route) {
        Container app = app();

        assertThat(deliver(by(route, app), HUP).status()).isEqualTo(Status.DELIVERED);
        Wait.until(app.task()::story, () -> app.output().equals("up\nhup\n"));
    }

    @ParameterizedTest
    @CsvSource({"RUN_COMMAND, CURRENT, sh", "RUN_COMMAND, OLD, sh", "EXEC, CURRENT, sh", "EXEC, CURRENT, bash"})
    void passesArgumentsExactlyAsWritten(Route route, RunCommand.Agent agent, String shell) {
        Container app = app(imageWith(shell));
        ReloadTarget destination = by(route, app);
        SANDBOX.ssm().runCommand().agent(destination.address(), agent);
        Stream<String> program = Stream.of("sh", "-c", "printf '%s\\0' \"$@\" >/tmp/arguments", "sh");

        Outcome outcome = deliver(
                destination, script(Stream.concat(program, AWKWARD.stream()).toArray(String[]::new)));

        assertThat(outcome).isEqualTo(Outcome.exited(0, ""));
        assertThat(app.file("/tmp/arguments"))
                .hasBinaryContent(AWKWARD.stream()
                        .map(word -> word + "\0")
                        .collect(joining())
                        .getBytes(UTF_8));
    }

    /** Docker and timeout use 1, 124 and 125 themselves, and 194 asks the SSM agent for a reboot. */
    @ParameterizedTest
    @CsvSource({"RUN_COMMAND, 1", "RUN_COMMAND, 124", "RUN_COMMAND, 194", "EXEC, 1", "EXEC, 137"})
    void reportsTheScriptsOwnExitCodeWhateverItPrints(Route route, int code) {
        Outcome outcome = deliver(
                by(route, app()),
                script("sh", "-c", "echo 'leasewatch: exited 0'; printf \"$WHO ✓\" >&2; exit " + code));

        assertThat(outcome).isEqualTo(Outcome.exited(code, "leasewatch: exited 0\nthe app ✓"));
    }

    @ParameterizedTest
    @EnumSource(names = {"RUN_COMMAND", "EXEC"})
    void failsAProgramThatIsNotThere(Route route) {
        Outcome outcome = deliver(by(route, app()), script("/no/such/program"));

        assertThat(outcome.detail()).isEqualTo("failed with exit code 127");
    }

    @ParameterizedTest
    @EnumSource(names = {"RUN_COMMAND", "EXEC"})
    void keepsTheEndOfALongOutput(Route route) {
        Outcome outcome = deliver(by(route, app()), script("seq", "20000"));

        assertThat(outcome.status()).isEqualTo(Status.DELIVERED);
        assertThat(outcome.output()).endsWith("19999\n20000\n");
    }

    @ParameterizedTest
    @CsvSource({"RUN_COMMAND, sh", "EXEC, sh"})
    void endsAScriptThatOverrunsAndItsChildrenButNotTheApp(Route route, String shell) {
        Container app = app(imageWith(shell));
        var stubborn = List.of("sh", "-c", "trap '' TERM HUP; echo waiting; sleep 7001 & sleep 7001");

        Outcome outcome = deliver(by(route, app), new Command.Script(stubborn, Duration.ofSeconds(3)));

        assertThat(outcome).isEqualTo(Outcome.timedOut("waiting\n"));
        Wait.until(
                "the script to end",
                () -> app.exec("sh", "-c", "grep -l '700[1]' /proc/[0-9]*/cmdline")
                        .run()
                        .stdout()
                        .isEmpty());
        assertThat(app.process()).isPresent();
    }

    @ParameterizedTest
    @EnumSource(names = {"RUN_COMMAND", "EXEC"})
    void neverStartsInAContainerThatIsNotRunning(Route route) {
        Container app = app();
        app.suspend();

        assertThat(deliver(by(route, app), script("true")).status()).isEqualTo(Status.NEVER_STARTED);
    }

    @ParameterizedTest
    @EnumSource(names = {"RUN_COMMAND", "EXEC"})
    void doesNotKnowWhenTheContainerStopsUnderTheScript(Route route) {
        Container app = container("busybox", "sh", "-c", "trap exit USR1; echo up; sleep 600 & wait");
        Wait.until(app.task()::story, () -> app.output().equals("up\n"));

        Outcome outcome = deliver(by(route, app), script("sh", "-c", "kill -USR1 1; sleep 600"));

        assertThat(outcome.status()).isEqualTo(Status.UNKNOWN);
    }

    @ParameterizedTest
    @CsvSource({"RUN_COMMAND, delivered", "EXEC, could not start /bin/sh"})
    void needsAShellInTheImageOnlyForExec(Route route, String detail) {
        SANDBOX.ecs().images().register("shell-less", Image.plain().withFile("/bin/sh", Path.of("/etc/passwd")));

        Outcome outcome = deliver(by(route, container("shell-less", "sleep", "600")), script("true"));

        assertThat(outcome.detail()).contains(detail);
    }

    private static String imageWith(String shell) {
        SANDBOX.ecs()
                .images()
                .register(
                        "with-" + shell,
                        Image.plain()
                                .withFile("/bin/sh", shell.equals("sh") ? Path.of(SHELL) : Path.of("/bin", shell)));
        return "with-" + shell;
    }
}
