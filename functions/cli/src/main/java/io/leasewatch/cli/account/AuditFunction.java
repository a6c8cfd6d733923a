package io.leasewatch.cli.account;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.adapters.Connections;
import io.leasewatch.adapters.aws.AwsClients;
import io.leasewatch.adapters.aws.AwsErrors;
import io.leasewatch.core.Unavailable;
import io.leasewatch.core.UserError;
import io.leasewatch.core.audit.Pages;
import io.leasewatch.core.audit.Report;
import io.leasewatch.core.leak.Holders;
import io.leasewatch.core.leak.HoldersReport;
import io.leasewatch.core.text.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.services.lambda.LambdaClient;
import software.amazon.awssdk.services.lambda.LambdaClientBuilder;
import software.amazon.awssdk.services.lambda.model.InvokeResponse;

/** The deployed audit function, which answers a page at a time. */
final class AuditFunction implements Look {
    /** Lambda says nothing until the function returns, which may take its whole timeout. */
    private static final Duration PATIENCE = Duration.ofMinutes(16);

    /** From a request to its reply, both JSON. */
    private final Function<String, String> invoke;

    private final List<String> clusters;
    private final AtomicInteger received = new AtomicInteger();

    AuditFunction(Function<String, String> invoke, List<String> clusters) {
        this.clusters = clusters;
        this.invoke = invoke;
    }

    static AuditFunction of(Stack stack, Connections connections, List<String> clusters) {
        String name = stack.output("AuditFunctionName");
        AwsClients aws = connections.aws();
        LambdaClientBuilder builder = LambdaClient.builder()
                .region(aws.region())
                .credentialsProvider(aws.credentials())
                .httpClientBuilder(UrlConnectionHttpClient.builder().socketTimeout(PATIENCE));
        connections.configuration().address("AWS_ENDPOINT_URL").ifPresent(builder::endpointOverride);
        LambdaClient lambda = builder.build();
        return new AuditFunction(
                request -> {
                    InvokeResponse response = AwsErrors.call(
                            "lambda:InvokeFunction",
                            () -> lambda.invoke(
                                    call -> call.functionName(name).payload(SdkBytes.fromUtf8String(request))));
                    String reply = response.payload().asUtf8String();
                    if (response.functionError() != null) {
                        throw new Unavailable("the audit function failed: "
                                + Json.tree(reply)
                                        .map(error -> error.path("errorMessage").asText())
                                        .filter(message -> !message.isBlank())
                                        .orElse("see its log"));
                    }
                    return reply;
                },
                clusters);
    }

    @Override
    public Report audit() {
        List<Report> pages = new ArrayList<>();
        Map<String, Object> request = new TreeMap<>(clusters.isEmpty() ? Map.of() : Map.of("clusters", clusters));
        String after = "";
        while (true) {
            Report page = read(invoke.apply(Json.write(request)));
            pages.add(page);
            received.addAndGet(page.tasks().size() + page.unwatched().size());
            String next = page.next();
            if (next == null) {
                return Pages.join(pages);
            }
            if (next.compareTo(after) <= 0) {
                throw new Unavailable(
                        "the audit function's pages do not advance; use the same version of the CLI as of the stack");
            }
            after = next;
            request.put("after", after);
        }
    }

    @Override
    public HoldersReport holders(Holders.Query query) {
        Map<String, Object> request =
                new TreeMap<>(Map.of("holders", query.path().toString(), "clusters", clusters));
        Optional.ofNullable(query.before()).ifPresent(time -> request.put("before", time.toString()));
        var unreadable = new Unavailable(
                "the audit function's reply is not a list of holders; use the same version of the CLI as of the stack");
        JsonNode reply = Json.tree(invoke.apply(Json.write(request))).orElseThrow(() -> unreadable);
        if (reply.path("schema").asInt() != HoldersReport.SCHEMA
                || !Stream.of("holders", "possible", "gaps", "sources").allMatch(reply::hasNonNull)) {
            throw unreadable;
        }
        try {
            return Json.MAPPER.treeToValue(reply, HoldersReport.class);
        } catch (JsonProcessingException e) {
            throw unreadable;
        }
    }

    @Override
    public int tasksRead() {
        return received.get();
    }

    private static Report read(String reply) {
        var unreadable =
                new Unavailable("the audit function's reply is not a report; check that the stack is leasewatch's");
        JsonNode page =
                Json.tree(reply).filter(json -> json.path("schema").isInt()).orElseThrow(() -> unreadable);
        if (page.path("schema").asInt() != Report.SCHEMA) {
            throw new UserError(
                    "the stack reports in schema %s and this CLI reads %d; use the same version of the CLI as of the stack"
                            .formatted(page.path("schema"), Report.SCHEMA));
        }
        if (!Stream.of("generatedAt", "tasks", "unwatched", "gaps").allMatch(page::hasNonNull)) {
            throw unreadable;
        }
        try {
            return Json.MAPPER.treeToValue(page, Report.class);
        } catch (JsonProcessingException e) {
            throw unreadable;
        }
    }
}
