package io.leasewatch.e2e.hook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.leasewatch.core.receipt.Receipt;
import io.leasewatch.core.receipt.ReceiptParser;
import io.leasewatch.sandbox.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** A task as the hook sees it: a secrets volume, a state volume, and an environment that reaches only loopback. */
@Execution(ExecutionMode.CONCURRENT)
abstract class InATask {
    static final Path HOOK = Checkout.file("infra/hook/leasewatch-hook");

    record Result(int status, String out, String err) {}

    @TempDir
    Path root;

    Path secrets;
    Path state;
    Aws aws;
    final Map<String, String> environment = new HashMap<>();
    private final List<Process> started = new ArrayList<>();
    private Shell shell;

    @BeforeEach
    void createTask() throws IOException {
        secrets = Files.createDirectory(root.resolve("secrets"));
        state = root.resolve("state");
        aws = new Aws();
        shell = Shell.chosen();
        environment.put("PATH", shell.path());
        environment.put("LEASEWATCH_FILES", secrets.toString());
        environment.put("LEASEWATCH_STATE", state.toString());
        environment.put("LEASEWATCH_CONTAINER", "app");
        environment.put("LEASEWATCH_POLL", "0.05");
        environment.put("LEASEWATCH_QUEUE_URL", aws.url() + "/123456789012/receipts");
        environment.put("AWS_REGION", "eu-west-1");
        environment.put("AWS_ENDPOINT_URL", aws.url());
        environment.put("AWS_EC2_METADATA_DISABLED", "true");
        environment.put("AWS_ACCESS_KEY_ID", Aws.ACCESS_KEY);
        environment.put("AWS_SECRET_ACCESS_KEY", Aws.SECRET_KEY);
    }

    @AfterEach
    void stopTask() throws Exception {
        for (var process : started) {
            stop(process);
        }
        aws.close();
    }

    static ConditionFactory await() {
        return Awaitility.await().pollInterval(Duration.ofMillis(20)).atMost(Duration.ofSeconds(60));
    }

    /** Renders as Vault Agent does: the sources first, then the file, by rename. */
    Path render(String name, String content, String... sources) throws IOException {
        if (sources.length > 0) {
            writeSources(name, content, sources);
        }
        return replace(name, content.getBytes(UTF_8));
    }

    void writeSources(String name, String content, String... sources) throws IOException {
        var text = String.join("\n", sources) + "\nsha256 " + Signatures.sha256(content.getBytes(UTF_8)) + "\n";
        replace(name + ".sources", text.getBytes(UTF_8));
    }

    Path replace(String name, byte[] content) throws IOException {
        var file = secrets.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.move(Files.write(root.resolve("next"), content), file, StandardCopyOption.ATOMIC_MOVE);
    }

    ProcessBuilder script(Path script, String... arguments) {
        // A build that runs in the background would otherwise pass on its ignored signals.
        var command = new ArrayList<>(List.of("env", "--default-signal"));
        command.addAll(shell.command());
        command.add(script.toString());
        command.addAll(List.of(arguments));
        var builder = new ProcessBuilder(command).directory(root.toFile());
        builder.environment().clear();
        builder.environment().putAll(environment);
        return builder;
    }

    /** Runs the hook in a shell that has first run the given commands. */
    ProcessBuilder hookAfter(String commands, String... arguments) {
        var builder = script(HOOK, arguments);
        var command = new ArrayList<>(shell.command());
        command.addAll(List.of("-c", commands + "; exec \"$@\"", "sh"));
        builder.command().addAll(2, command);
        return builder;
    }

    Process start(ProcessBuilder builder) throws IOException {
        var process = builder.start();
        started.add(process);
        return process;
    }

    Result finish(Process process) throws Exception {
        process.getOutputStream().close();
        assertThat(process.waitFor(60, TimeUnit.SECONDS)).as("the hook ends").isTrue();
        return new Result(
                process.exitValue(),
                new String(process.getInputStream().readAllBytes(), UTF_8),
                new String(process.getErrorStream().readAllBytes(), UTF_8));
    }

    Result hook(String... arguments) throws Exception {
        return finish(start(script(HOOK, arguments)));
    }

    Process startReporter() throws IOException {
        var log = ProcessBuilder.Redirect.appendTo(root.resolve("log").toFile());
        return start(script(HOOK, "report").redirectErrorStream(true).redirectOutput(log));
    }

    String log() throws IOException {
        return Files.readString(root.resolve("log"));
    }

    static void stop(Process process) throws InterruptedException {
        process.destroy();
        if (!process.waitFor(60, TimeUnit.SECONDS)) {
            process.destroyForcibly();
        }
    }

    JsonNode lastReceipt() {
        return aws.messages.isEmpty()
                ? MissingNode.getInstance()
                : aws.messages.get(aws.messages.size() - 1).receipt();
    }

    /** The last receipt, as leasewatch reads it. */
    Receipt parsed() {
        return ReceiptParser.parse(lastReceipt().toString());
    }

    JsonNode fileIn(JsonNode receipt, String name) {
        return receipt.path("files")
                .valueStream()
                .filter(file -> file.path("path").asText().equals(secrets + "/" + name))
                .findFirst()
                .orElse(MissingNode.getInstance());
    }

    /** Waits for a receipt whose entry for the file passes the test. */
    JsonNode reported(String name, Predicate<JsonNode> test) {
        return await().until(() -> fileIn(lastReceipt(), name), file -> !file.isMissingNode() && test.test(file));
    }

    JsonNode reported(String name) {
        return reported(name, file -> true);
    }

    /** The file's entry once the reporter has seen all that happened so far, which a new file proves. */
    JsonNode settled(String name) throws IOException {
        var marker = "marker-" + aws.messages.size();
        render(marker, "");
        reported(marker);
        return reported(name);
    }

    static List<String> sources(JsonNode sighting) {
        return sighting.path("sources").valueStream().map(JsonNode::asText).toList();
    }

    static boolean holdsTheRender(JsonNode file) {
        return file.at("/loads/0/digest").isTextual()
                && file.at("/loads/0/digest").equals(file.at("/rendered/digest"));
    }
}
