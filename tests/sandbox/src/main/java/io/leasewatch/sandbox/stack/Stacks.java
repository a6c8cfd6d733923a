package io.leasewatch.sandbox.stack;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.sandbox.Checkout;
import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.aws.Account;
import io.leasewatch.sandbox.aws.AwsError;
import io.leasewatch.sandbox.aws.Gateway;
import io.leasewatch.sandbox.aws.Reply;
import io.leasewatch.sandbox.aws.Request;
import io.leasewatch.sandbox.iam.Grant;
import io.leasewatch.sandbox.iam.Rights;
import io.leasewatch.sandbox.lambda.Invocation;
import io.leasewatch.sandbox.lambda.LambdaFunction;
import io.leasewatch.sandbox.lambda.Runtimes;
import io.leasewatch.sandbox.process.Processes;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The account's stacks. It answers {@code cloudformation:CreateStack}, {@code DescribeStacks} and {@code lambda:Invoke}. */
public final class Stacks {
    private final Processes processes;
    private final Gateway aws;
    private final Runtimes runtimes;
    private final Map<String, Stack> stacks = new ConcurrentHashMap<>();
    private final Map<String, Source> sources = new ConcurrentHashMap<>();
    private final Map<String, Path> buckets = new ConcurrentHashMap<>();

    /** A stack's template, and where the file is that a function's {@code Code} names. */
    private record Source(JsonNode template, Function<JsonNode, Path> code) {}

    public Stacks(Processes processes, Gateway aws, Runtimes runtimes) {
        this.processes = processes;
        this.aws = aws;
        this.runtimes = runtimes;
        aws.handle("cloudformation:DescribeStacks", this::describe);
        aws.handle("cloudformation:CreateStack", this::create);
        aws.handle("lambda:Invoke", this::invoke);
    }

    /** Deploys {@code template.yaml} with just these parameters. Throws where CloudFormation would refuse them. */
    public Stack deploy(String name, Map<String, String> parameters) {
        // A role's name, which holds the stack's, has at most 64 characters.
        if (!name.matches("[A-Za-z][A-Za-z0-9-]{0,43}") || stacks.containsKey(name)) {
            throw new IllegalArgumentException(
                    name + " is taken, or is not a name of up to 44 letters, digits and hyphens.");
        }
        return provision(name, parameters, null);
    }

    /**
     * Changes a stack's parameters, and keeps those that are left out, as {@code sam deploy} does. Its table and queues
     * stay, and its triggers are off again.
     */
    public Stack update(String name, Map<String, String> changes) {
        Stack before = find(name).orElseThrow();
        Map<String, String> parameters = new HashMap<>(before.parameters());
        parameters.putAll(changes);
        before.close();
        return provision(name, parameters, before);
    }

    /** The stack of this name will have the template and the packaged functions of another checkout. */
    public void takeFrom(String name, Path checkout) {
        sources.put(name, sam(checkout.resolve("template.yaml")));
    }

    /** Deploys another of the checkout's templates. */
    public Stack deploy(String name, Path template, Map<String, String> parameters) {
        sources.put(name, sam(template));
        return deploy(name, parameters);
    }

    /** Lets a directory stand for a bucket in this Region, from which {@code CreateStack} takes templates and code. */
    public void bucket(String name, Path directory) {
        buckets.put(name, directory);
    }

    private Source sam(Path template) {
        return new Source(
                Template.expand(processes, template),
                code -> template.resolveSibling(code.path("S3Key").asText()));
    }

    private Path object(String bucket, String key) {
        return Optional.ofNullable(buckets.get(bucket))
                .map(directory -> directory.resolve(key))
                .filter(Files::isRegularFile)
                .orElseThrow(() -> new AwsError("ValidationError", "S3 error: there is no " + key + " in " + bucket));
    }

    /** As a StackSet creates its stacks: from a URL, and with no macro. */
    private Reply create(Request request) {
        URI url = URI.create(request.text("TemplateURL"));
        JsonNode template = Json.parse(Directories.read(object(
                url.getHost().replaceFirst("\\.s3\\..*", ""), url.getPath().substring(1))));
        if (template.has("Transform") || template.findValue("Fn::Transform") != null) {
            throw new AwsError("ValidationError", "Templates with transforms are not supported");
        }
        if (template.findValue("RoleName") != null && !request.body().contains("CAPABILITY_NAMED_IAM")) {
            throw new AwsError("InsufficientCapabilitiesException", "Requires capabilities : [CAPABILITY_NAMED_IAM]");
        }
        Map<String, String> parameters = new HashMap<>();
        for (int i = 1;
                !request.text("Parameters.member." + i + ".ParameterKey").isEmpty();
                i++) {
            parameters.put(
                    request.text("Parameters.member." + i + ".ParameterKey"),
                    request.text("Parameters.member." + i + ".ParameterValue"));
        }
        String name = request.text("StackName");
        sources.put(
                name,
                new Source(
                        template,
                        code -> object(
                                code.path("S3Bucket").asText(),
                                code.path("S3Key").asText())));
        deploy(name, parameters);
        return new Reply(
                200,
                Map.of("content-type", "text/xml"),
                "<CreateStackResponse><CreateStackResult><StackId>"
                        + aws.place().arn("cloudformation", "stack/" + name + "/0")
                        + "</StackId></CreateStackResult></CreateStackResponse>");
    }

