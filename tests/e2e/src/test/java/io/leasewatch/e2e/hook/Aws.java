package io.leasewatch.e2e.hook;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** What a reporter talks to, on loopback: SQS, the orders table, and the ECS agent's credentials and metadata endpoints. */
final class Aws implements AutoCloseable {
    static final String ACCESS_KEY = "ASIATESTING";
    static final String SECRET_KEY = "not/a+real/key";
    static final String TOKEN = "not/a+real/token==";

    static final String TASK = "0123456789abcdef0123456789abcdef";

    enum Mood {
        ACCEPTS,
        DENIES,
        HANGS
    }

    record Message(String body, JsonNode receipt, String queueUrl, String token, String scope) {}

    final List<Message> messages = new CopyOnWriteArrayList<>();
    final AtomicInteger attempts = new AtomicInteger();
    volatile Mood mood = Mood.ACCEPTS;
    volatile String containers = "{\"Name\":\"app\"}";
    /** The text attributes of the task's item in the orders table. */
    final Map<String, String> item = new ConcurrentHashMap<>();

    final AtomicInteger reads = new AtomicInteger();
    private final HttpServer server;

    Aws() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            if ("DynamoDB_20120810.GetItem".equals(exchange.getRequestHeaders().getFirst("X-Amz-Target"))) {
                getItem(exchange);
            } else {
                sendMessage(exchange);
            }
        });
        server.createContext("/credentials", exchange -> {
            var allowed = "let-me-in".equals(exchange.getRequestHeaders().getFirst("Authorization"));
            var credentials = """
                    {"RoleArn":"arn:aws:iam::123456789012:role/app", "AccessKeyId" : "%s",
                     "SecretAccessKey":"%s","Token":"%s","Expiration":"2100-01-01T00:00:00Z"}
                    """.formatted(ACCESS_KEY, SECRET_KEY.replace("/", "\\/"), TOKEN);
            reply(exchange, allowed ? 200 : 401, allowed ? credentials : "");
        });
        server.createContext("/v4/task", exchange -> reply(exchange, 200, """
                {"Cluster":"arn:aws:ecs:us-east-1:123456789012:cluster/prod",
                 "TaskARN":"arn:aws:ecs:us-east-1:123456789012:task/prod/%s","Containers":[%s]}""".formatted(TASK, containers)));
        server.createContext("/v4", exchange -> reply(exchange, 200, """
                {"DockerId":"1","DockerName":"ecs-app-1","Name":"leasewatch"}"""));
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    private void getItem(HttpExchange exchange) throws IOException {
        var body = exchange.getRequestBody().readAllBytes();
        var json = new ObjectMapper();
        var request = json.readTree(body);
        var answer = json.createObjectNode();
        if (request.at("/Key/task/S").asText().equals(TASK)) {
            item.forEach((name, text) ->
                    answer.withObjectProperty("Item").putObject(name).put("S", text));
        }
        boolean allowed = Signatures.verify(exchange, body, ACCESS_KEY, SECRET_KEY)
                        .filter(scope -> scope.contains("/dynamodb/"))
                        .isPresent()
                && request.path("TableName").asText().equals("orders");
        reads.incrementAndGet();
        reply(exchange, allowed ? 200 : 400, allowed ? answer.toString() : "{\"__type\":\"AccessDeniedException\"}");
    }

    private void sendMessage(HttpExchange exchange) throws IOException {
        var body = exchange.getRequestBody().readAllBytes();
        var now = mood;
        attempts.incrementAndGet();
        if (now == Mood.HANGS) {
            return;
        }
        var form = form(body);
        var scope = Signatures.verify(exchange, body, ACCESS_KEY, SECRET_KEY);
        if (now == Mood.DENIES || scope.isEmpty() || !"SendMessage".equals(form.get("Action"))) {
            var code = scope.isEmpty() ? "SignatureDoesNotMatch" : "AccessDenied";
            var error = "<ErrorResponse><Error><Code>%s</Code><Message>%s</Message></Error></ErrorResponse>";
            reply(exchange, 403, error.formatted(code, TOKEN));
            return;
        }
        var text = form.get("MessageBody");
        var token = exchange.getRequestHeaders().getFirst("X-Amz-Security-Token");
        messages.add(new Message(text, new ObjectMapper().readTree(text), form.get("QueueUrl"), token, scope.get()));
        reply(exchange, 200, "<SendMessageResponse/>");
    }

    private static Map<String, String> form(byte[] body) {
        var form = new HashMap<String, String>();
        for (var pair : new String(body, UTF_8).split("&", -1)) {
            var parts = pair.split("=", 2);
            form.put(parts[0], URLDecoder.decode(parts[1], UTF_8));
        }
        return form;
    }

    private static void reply(HttpExchange exchange, int status, String text) throws IOException {
        try (exchange) {
            exchange.sendResponseHeaders(status, 0);
            exchange.getResponseBody().write(text.getBytes(UTF_8));
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
