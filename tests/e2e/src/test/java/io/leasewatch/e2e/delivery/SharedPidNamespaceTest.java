package io.leasewatch.e2e.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.core.reload.Outcome;
import io.leasewatch.core.reload.ReloadTarget;
import io.leasewatch.core.reload.Route;
import io.leasewatch.sandbox.Tools;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.aws.Gateway;
import io.leasewatch.sandbox.process.Child;
import io.leasewatch.sandbox.process.Processes;
import io.leasewatch.sandbox.ssm.Reachable;
import io.leasewatch.sandbox.ssm.Surroundings;
import io.leasewatch.sandbox.ssm.SystemsManager;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Under {@code pidMode=task}, PID 1 is a pause container, and each other container has only its mounts to itself. */
class SharedPidNamespaceTest {
    private static final String TASK = "arn:aws:ecs:us-east-1:123456789012:task/prod/01";
    private static final String PAUSE = """
            trap 'echo pause got it' HUP
            unshare --mount sh -c "$0" sidecar &
            unshare --mount sh -c "$1" app &
            while :; do wait; done""";
    private static final String CONTAINER = """
            trap 'echo $0 got it' HUP
            sleep 600 & echo $0 is up
            while :; do wait; done""";

    private static final String CHROOTED = """
            exec '%s' -uc 'import os, signal
            signal.signal(signal.SIGHUP, lambda *_: print("app got it"))
            os.chroot("/etc/ssl")
            print("app is up")
            while True: signal.pause()' app""";

    @Test
    void execSignalsTheContainersOwnFirstProcess() throws IOException {
        signalReachesOnlyTheApp(Delivering.SHELL, CONTAINER);
    }

    @Test
    void execFindsAFirstProcessThatHasLeftItsMountsByChroot() throws IOException {
        signalReachesOnlyTheApp("/bin/sh", CHROOTED.formatted(Tools.get().program("python3")));
    }

    private static void signalReachesOnlyTheApp(String shell, String script) throws IOException {
        try (var processes = new Processes()) {
            Child task = processes
                    .tool(
                            "bwrap",
                            "--unshare-user",
                            "--cap-add",
                            "ALL",
                            "--unshare-pid",
                            "--as-pid-1",
                            "--die-with-parent",
                            "--dev-bind",
                            "/",
                            "/",
                            "--proc",
                            "/proc",
                            "--ro-bind",
                            shell,
                            Path.of("/bin/sh").toRealPath().toString(),
                            "sh",
                            "-c",
                            PAUSE,
                            CONTAINER,
                            script)
                    .start();
            Wait.until(
                    task::output,
                    () -> task.output()
                                    .lines()
                                    .filter(line -> line.endsWith("is up"))
                                    .count()
                            == 2);
            long app = task.handle()
                    .children()
                    .flatMap(ProcessHandle::children)
                    .filter(process -> process.info().commandLine().orElse("").endsWith(" app"))
                    .findFirst()
                    .orElseThrow()
                    .pid();
            var aws = new Gateway(processes);
            var ssm = new SystemsManager(only(app), processes.directory("ssm"));
            processes.onClose(ssm::close);
            ssm.serve(aws);

            Outcome outcome = Delivering.courier(aws, "testing")
                    .send(
                            new ReloadTarget(Route.EXEC, "prod", TASK, "app", "01-1", null),
                            Delivering.HUP,
                            Delivering.PATIENCE);

            assertThat(outcome.status()).isEqualTo(Outcome.Status.DELIVERED);
            Wait.until(task::output, () -> task.output().contains("got it"));
            assertThat(task.output().lines().filter(line -> line.endsWith("got it")))
                    .containsExactly("app got it");
        }
    }

    private static Surroundings only(long pid) {
        return new Surroundings() {
            @Override
            public List<Reachable> inTask(String task) {
                return List.of(new Reachable("prod", TASK, "app", "01-1", null, true, pid, Map.of()));
            }

            @Override
            public List<Reachable> onHost(String instanceId) {
                return List.of();
            }

            @Override
            public Optional<String> secretKey(String accessKeyId, String sessionId) {
                return Optional.of("testing");
            }

            @Override
            public JsonNode decrypt(JsonNode request) {
                throw new IllegalStateException("This cluster has no key.");
            }
        };
    }
}
