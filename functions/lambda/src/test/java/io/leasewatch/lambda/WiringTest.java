package io.leasewatch.lambda;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.amazonaws.services.lambda.runtime.Context;
import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import io.leasewatch.adapters.Configuration;
import io.leasewatch.core.UserError;
import io.leasewatch.core.text.Json;
import io.micronaut.context.ApplicationContext;
import io.micronaut.context.annotation.Factory;
import io.micronaut.context.annotation.Replaces;
import io.micronaut.test.extensions.junit5.annotation.MicronautTest;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each handler with the real beans behind it, in an account that holds nothing. */
@MicronautTest(contextBuilder = ApplicationBuilder.class)
class WiringTest {
    private static final String SCHEDULED = """
            {"version": "0", "source": "aws.events", "detail-type": "Scheduled Event", "time": "2026-01-01T00:00:00Z",
             "resources": ["arn:aws:events:us-east-1:123456789012:rule/each-minute"], "detail": {}}""";

    /** Answers every AWS call with an empty result, and notes its name. */
    @Factory
    static class EmptyAccount {
        final List<String> calls = new CopyOnWriteArrayList<>();
        private final HttpServer server;

        EmptyAccount() throws IOException {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
            server.createContext("/", exchange -> {
                String target = exchange.getRequestHeaders().getFirst("X-Amz-Target");
                String request = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
                // SNS names its action in a form, and answers in XML.
                calls.add(
                        target == null
                                ? request.replaceFirst("Action=(\\w+).*", "$1")
                                : target.replaceFirst(".*\\.", ""));
                byte[] reply = (target == null ? "<Response><Result/></Response>" : "{}").getBytes(UTF_8);
                exchange.sendResponseHeaders(200, reply.length);
                exchange.getResponseBody().write(reply);
                exchange.close();
            });
            server.start();
        }

        @Singleton
        @Replaces(Configuration.class)
        Configuration configuration() {
            String address = "http://127.0.0.1:" + server.getAddress().getPort();
            return Configuration.from(Map.of(
                    "AWS_ENDPOINT_URL",
                    address,
                    "AWS_REGION",
                    "us-east-1",
                    "AWS_ACCESS_KEY_ID",
                    "testing",
                    "AWS_SECRET_ACCESS_KEY",
                    "testing",
                    "LEASEWATCH_CLUSTERS",
                    "prod",
                    "LEASEWATCH_TABLE",
                    "table",
                    "LEASEWATCH_ALARM_TOPIC",
                    "arn:aws:sns:us-east-1:123456789012:alarms",
                    "LEASEWATCH_NOTIFY_DEAD_LETTERS",
                    address + "/1/dead",
                    "LEASEWATCH_WAKE_QUEUE",
                    address + "/1/wake",
                    "LEASEWATCH_PULSE_QUEUE",
                    address + "/1/pulse"));
        }

        @PreDestroy
        void close() {
            server.stop(0);
        }
    }

    @Inject
    ApplicationContext application;

    @Inject
    EmptyAccount account;

    @BeforeEach
    void forgetEarlierCalls() {
        account.calls.clear();
    }

    @ParameterizedTest
    @ValueSource(strings = {SCHEDULED, "{}"})
    void sweepsEverythingOnTheScheduleOrByHand(String event) throws IOException {
        JsonNode reply = invoke(new SweepHandler(application), event);

        assertThat(reply.required("full").asBoolean()).isTrue();
        assertThat(account.calls).contains("ListTasks");
    }

    @Test
    void dropsAWakeUpThatItCannotReadAndSweepsNothing() throws IOException {
        assertThat(invoke(new SweepHandler(application), batchOf("?"))).hasToString("{\"batchItemFailures\":[]}");
        assertThat(account.calls).isEmpty();
    }

    @Test
    void storesAReceipt() throws IOException {
        String receipt = "{\"v\": 1, \"seq\": 1, \"heartbeat\": 3600, \"files\": []}";

        assertThat(invoke(new ReceiveHandler(application), batchOf(receipt))).hasToString("{\"batchItemFailures\":[]}");
        assertThat(account.calls).containsAnyOf("PutItem", "UpdateItem");
    }

    @Test
    void queuesTicksOnTheScheduleButNotOnATick() throws IOException {
        invoke(new PulseHandler(application), batchOf("{\"v\":1}"));
        assertThat(account.calls).contains("Query").doesNotContain("SendMessageBatch");

        invoke(new PulseHandler(application), SCHEDULED);
        assertThat(account.calls).contains("SendMessageBatch");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{}", "{\"clusters\": \"prod\"}", "{\"clusters\": [\"prod\"], \"after\": null}"})
    void audits(String request) throws IOException {
        assertThat(invoke(new AuditHandler(application), request).required("tasks"))
                .isEmpty();
        assertThat(account.calls).contains("ListTasks");
    }

