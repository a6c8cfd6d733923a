package io.leasewatch.sandbox.stack;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.aws.BusEvent;
import io.leasewatch.sandbox.aws.Caller;
import io.leasewatch.sandbox.aws.Calls;
import io.leasewatch.sandbox.aws.Gateway;
import io.leasewatch.sandbox.iam.Rights;
import io.leasewatch.sandbox.lambda.EventRule;
import io.leasewatch.sandbox.lambda.LambdaFunction;
import io.leasewatch.sandbox.lambda.Runtimes;
import io.leasewatch.sandbox.lambda.Schedule;
import io.leasewatch.sandbox.lambda.SqsTrigger;
import io.leasewatch.sandbox.process.Processes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A deployed stack. Its functions start when first invoked, and its triggers are off until a test starts them. */
public final class Stack implements AutoCloseable {
    private final Processes processes;
    private final Gateway aws;
    private final String name;
    private final Map<String, String> parameters;
    private final Provisioner provisioner;
    private final Map<String, JsonNode> resources;
    private final Map<String, String> outputs = new LinkedHashMap<>();
    private final Map<String, LambdaFunction> functions = new LinkedHashMap<>();
    private final Map<String, SqsTrigger> triggers = new LinkedHashMap<>();
    private final Map<String, Schedule> schedules = new LinkedHashMap<>();
    private final Map<String, EventRule> rules = new LinkedHashMap<>();

    Stack(
            Processes processes,
            Gateway aws,
            Runtimes runtimes,
            JsonNode template,
            String name,
            Map<String, String> given,
            @Nullable Stack before) {
        this.processes = processes;
        this.aws = aws;
        this.name = name;
        parameters = Parameters.resolve(template.path("Parameters"), given);
        provisioner = new Provisioner(aws, template, name, parameters);
        if (before != null) {
            provisioner.keep(before.provisioner);
        }
        resources = provisioner.createAll();
        Intrinsics intrinsics = provisioner.intrinsics();
        template.path("Outputs").forEachEntry((key, output) -> {
            if (intrinsics.exists(output)) {
                outputs.put(key, intrinsics.resolve(output.path("Value")).asText());
            }
        });
        ofType("AWS::Lambda::Function").forEach((id, properties) -> {
            Rights rights = provisioner.rights(
                    provisioner.logicalId(properties.path("Role").asText()));
            functions.put(id, new LambdaFunction(runtimes, aws, ref(id), properties, rights));
        });
        ofType("AWS::Lambda::EventSourceMapping").values().forEach(this::addTrigger);
        ofType("AWS::Events::Rule").forEach(this::addSchedules);
        ofType("AWS::Events::Rule").forEach(this::addRule);
    }

    public String name() {
        return name;
    }

    /** Every parameter, given or default. */
    public Map<String, String> parameters() {
        return Collections.unmodifiableMap(parameters);
    }

    public Map<String, String> outputs() {
        return Collections.unmodifiableMap(outputs);
    }

    /** One output, such as {@code TableName}. */
    public String output(String key) {
        return find(outputs, key, "output");
    }

    /** What {@code Ref} gives for a resource: a table's name, a queue's URL, a secret's ARN. */
    public String ref(String logicalId) {
        find(resources, logicalId, "resource");
        return provisioner.attribute(logicalId, "");
    }

    /** What one of its roles may do, for a role that no function of its own has. */
    public Rights rights(String roleLogicalId) {
        return provisioner.rights(roleLogicalId);
    }

    /** The types of the resources that it created. */
    public List<String> types() {
        return resources.values().stream()
                .map(resource -> resource.path("Type").asText())
                .distinct()
                .toList();
    }

    /** The resolved properties of each resource of a type, by logical id. */
    public Map<String, JsonNode> ofType(String type) {
        Map<String, JsonNode> found = new LinkedHashMap<>();
        resources.forEach((id, resource) -> {
            if (resource.path("Type").asText().equals(type)) {
                found.put(id, resource.path("Properties"));
            }
        });
        return found;
    }