    public Optional<Stack> find(String name) {
        return Optional.ofNullable(stacks.get(name));
    }

    private Stack provision(String name, Map<String, String> parameters, @Nullable Stack before) {
        Source source = sources.computeIfAbsent(name, unused -> sam(Checkout.file("template.yaml")));
        Stack stack = new Stack(processes, aws, runtimes, source.template(), name, parameters, before);
        stack.ofType("AWS::Lambda::Function")
                .forEach((id, properties) -> stack.function(id)
                        .code(
                                source.code().apply(properties.path("Code")),
                                properties.path("Handler").asText()));
        String bus = stack.parameters().getOrDefault("EventBusName", "default");
        if (!aws.admin("events:ListEventBuses", Json.object())
                .json()
                .findValuesAsText("Name")
                .contains(bus)) {
            aws.admin("events:CreateEventBus", Json.object("Name", bus));
        }
        stacks.put(name, stack);
        return stack;
    }

    public List<Stack> all() {
        return List.copyOf(stacks.values());
    }

    /** The content of the SSM document with this name. */
    public Optional<JsonNode> document(String name) {
        return all().stream()
                .flatMap(stack -> stack.ofType("AWS::SSM::Document").entrySet().stream()
                        .filter(document -> stack.ref(document.getKey()).equals(name)))
                .map(document -> document.getValue().path("Content"))
                .findFirst();
    }

    /** The grants that some stack has and that no stack has used. */
    public Set<Grant> unusedGrants() {
        List<Rights> roles = functions().map(LambdaFunction::rights).toList();
        Set<Grant> unused = new LinkedHashSet<>();
        roles.forEach(role -> unused.addAll(role.granted()));
        roles.forEach(role -> unused.removeAll(role.used()));
        return unused;
    }

    private Stream<LambdaFunction> functions() {
        return all().stream().flatMap(stack -> stack.functions().stream());
    }

    private Reply describe(Request request) {
        String name = request.text("StackName").replaceFirst("^arn:.*?:stack/([^/]+)/.*", "$1");
        List<Stack> found = all().stream()
                .filter(stack -> name.isEmpty() || stack.name().equals(name))
                .toList();
        if (found.isEmpty() && !name.isEmpty()) {
            throw new AwsError("ValidationError", "Stack with id " + name + " does not exist");
        }
        String members = found.stream()
                .map(stack -> "<member><StackName>" + stack.name()
                        + "</StackName><StackStatus>CREATE_COMPLETE</StackStatus>"
                        + pairs("Parameter", stack.parameters()) + pairs("Output", stack.outputs()) + "</member>")
                .collect(Collectors.joining());
        return new Reply(
                200,
                Map.of("content-type", "text/xml"),
                "<DescribeStacksResponse><DescribeStacksResult><Stacks>" + members
                        + "</Stacks></DescribeStacksResult></DescribeStacksResponse>");
    }

    private static String pairs(String kind, Map<String, String> values) {
        return values.entrySet().stream()
                .map(pair -> "<member><%1$sKey>%2$s</%1$sKey><%1$sValue>%3$s</%1$sValue></member>"
                        .formatted(kind, pair.getKey(), Reply.escapeXml(pair.getValue())))
                .collect(Collectors.joining("", "<" + kind + "s>", "</" + kind + "s>"));
    }

    private Reply invoke(Request request) {
        String name = request.text("FunctionName").replaceFirst("^.*:function:", "");
        LambdaFunction function = functions()
                .filter(candidate -> candidate.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new AwsError(
                        404,
                        "ResourceNotFoundException",
                        "Function not found: " + Account.arn("lambda", "function:" + name)));
        if (Invocation.isTooLarge(request.body())) {
            throw new AwsError(
                    413,
                    "RequestTooLargeException",
                    "Request must be smaller than 6291456 bytes for the InvokeFunction operation");
        }
        String payload = request.body().isEmpty() ? "{}" : request.body();
        if (request.headers().getOrDefault("x-amz-invocation-type", "").equals("Event")) {
            processes.thread("invoke", () -> function.invoke(payload));
            return new Reply(202, Map.of(), "");
        }
        Invocation result = function.invoke(payload);
        Map<String, String> headers =
                new HashMap<>(Map.of("content-type", "application/json", "x-amz-executed-version", "$LATEST"));
        if (result.failed()) {
            headers.put("x-amz-function-error", "Unhandled");
        }
        return new Reply(200, headers, result.payload());
    }
}
