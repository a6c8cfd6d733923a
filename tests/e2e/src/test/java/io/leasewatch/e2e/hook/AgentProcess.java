package io.leasewatch.e2e.hook;

import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Tools;
import io.leasewatch.sandbox.Wait;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/** A real Vault Agent, outside any task. */
final class AgentProcess implements AutoCloseable {
    private final Process process;
    private final Path log;

    AgentProcess(Path configuration, Map<String, String> environment) throws IOException {
        log = configuration.resolveSibling("log");
        var builder = new ProcessBuilder(Tools.get().program("vault").toString(), "agent", "-config=" + configuration)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().clear();
        builder.environment().putAll(environment);
        builder.environment().put("HOME", configuration.getParent().toString());
        process = builder.start();
    }

    /** Runs an Agent that has {@code exit_after_auth}. */
    static void runOnce(Path configuration, Map<String, String> environment) throws IOException {
        try (var agent = new AgentProcess(configuration, environment)) {
            Wait.until(() -> "the Agent to render and exit: " + agent.log(), () -> !agent.process.isAlive());
            assertThat(agent.process.exitValue()).as(agent.log()).isZero();
        }
    }

    String log() {
        return Directories.read(log);
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