    /** A function by its logical id, such as {@code SweepFunction}. */
    public LambdaFunction function(String logicalId) {
        return find(functions, logicalId, "function");
    }

    public List<LambdaFunction> functions() {
        return List.copyOf(functions.values());
    }

    /** The event source of a queue, such as {@code ReceiptQueue}. */
    public SqsTrigger trigger(String queueLogicalId) {
        return find(triggers, queueLogicalId, "trigger on");
    }

    /** The schedule of a function, such as {@code SweepFunction}. */
    public Schedule schedule(String functionLogicalId) {
        return find(schedules, functionLogicalId, "schedule for");
    }

    /** A rule that has an event pattern, such as {@code NotifyRule}. */
    public EventRule rule(String logicalId) {
        return find(rules, logicalId, "rule");
    }

    /** The events that its functions have put on the bus. */
    public List<BusEvent> events() {
        return aws.events().stream().filter(event -> isOwn(event.caller())).toList();
    }

    /** The calls that its functions and their triggers have made. */
    public Calls calls() {
        return aws.calls().where(call -> isOwn(call.caller()));
    }

    /** All that its functions have logged. */
    public String logs() {
        return functions().stream().map(LambdaFunction::logs).collect(Collectors.joining());
    }

    /** Every item of its table, in DynamoDB's JSON. */
    public List<JsonNode> items() {
        List<JsonNode> items = new ArrayList<>();
        JsonNode from = null;
        do {
            JsonNode page = aws.admin(
                            "dynamodb:Scan", Json.object("TableName", ref("Table"), "ExclusiveStartKey", from))
                    .json();
            page.path("Items").forEach(items::add);
            from = page.get("LastEvaluatedKey");
        } while (from != null);
        return items;
    }

    /** Each call that a function tried and its role did not grant. */
    public List<String> violations() {
        return functions().stream()
                .flatMap(function ->
                        function.rights().violations().stream().map(access -> function.name() + ": " + access))
                .toList();
    }

    /** Switches off the triggers and ends the functions' processes. The table and the queues stay. */
    @Override
    public void close() {
        schedules.values().forEach(Schedule::stop);
        triggers.values().forEach(SqsTrigger::stop);
        functions().forEach(LambdaFunction::kill);
    }

    private void addTrigger(JsonNode mapping) {
        LambdaFunction function =
                function(provisioner.logicalId(mapping.path("FunctionName").asText()));
        triggers.put(
                provisioner.logicalId(mapping.path("EventSourceArn").asText()),
                new SqsTrigger(processes, aws, function, mapping));
    }

    private void addSchedules(String ruleId, JsonNode rule) {
        if (rule.has("ScheduleExpression")) {
            for (JsonNode target : rule.path("Targets")) {
                String id = provisioner.logicalId(target.path("Arn").asText());
                schedules.put(id, new Schedule(processes, function(id), provisioner.attribute(ruleId, "Arn"), target));
            }
        }
    }

    private void addRule(String ruleId, JsonNode rule) {
        if (rule.has("EventPattern")) {
            String id = provisioner.logicalId(rule.at("/Targets/0/Arn").asText());
            String deadLetters = find(resources, id, "resource")
                    .at("/Properties/DeadLetterConfig/TargetArn")
                    .asText();
            rules.put(ruleId, new EventRule(aws, function(id), rule, deadLetters));
        }
    }

    private boolean isOwn(Caller caller) {
        return functions.values().stream()
                .anyMatch(function -> function.caller().equals(caller));
    }

    private <T> T find(Map<String, T> map, String key, String kind) {
        T found = map.get(key);
        if (found == null) {
            throw new IllegalArgumentException(name + " has no " + kind + " " + key + ". It has " + map.keySet());
        }
        return found;
    }
}
