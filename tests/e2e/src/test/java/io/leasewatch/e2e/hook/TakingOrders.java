package io.leasewatch.e2e.hook;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.core.receipt.OrderReport;
import io.leasewatch.core.reload.Command;
import io.leasewatch.sandbox.Json;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A task whose reporter reads the orders table every second. */
abstract class TakingOrders extends InATask {
    static final Command HUP = new Command.Signal("SIGHUP");

    private final AtomicLong expiry = new AtomicLong(Instant.now().getEpochSecond() + 600);

    @BeforeEach
    void takeOrders() {
        environment.put("LEASEWATCH_ORDERS_TABLE", "orders");
        environment.put("LEASEWATCH_PROOF_SECONDS", "2");
        environment.put("ECS_CONTAINER_METADATA_URI_V4", aws.url() + "/v4");
        aws.item.put("every", "1");
    }

    /** In a task, the end of its container ends the relay. Here it finds the app gone once its pipe is closed. */
    @Override
    @AfterEach
    void stopTask() throws Exception {
        super.stopTask();
        if (Files.exists(pipe())) {
            new RandomAccessFile(pipe().toFile(), "rw").close();
        }
    }

    Path pipe() {
        return state.resolve("reporter/pipes/app");
    }

    void label(Map<String, String> labels) {
        aws.containers = Json.object("Name", "app", "Labels", labels).toString();
    }

    /** Starts a wrapped app that runs this on SIGHUP. */
    Process startApp(String onSignal) throws IOException {
        var app = script(
                HOOK, "exec", "--", "sh", "-c", "trap \"$0\" HUP; : >up; while :; do sleep 0.05; done", onSignal);
        app.environment().put("LEASEWATCH_RELAY", "true");
        var process = start(app.redirectErrorStream(true)
                .redirectOutput(root.resolve("app.log").toFile()));
        await().until(() -> Files.exists(root.resolve("up")));
        return process;
    }

    OrderReport report() {
        return aws.messages.isEmpty() ? OrderReport.NONE : parsed().orders();
    }

    void awaitListed(Command command) {
        await().until(() -> report().commands().contains(command.nameIn("app")));
    }

    /** Orders the command as the sweep would, and waits for the outcome. */
    OrderReport.Done order(Command command) {
        return order(command, expiry.incrementAndGet());
    }

    OrderReport.Done order(Command command, long expires) {
        awaitListed(command);
        String name = command.nameIn("app");
        aws.item.put(name, expires + " " + command.timeout().toSeconds());
        return await().until(() -> report().find(name, expires), Optional::isPresent)
                .orElseThrow();
    }

    /** Renders new content, and gives its digest once the reporter has seen it. */
    String renderAgain(String name, String content, String... sources) throws IOException {
        JsonNode before = reported(name).at("/rendered/digest");
        render(name, content, sources);
        return reported(name, file -> !file.at("/rendered/digest").equals(before))
                .at("/rendered/digest")
                .asText();
    }

    void awaitReads(int more) {
        int before = aws.reads.get();
        await().until(() -> aws.reads.get() >= before + more);
    }
}
