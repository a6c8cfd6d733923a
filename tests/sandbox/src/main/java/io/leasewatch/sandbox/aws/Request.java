package io.leasewatch.sandbox.aws;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.process.Server;
import java.io.IOException;
import java.net.URI;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A call to AWS.
 *
 * @param service the signing name, such as {@code ecs} or {@code events}
 * @param headers with names in lower case
 * @param input the JSON body; for the query protocol, an object of the form's fields
 */
public record Request(
        Caller caller,
        String service,
        String action,
        String method,
        String path,
        Map<String, String> headers,
        String body,
        JsonNode input) {
    private static final Pattern SCOPE = Pattern.compile("Credential=([^/]+)/[^/]+/([^/]+)/([^/]+)/");
    private static final Map<String, String> JSON_TARGETS = Map.of(
            "dynamodb",
            "DynamoDB_20120810",
            "ecr",
            "AmazonEC2ContainerRegistry_V20150921",
            "ecs",
            "AmazonEC2ContainerServiceV20141113",
            "events",
            "AWSEvents",
            "kms",
            "TrentService",
            "logs",
            "Logs_20140328",
            "secretsmanager",
            "secretsmanager",
            "sqs",
            "AmazonSQS",
            "ssm",
            "AmazonSSM");

    /** Such as {@code ecs:StopTask}. */
    public String name() {
        return service + ":" + action;
    }

    /** The caller's account, and the Region that the call was signed for. */
    public Place place() {
        Matcher scope = SCOPE.matcher(headers.getOrDefault("authorization", ""));
        return new Place(caller.account(), scope.find() ? scope.group(2) : Account.REGION);
    }

    /** A top-level field of the input, or nothing. */
    public String text(String field) {
        return input.path(field).asText("");
    }

    /** The same JSON call with another input. */
    public Request withInput(JsonNode changed) {
        return new Request(caller, service, action, method, path, headers, changed.toString(), changed);
    }

    boolean isQuery() {
        return !headers.containsKey("x-amz-target") && !service.equals("lambda") && !service.equals("vpc-lattice");
    }

    @Override
    public String toString() {
        return name() + " by " + caller;
    }

    /** Reads a request off the wire. An unsigned one gives nothing. */
    static Optional<Request> read(HttpExchange exchange, Function<String, Caller> callers) throws IOException {
        Map<String, String> headers = new HashMap<>();
        exchange.getRequestHeaders()
                .forEach((name, values) -> headers.put(name.toLowerCase(Locale.ROOT), values.get(0)));
        String body = Server.body(exchange);
        Matcher scope = SCOPE.matcher(headers.getOrDefault("authorization", ""));
        if (!scope.find()) {
            return Optional.empty();
        }
        String service = scope.group(3);
        URI uri = exchange.getRequestURI();
        String target = headers.get("x-amz-target");
        JsonNode input;
        String action;
        if (target != null) {
            input = Json.parse(body);
            action = target.substring(target.lastIndexOf('.') + 1);
        } else if (service.equals("lambda")) {
            Matcher invoke =
                    Pattern.compile("/2015-03-31/functions/(.+)/invocations").matcher(uri.getPath());
            action = invoke.matches() ? "Invoke" : "Unknown";
            input = Json.object("FunctionName", invoke.matches() ? invoke.group(1) : "");
        } else if (service.equals("vpc-lattice")) {
            Matcher list = Pattern.compile("/targetgroups/(.+)/listtargets").matcher(uri.getPath());
            action = list.matches() ? "ListTargets" : "Unknown";
            input = form(Objects.toString(uri.getRawQuery(), ""))
                    .put("targetGroupIdentifier", list.matches() ? list.group(1) : "");
        } else {
            input = form(body + "&" + Objects.toString(uri.getRawQuery(), ""));
            action = input.path("Action").asText();
        }
        return Optional.of(new Request(
                callers.apply(scope.group(1)),
                service,
                action,
                exchange.getRequestMethod(),
                uri.toString(),
                headers,
                body,
                input));
    }

    /** The request that an SDK would send. For a query service, the input's fields must be flat. */
    static Request of(Caller caller, String region, String name, JsonNode input) {
        String service = name.substring(0, name.indexOf(':'));
        String action = name.substring(name.indexOf(':') + 1);
        Map<String, String> headers = new HashMap<>();
        headers.put(
                "authorization",
                "AWS4-HMAC-SHA256 Credential=%s/20260101/%s/%s/aws4_request, SignedHeaders=host, Signature=0"
                        .formatted(caller.accessKey(), region, service));
        String body = input.toString();
        if (JSON_TARGETS.containsKey(service)) {
            headers.put("x-amz-target", JSON_TARGETS.get(service) + "." + action);
            headers.put("content-type", "application/x-amz-json-1.0");
        } else {
            headers.put("content-type", "application/x-www-form-urlencoded");
            body = "Action=" + action
                    + input.propertyStream()
                            .map(field -> "&" + field.getKey() + "="
                                    + URLEncoder.encode(field.getValue().asText(), StandardCharsets.UTF_8))
                            .collect(Collectors.joining());
        }
        return new Request(caller, service, action, "POST", "/", headers, body, input);
    }

    private static ObjectNode form(String encoded) {
        ObjectNode fields = Json.object();
        for (String pair : encoded.split("&", -1)) {
            int equals = pair.indexOf('=');
            if (equals > 0) {
                fields.put(
                        URLDecoder.decode(pair.substring(0, equals), StandardCharsets.UTF_8),
                        URLDecoder.decode(pair.substring(equals + 1), StandardCharsets.UTF_8));
            }
        }
        return fields;
    }
}
