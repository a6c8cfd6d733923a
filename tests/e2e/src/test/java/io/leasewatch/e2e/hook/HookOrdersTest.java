package io.leasewatch.e2e.hook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.leasewatch.core.reload.Command;
import io.leasewatch.sandbox.Json;
import java.io.RandomAccessFile;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class HookOrdersTest extends TakingOrders {
    @Test
    void signalsTheAppOnceForEachOrderEvenAcrossItsOwnRestart() throws Exception {
        render("db", "old");
        startApp("echo reloaded >>signals");
        var reporter = startReporter();

        assertThat(order(HUP).outcome()).isEqualTo("delivered");
        stop(reporter);
        startReporter();
        awaitReads(3);
        assertThat(root.resolve("signals")).hasContent("reloaded");

        order(HUP);
        await().untilAsserted(() -> assertThat(root.resolve("signals")).hasContent("reloaded\nreloaded"));
    }

    @Test
    void runsNoOrderThatHasExpiredOrThatTheTaskDefinitionDoesNotName() throws Exception {
        render("db", "old");
        var app = startApp("echo reloaded >>signals");
        var unlisted = new Command.Signal("SIGTERM").nameIn("app");
        aws.item.put(unlisted, (Instant.now().getEpochSecond() + 60) + " 10");
        startReporter();

        assertThat(order(HUP, Instant.now().getEpochSecond() - 5).outcome()).isEqualTo("expired");
        assertThat(report().commands()).containsExactly(HUP.nameIn("app"));
        assertThat(root.resolve("signals")).doesNotExist();
        assertThat(app.isAlive()).isTrue();
    }

    @Test
    void runsTheLabelsScriptsWordForWordAndGivesTheirResults() throws Exception {
        var words = List.of(
                "sh", "-c", "printf '[%s]' \"$@\" >words", "sh", "it's", "$(touch ran)", "", "a\nb\n", "<\u00e9\\>");
        label(Map.of(
                "leasewatch.change-script", Json.tree(words).toString(),
                "leasewatch.secret.a.change-script", " [ -e up ] && exit 3 ",
                "leasewatch.secret.b.change-script", "[\"sleep\", \"60\"]"));
        // The ECS agent escapes these, as Go does.
        aws.containers = aws.containers.replace("<", "\\u003c").replace("&", "\\u0026");
        render("db", "old");
        startApp(":");
        startReporter();

        assertThat(order(new Command.Script(words, ofSeconds(30))).outcome()).isEqualTo("delivered");
        var failed = order(new Command.Script(List.of("sh", "-c", "[ -e up ] && exit 3"), ofSeconds(30)));
        var slow = order(new Command.Script(List.of("sleep", "60"), ofSeconds(1)));

        assertThat(Files.readString(root.resolve("words"))).isEqualTo("[it's][$(touch ran)][][a\nb\n][<\u00e9\\>]");
        assertThat(root.resolve("ran")).doesNotExist();
        assertThat(failed.outcome() + " " + failed.code()).isEqualTo("failed 3");
        assertThat(slow.outcome()).isEqualTo("timed-out");
    }

    @Test
    void postsToTheLoopbackOfAnAppWithNoWrapperAndKeepsNoReply() throws Exception {
        var server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        List<String> requests = new CopyOnWriteArrayList<>();
        server.createContext("/", exchange -> {
            requests.add(exchange.getRequestMethod() + " " + exchange.getRequestURI());
            exchange.sendResponseHeaders(requests.size() == 1 ? 200 : 403, 0);
            exchange.getResponseBody().write("hunter2".getBytes(UTF_8));
            exchange.close();
        });
        server.start();
        var post = new Command.Post(":" + server.getAddress().getPort() + "/-/reload?a=b", ofSeconds(30));
        label(Map.of("leasewatch.change-url", post.url()));
        render("db", "old");
        startReporter();
        try {
            assertThat(order(post).outcome()).isEqualTo("delivered");
            assertThat(order(post).code()).isEqualTo(403);
        } finally {
            server.stop(0);
        }

        assertThat(order(post).outcome()).isEqualTo("not-listening");
        assertThat(requests).containsExactly("POST /-/reload?a=b", "POST /-/reload?a=b");
        assertThat(report().commands()).as("no signal, with no relay").hasSize(1);
        assertThat(lastReceipt() + log()).doesNotContain("hunter2");
    }

    @Test
    void saysThatASignalNeverStartedOnceTheRelayIsGone() throws Exception {
        render("db", "old");
        var app = startApp(":");
        startReporter();
        order(HUP);
        stop(app);
        new RandomAccessFile(pipe().toFile(), "rw").close();

        assertThat(order(HUP).outcome()).isEqualTo("no-relay");
    }

    @Test
    void listsNoCommandWhileItCannotReadTheTableAndGoesOnReporting() throws Exception {
        environment.put("LEASEWATCH_ORDERS_TABLE", "denied");
        render("db", "old");
        var app = startApp(":");
        startReporter();
        renderAgain("db", "new");

        await().until(() -> log().contains("dynamodb:GetItem"));

        assertThat(aws.messages).noneMatch(message -> message.receipt().has("orders"));
        assertThat(app.isAlive()).isTrue();
    }

    @Test
    void asksTheTableNothingInATaskThatCanTakeNoOrder() throws Exception {
        render("db", "old");
        hook("exec", "--", "true");
        startReporter();
        renderAgain("db", "new");
        await().until(() -> Files.exists(state.resolve("reporter/task")));

        settled("db");

        assertThat(aws.reads).hasValue(0);
    }
}
