package io.leasewatch.sandbox.ssm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.aws.AwsError;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunCommandTest {
    private OneContainer task;
    private SystemsManager ssm;

    @BeforeEach
    void start(@TempDir Path directory) throws IOException {
        task = new OneContainer(true);
        ssm = new SystemsManager(task, directory.resolve("ssm"));
    }

    @AfterEach
    void stop() throws IOException {
        ssm.close();
        task.close();
    }

    @ParameterizedTest
    @CsvSource({"CURRENT, hello $SSM_Word", "OLD, unset hello"})
    void setsParametersInTheEnvironmentOnlyOnACurrentAgent(RunCommand.Agent agent, String printed) {
        ssm.runCommand().agent(OneContainer.HOST, agent);

        JsonNode result = result(send("echo ${SSM_Word-unset} '{{ Word }}'", "hello", 60));

        assertThat(result.path("StandardOutputContent").asText()).isEqualTo(printed + "\n");
    }

    @Test
    void enforcesTheDocumentsPatterns() {
        assertThatThrownBy(() -> send("true", "two words", 60))
                .hasFieldOrPropertyWithValue("code", "InvalidParameters");
    }

    @Test
    void hidesANewInvocation() {
        JsonNode sent = send("true", "a", 60);

        assertThatThrownBy(() -> ssm.runCommand().getCommandInvocation(sent))
                .hasFieldOrPropertyWithValue("code", "InvocationDoesNotExist");
    }

    @Test
    void endsAStepThatOverruns() {
        assertThat(result(send("sleep 600", "a", 1)).path("StatusDetails").asText())
                .isEqualTo("ExecutionTimedOut");
    }

    @Test
    void runsDockerExecAmongTheContainersProcesses() {
        JsonNode result = result(send("docker exec " + "a".repeat(64) + " sh -c 'cat /proc/1/comm; exit 3'", "a", 60));

        assertThat(result.path("StandardOutputContent").asText()).isEqualTo("cat\n");
        assertThat(result.path("ResponseCode").asInt()).isEqualTo(3);
    }

    private JsonNode send(String script, String word, int seconds) {
        ObjectNode document = Json.object();
        document.putObject("parameters")
                .putObject("Word")
                .put("interpolationType", "ENV_VAR")
                .put("allowedPattern", "^[a-z]+$");
        ObjectNode step = document.putArray("mainSteps").addObject().put("action", "aws:runShellScript");
        step.putObject("inputs")
                .put("timeoutSeconds", seconds)
                .putArray("runCommand")
                .add(script);
        ssm.runCommand().deploy("test", document);
        ObjectNode request = Json.object().put("DocumentName", "test");
        request.putArray("InstanceIds").add(OneContainer.HOST);
        request.putObject("Parameters").putArray("Word").add(word);
        JsonNode id = ssm.runCommand().sendCommand(request).path("Command").path("CommandId");
        return Json.object().put("InstanceId", OneContainer.HOST).set("CommandId", id);
    }

    private JsonNode result(JsonNode sent) {
        return await().atMost(Duration.ofSeconds(60))
                .ignoreException(AwsError.class)
                .until(
                        () -> ssm.runCommand().getCommandInvocation(sent),
                        seen -> seen.path("ResponseCode").asInt() >= 0);
    }
}
