package io.leasewatch.e2e.kinds;

import static io.leasewatch.sandbox.app.AppTask.AGENT;
import static java.time.Duration.ofDays;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.cli.adopt.AdoptCommand;
import io.leasewatch.core.audit.TaskReport;
import io.leasewatch.e2e.Watchdog;
import io.leasewatch.e2e.onboard.Commands;
import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.app.AppTask;
import io.leasewatch.sandbox.aws.Account;
import io.leasewatch.sandbox.ecs.ServiceSpec;
import io.leasewatch.sandbox.ecs.Task;
import io.leasewatch.sandbox.ecs.TaskDefinition;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Services as a new user has them: templates of their own, a login by AWS IAM, one tag and no option. */
abstract class OneTagScenarios extends Scenarios {
    static final String FILE = "/secrets/app";

    /** The file that Vault's audit device writes. */
    final Path log;

    OneTagScenarios(Watchdog watchdog, Path log) {
        super(watchdog);
        this.log = log;
    }

    /** Makes the role that this scenario's tasks log in with. */
    void tokensLast(Duration ttl, String... morePolicies) {
        vault.auth()
                .awsRole(
                        sandbox.aws(),
                        name,
                        List.of(Account.roleArn(name + "-*")),
                        Json.object(
                                "token_policies",
                                vault.auth().appPolicy() + "," + String.join(",", morePolicies),
                                "token_ttl",
                                ttl.toSeconds(),
                                "token_max_ttl",
                                ofDays(9).toSeconds()));
    }

    /** A task with an Agent and no hook. */
    AppTask untouched(String template) {
        return withoutLogin(template).loginByAws(name);
    }

    /** The same with the hook, and with the Agent's configuration as a plain {@code adopt} leaves it. */
    AppTask adopted(AppTask task) {
        return task.reportsTo(watchdog.stack()).edit(configuration(text -> {
            Path file = Directories.write(sandbox.processes().directory(name).resolve("agent.json"), text);
            Commands.run(new AdoptCommand(), List.of(file.toString(), "--write"));
            return Directories.read(file);
        }));
    }

    /** Its Agent logs in with an AppRole, whose name its configuration does not show. */
    AppTask withoutLogin(String template) {
        return sandbox.appTask(name).templateText(template, FILE).app("busybox:1.0.0", "sleep", "3600");
    }

    /** Makes the Agent an init container, which renders once and ends before the others start. */
    static AppTask once(AppTask task) {
        return task.edit(setting("exit_after_auth", Json.tree(true))).edit(definition -> {
            var agent = (ObjectNode) definition.at("/containerDefinitions/0");
            agent.put("essential", false).remove(List.of("restartPolicy", "healthCheck"));
            definition.findParents("containerName").stream()
                    .filter(dependency ->
                            dependency.path("containerName").asText().equals(AGENT))
                    .forEach(dependency -> ((ObjectNode) dependency).put("condition", "SUCCESS"));
        });
    }

    static AppTask cached(AppTask task) {
        return task.edit(setting("cache", Json.object()));
    }

    static String field(String path, String field) {
        return "{{ with secret \"%s\" }}{{ .Data.%s }}{{ end }}".formatted(path, field);
    }

    ServiceSpec tagged(String service, TaskDefinition definition) {
        return cluster.service(service, definition).tag("leasewatch.change-mode", "restart");
    }

    Task startTagged(String service, AppTask task) {
        return only(tagged(service, task.register()));
    }

    static boolean restartsNow(TaskReport task) {
        return task.plan().action().equals("redeploy") && task.plan().heldBy() == null;
    }

    private static Consumer<ObjectNode> setting(String key, JsonNode value) {
        return configuration(
                text -> ((ObjectNode) Json.parse(text)).set(key, value).toString());
    }

    private static Consumer<ObjectNode> configuration(UnaryOperator<String> change) {
        return definition -> definition.findParents("value").stream()
                .filter(variable -> variable.path("name").asText().equals("VAULT_LOCAL_CONFIG"))
                .forEach(variable -> ((ObjectNode) variable)
                        .put("value", change.apply(variable.path("value").asText())));
    }
}
