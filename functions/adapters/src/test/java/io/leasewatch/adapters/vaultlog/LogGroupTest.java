package io.leasewatch.adapters.vaultlog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.leasewatch.adapters.Configuration;
import io.leasewatch.adapters.Connections;
import io.leasewatch.core.text.Json;
import io.leasewatch.core.vaultlog.LogReducer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Against a group that has an entry each minute, and gives one on a page. */
class LogGroupTest {
    private static final Instant FIRST = Instant.parse("2026-01-01T00:00:00Z");
    private static final List<Instant> TIMES =
            IntStream.range(0, 10).mapToObj(n -> FIRST.plusSeconds(60L * n)).toList();

    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final AtomicInteger pages = new AtomicInteger();
    private final AtomicInteger failuresOfSecondPage = new AtomicInteger();
    private final LogReducer log = new LogReducer("");

    LogGroupTest() throws IOException {
        server.createContext("/", this::serve);
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    private void serve(HttpExchange exchange) throws IOException {
        JsonNode request = Json.MAPPER.readTree(exchange.getRequestBody());
        List<Instant> times = TIMES.stream()
                .filter(time -> time.toEpochMilli() >= request.path("startTime").asLong()
                        && time.toEpochMilli() <= request.path("endTime").asLong())
                .toList();
        int page = request.path("nextToken").asInt();
        ObjectNode reply = Json.MAPPER.createObjectNode();
        if (page < times.size()) {
            reply.put("nextToken", "" + (page + 1))
                    .putArray("events")
                    .addObject()
                    .put("message", """
                    {"type": "response", "time": "%s", "request": {"operation": "read", "path": "sys/mounts"}}""".formatted(times.get(page)));
        }
        pages.incrementAndGet();
        byte[] body = reply.toString().getBytes(UTF_8);
        exchange.sendResponseHeaders(page == 1 && failuresOfSecondPage.getAndDecrement() > 0 ? 503 : 200, body.length);
        exchange.getResponseBody().write(body);
        exchange.close();
    }

    private void read(Instant since) {
        var connections = new Connections(Configuration.from(Map.of(
                "AWS_ENDPOINT_URL", "http://127.0.0.1:" + server.getAddress().getPort(),
                "AWS_REGION", "us-east-1",
                "AWS_ACCESS_KEY_ID", "testing",
                "AWS_SECRET_ACCESS_KEY", "testing")));
        new LogGroup(connections, log).read("/vault/audit", since);
    }

    @Test
    void readsOnlyBackToTheTimeGivenAndCoversAllSinceThen() {
        Instant since = TIMES.get(7).plusSeconds(30);

        read(since);

        assertThat(log.entries()).isEqualTo(2);
        assertThat(pages).hasValue(4);
        assertThat(log.whole().begins()).isEqualTo(since);
    }

    @Test
    void aGroupThatBeginsLaterCoversNoMoreThanItHas() {
        read(FIRST.minusSeconds(3600));

        assertThat(log.whole().begins()).isEqualTo(FIRST);
    }

    @Test
    void aPageThatFailsMoreOftenThanTheSdkTriesLosesNothing() {
        failuresOfSecondPage.set(5);

        read(null);

        assertThat(log.entries()).isEqualTo(TIMES.size());
    }
}
