package io.leasewatch.adapters.vault;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.leasewatch.adapters.Configuration;
import io.leasewatch.adapters.Connections;
import io.leasewatch.adapters.StallingServer;
import io.leasewatch.adapters.StallingServer.Stall;
import io.leasewatch.core.Unavailable;
import io.leasewatch.core.call.Deadline;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.LeaseId;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.source.Sources;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A Vault that stalls, is over its quota, or fails in one mount. */
@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class VaultFaultsTest {
    private static final Question LEASE = new Question.OfLease(new LeaseId("database/creds/app/1"));
    private static final Canned GONE = new Canned(400, "{'errors': ['invalid lease']}", null);

    private record Canned(int status, String body, @Nullable String retryAfter) {}

    private final List<Instant> calls = new CopyOnWriteArrayList<>();
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

    VaultFaultsTest() throws IOException {}

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @ParameterizedTest
    @EnumSource(names = {"AFTER_THE_HEADERS", "TRICKLING"})
    void aLoginWhoseReplyStallsEndsAtTheDeadline(Stall stall) throws IOException {
        try (var vault = new StallingServer(stall)) {
            VaultClient client = connections(vault.address(), "approle").vault().orElseThrow();

            vault.callWithDeadlines(() -> assertThatThrownBy(client::logIn)
                    .isInstanceOf(Unavailable.class)
                    .hasMessageContaining("did not answer"));
        }
    }

    @Test
    void waitsAsLongAsRetryAfterSays() {
        Sources.Reader reader = serve(path -> calls.size() == 1 ? quota("1") : GONE);

        assertThat(reader.ask(LEASE)).isEqualTo(Answer.Absent.ofPath());
        assertThat(calls).hasSize(2);
        assertThat(calls.get(1)).isAfterOrEqualTo(calls.get(0).plusSeconds(1));
    }

    @Test
    void stopsWaitingForTheQuotaAtTheDeadline() {
        Sources.Reader reader = serve(path -> quota("8"));

        Answer answer = Deadline.in(Duration.ofMillis(500), Clock.systemUTC()).call(() -> reader.ask(LEASE));

        assertThat(answer).isInstanceOf(Answer.Unreachable.class);
        assertThat(calls).hasSizeLessThanOrEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {429, 503})
    void oneFailingMountHidesNothingElse(int status) {
        Sources.Reader reader = serve(path -> {
            if (path.startsWith("sys/internal/ui/mounts/")) {
                String mount = path.contains("busy") ? "team/busy/" : "team/calm/";
                return new Canned(
                        200, "{'data': {'path': '" + mount + "', 'type': 'kv', 'options': {'version': '2'}}}", null);
            }
            if (path.startsWith("team/")) {
                return path.contains("busy") ? new Canned(status, "{}", "60") : new Canned(404, "{'errors': []}", null);
            }
            return GONE;
        });

        for (int i = 0; i < 20; i++) {
            assertThat(reader.ask(new Question.AtPath("team/busy/" + i)))
                    .isInstanceOfSatisfying(
                            Answer.Unreachable.class,
                            answer -> assertThat(answer.rateLimited()).isEqualTo(status == 429));
        }

        assertThat(calls).as("it stopped asking that mount").hasSizeLessThan(10);
        assertThat(reader.ask(LEASE)).isEqualTo(Answer.Absent.ofPath());
        assertThat(reader.ask(new Question.AtPath("team/calm/app"))).isEqualTo(Answer.Absent.ofPath());
    }

    private static Canned quota(String retryAfter) {
        return new Canned(429, "{'errors': ['rate limit quota exceeded']}", retryAfter);
    }

    private Sources.Reader serve(Function<String, Canned> replies) {
        server.createContext("/", exchange -> {
            exchange.getRequestBody().readAllBytes();
            calls.add(Instant.now());
            Canned reply = replies.apply(exchange.getRequestURI().getPath().substring("/v1/".length()));
            if (reply.retryAfter() != null) {
                exchange.getResponseHeaders().set("Retry-After", reply.retryAfter());
            }
            exchange.sendResponseHeaders(reply.status(), 0);
            exchange.getResponseBody().write(reply.body().replace('\'', '"').getBytes(UTF_8));
            exchange.close();
        });
        server.start();
        return connections("http://127.0.0.1:" + server.getAddress().getPort(), "token")
                .sources()
                .open();
    }

    private static Connections connections(String address, String login) {
        return new Connections(Configuration.from(Map.of(
                "VAULT_ADDR", address,
                "VAULT_TOKEN", "token",
                "LEASEWATCH_VAULT_AUTH", login,
                "LEASEWATCH_VAULT_ROLE", "role",
                "LEASEWATCH_VAULT_SECRET_ID", "secret",
                "AWS_REGION", "us-east-1")));
    }
}