    @Test
    void publishesAnEventAboutARiskAndRefusesAnyOther() throws IOException {
        String event = """
                {"account": "123456789012", "region": "us-east-1", "detail": {"schema": 1, "type": "%s", "stack": "lw",
                 "at": "2026-01-01T00:00:00Z", "cluster": "prod", "service": "api", "detail": "its lease is gone"}}""";

        assertThatThrownBy(() -> invoke(new NotifyHandler(application), event.formatted("action-taken")))
                .isInstanceOf(UserError.class);
        assertThat(account.calls).isEmpty();

        assertThat(invoke(new NotifyHandler(application), event.formatted("at-risk"))
                        .required("delivered"))
                .hasSize(1);
        // After the page, it notes that the topic got it, and that the page's end is to go there.
        assertThat(account.calls).containsExactly("PutItem", "Query", "Publish", "PutItem", "PutItem", "DeleteItem");
    }

    @Test
    void deliversTheDeadLettersByHand() throws IOException {
        assertThat(invoke(new NotifyHandler(application), "{}").required("more").asBoolean())
                .isFalse();
        assertThat(account.calls).containsExactly("ReceiveMessage");
    }

    @Test
    void refusesAnAuditOfAnotherClusterOrWithAMisspeltField() {
        assertThatThrownBy(() -> invoke(new AuditHandler(application), "{\"clusters\": [\"test\"]}"))
                .hasMessageContaining("does not watch");
        assertThatThrownBy(() -> invoke(new AuditHandler(application), "{\"cluster\": [\"prod\"]}"))
                .isInstanceOf(UserError.class)
                .hasMessageContaining("clusters");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "lease-id", "{\"Records\": [lease-id", "{} {}", "null", "[]", "\"lease-id\""})
    void refusesAnEventThatIsNotAJsonObjectWithoutQuotingIt(String event) {
        for (Handler handler : List.of(
                new SweepHandler(application),
                new PulseHandler(application),
                new ReceiveHandler(application),
                new NotifyHandler(application),
                new AuditHandler(application))) {
            assertThatThrownBy(() -> invoke(handler, event))
                    .isInstanceOf(UserError.class)
                    .hasMessageContaining("not a JSON object")
                    .hasMessageNotContaining("lease-id")
                    .hasNoCause();
        }
        assertThat(account.calls).isEmpty();
    }

    @Test
    void buildsOnlyTheFunctionThatAHandlerRuns() {
        try (ApplicationContext own = new ApplicationBuilder().build()) {
            new ReceiveHandler(own).close();

            assertThat(own.getActiveBeanRegistrations(Invocable.class))
                    .singleElement()
                    .satisfies(built -> assertThat(built.getBean()).isInstanceOf(ReceiveFunction.class));
        }
    }

    @Test
    void keepsNothingFromOneInvocationToTheNext() throws IOException {
        var handler = new ReceiveHandler(application);
        invoke(handler, "{}");
        int beans = application.getBeanDefinitionReferences().size();

        invoke(handler, "{}");

        assertThat(application.getBeanDefinitionReferences()).hasSize(beans);
    }

    private static String batchOf(String body) {
        return """
                {"Records": [{"messageId": "m1", "receiptHandle": "h1", "body": %s, "eventSource": "aws:sqs",
                  "attributes": {"ApproximateReceiveCount": "1", "SentTimestamp": "1767225600000",
                                 "SenderId": "AROAEXAMPLEEXAMPLE123:0123456789abcdef0123456789abcdef"},
                  "messageAttributes": {"a": {"binaryValue": "not base 64!", "dataType": "Binary"}}}]}""".formatted(Json.write(body));
    }

    private static JsonNode invoke(Handler handler, String event) throws IOException {
        var context = (Context) Proxy.newProxyInstance(
                Context.class.getClassLoader(),
                new Class<?>[] {Context.class},
                (proxy, method, arguments) -> switch (method.getName()) {
                    case "getFunctionName" -> "function";
                    case "getRemainingTimeInMillis", "getMemoryLimitInMB", "hashCode" -> 60_000;
                    default -> null;
                });
        var output = new ByteArrayOutputStream();
        handler.handleRequest(new ByteArrayInputStream(event.getBytes(UTF_8)), output, context);
        return Json.MAPPER.readTree(output.toByteArray());
    }
}
