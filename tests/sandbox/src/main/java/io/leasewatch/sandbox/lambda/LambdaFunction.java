package io.leasewatch.sandbox.lambda;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.sandbox.Checkout;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.aws.Caller;
import io.leasewatch.sandbox.aws.Gateway;
import io.leasewatch.sandbox.iam.Access;
import io.leasewatch.sandbox.iam.Rights;
import io.leasewatch.sandbox.process.Child;
import io.leasewatch.sandbox.process.Launch;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A function with the handler, environment, timeout and role that the template gives it. An invocation takes an idle
 * instance or starts one. A changed setting holds for the instances that start after it; {@link #kill} ends the rest.
 */
public final class LambdaFunction {
    private final Runtimes runtimes;
    private final Gateway aws;
    private final String name;
    private final JsonNode properties;
    private final Rights rights;
    private final Caller caller;
    private final Map<String, String> environment;
    private final List<String> options = new CopyOnWriteArrayList<>();
    private final List<Instance> instances = new CopyOnWriteArrayList<>();
    private final Deque<Instance> idle = new ConcurrentLinkedDeque<>();
    private final Collection<Invocation> invocations = new ConcurrentLinkedQueue<>();
    private volatile Path javaHome =
            Path.of(System.getProperty("leasewatch.function.java", System.getProperty("java.home")));
    private volatile @Nullable Path code;
    private volatile String handler;
    private volatile Duration timeout;

    /** From the resolved properties of an {@code AWS::Lambda::Function}. */
    public LambdaFunction(Runtimes runtimes, Gateway aws, String name, JsonNode properties, Rights rights) {
        this.runtimes = runtimes;
        this.aws = aws;
        this.name = name;
        this.properties = properties;
        this.rights = rights;
        handler = properties.path("Handler").asText();
        timeout = Duration.ofSeconds(properties.path("Timeout").asInt(3));
        environment = new ConcurrentHashMap<>(Json.stringMap(properties.at("/Environment/Variables")));
        if (properties.at("/LoggingConfig/LogFormat").asText().equals("JSON")) {
            environment.put("AWS_LAMBDA_LOG_FORMAT", "JSON");
        }
        caller = aws.identities().assume(properties.path("Role").asText(), name);
        aws.identities().restrict(caller, rights);
        options.add("-Xmx" + memory() * 85 / 100 + "m"); // Lambda leaves about this much for the heap.
    }

    public String name() {
        return name;
    }

    /** Who its calls come from, to count them or aim a fault at them. */
    public Caller caller() {
        return caller;
    }

    /** What its role grants, and what it has used and tried. */
    public Rights rights() {
        return rights;
    }

    /** The variables from the template. */
    public Map<String, String> environment() {
        return Map.copyOf(environment);
    }

    /** Sets a variable. */
    public LambdaFunction env(String variable, String value) {
        environment.put(variable, value);
        return this;
    }

    /** Sets the largest heap. */
    public LambdaFunction heap(int megabytes) {
        return jvmOptions("-Xmx" + megabytes + "m");
    }

    /** Adds JVM options, which win over the defaults: C1 only, and the serial collector. */
    public LambdaFunction jvmOptions(String... more) {
        options.addAll(List.of(more));
        return this;
    }

    /** Runs it on another JDK than {@code leasewatch.function.java}, or than this JVM's. */
    public LambdaFunction javaHome(Path home) {
        javaHome = home;
        return this;
    }

    /** Runs another handler, from a jar or a directory of classes, under the same role. */
    public LambdaFunction code(Path jarOrClasses, String otherHandler) {
        code = jarOrClasses;
        handler = otherHandler;
        return this;
    }

    /** Sets the time after which an invocation is killed. */
    public LambdaFunction timeout(Duration limit) {
        timeout = limit;
        return this;
    }

    /** Invokes it and waits. Calls from several threads run at once, each on its own instance. */
    public Invocation invoke(String event) {
        Instance instance = idle.poll();
        while (instance != null && !instance.child().isAlive()) {
            instance = idle.poll();
        }
        if (instance == null) {
            instance = start();
        }
        Invocation invocation = instance.invoke(event, timeout);
        writeLog("logs:PutLogEvents");
        idle.push(instance);
        invocations.add(invocation);
        return invocation;
    }

    /** Kills every instance, busy or idle, and returns when they are gone. The next invocation starts cold. */
    public void kill() {
        instances.forEach(Instance::kill);
    }

    /** The invocations that have ended, in that order. */
    public List<Invocation> invocations() {
        return List.copyOf(invocations);
    }

    /** The JVMs that are alive. */
    public List<ProcessHandle> processes() {
        return instances.stream()
                .map(Instance::child)
                .filter(Child::isAlive)
                .map(Child::handle)
                .toList();
    }

    /** All that its instances have printed, one instance after another. */
    public String logs() {
        return instances.stream().map(instance -> instance.child().output()).collect(Collectors.joining());
    }

    private Instance start() {
        Path jar = Optional.ofNullable(code)
                .orElseGet(() -> Checkout.file(properties.at("/Code/S3Key").asText()));
        Path taskRoot = runtimes.processes.directory("function");
        Launch launch = runtimes.processes
                .launch("function", runtimes.command(javaHome, options, jar, handler))
                .in(taskRoot)
                .env(environment)
                .env(aws.environment(caller))
                .env(Map.of(
                        "_HANDLER",
                        handler,
                        "TZ",
                        ":UTC",
                        "LAMBDA_TASK_ROOT",
                        taskRoot.toString(),
                        "AWS_EXECUTION_ENV",
                        "AWS_Lambda_" + properties.path("Runtime").asText(),
                        "AWS_LAMBDA_FUNCTION_NAME",
                        name,
                        "AWS_LAMBDA_FUNCTION_VERSION",
                        "$LATEST",
                        "AWS_LAMBDA_FUNCTION_MEMORY_SIZE",
                        "" + memory(),
                        "AWS_LAMBDA_INITIALIZATION_TYPE",
                        "on-demand",
                        "AWS_LAMBDA_LOG_GROUP_NAME",
                        logGroup(),
                        "AWS_LAMBDA_LOG_STREAM_NAME",
                        name));
        writeLog("logs:CreateLogStream");
        Instance instance = new Instance(runtimes.processes, aws.place().arn("lambda", "function:" + name), launch);
        instances.add(instance);
        return instance;
    }

    private void writeLog(String action) {
        aws.identities()
                .authorize(
                        caller,
                        Access.of(action, aws.place().arn("logs", "log-group:" + logGroup() + ":log-stream:" + name)));
    }

    private String logGroup() {
        return properties.at("/LoggingConfig/LogGroup").asText("/aws/lambda/" + name);
    }

    private int memory() {
        return properties.path("MemorySize").asInt(128);
    }
}
