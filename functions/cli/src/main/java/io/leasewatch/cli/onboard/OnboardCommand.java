package io.leasewatch.cli.onboard;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.core.Mistake;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Prints a task definition with leasewatch wired in. It writes nothing unless the result passes lint. */
@Command(
        name = "onboard",
        mixinStandardHelpOptions = true,
        sortOptions = false,
        abbreviateSynopsis = true,
        description =
                "Add leasewatch to a task definition, and write its Agent templates and IAM policy. Works offline.",
        footerHeading = "%nExample:%n",
        footer = {
            "  leasewatch onboard api.json --secret db=database/creds/api --env db \\",
            "      --queue-url $QUEUE_URL --hook-image $HOOK_IMAGE > api.new.json"
        })
public final class OnboardCommand implements Callable<Integer> {
    private static final String POLICY_FILE = "task-role-policy.json";

    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec spec;

    @Parameters(
            paramLabel = "TASKDEF.json",
            description = "describe-task-definition output, register input, or a container list; - for standard input.")
    private Path file = Path.of("-");

    @Mixin
    private SecretOptions secretOptions = new SecretOptions();

    @Option(
            names = "--label",
            paramLabel = "OPTION=VALUE",
            description = "Another leasewatch label, such as change-mode=signal.")
    private Map<String, String> labels = new LinkedHashMap<>();

    @Option(
            names = "--container",
            paramLabel = "NAME",
            description = "The container that reads the secrets, if several could.")
    private @Nullable String container;

    @Mixin
    private ReporterOptions reporterOptions = new ReporterOptions();

    @Mixin
    private WrapperOptions wrapperOptions = new WrapperOptions();

    @Mixin
    private AgentOptions agentOptions = new AgentOptions();

    @Option(names = "--task-role", paramLabel = "ARN", description = "Set the task's role, which signs its receipts.")
    private @Nullable String taskRole;

    @Option(
            names = "--family",
            paramLabel = "NAME",
            description = "Set the family. A container list then becomes a whole task definition.")
    private @Nullable String family;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "Where the templates and the policy go. Default: leasewatch-FAMILY.")
    private @Nullable Path out;

    @Option(names = "--force", description = "Replace files there that differ.")
    private boolean force;

    @Override
    public Integer call() {
        List<Secret> secrets = secretOptions.secrets();
        TaskDocument task = read();
        Container app = container == null
                ? Onboarding.onlyApp(task, agentOptions.existing(task))
                : Onboarding.named(task, container);
        var onboarding =
                new Onboarding(task, app, agentOptions.findOrAdd(task, app), reporterOptions.findOrAdd(task, app));

        Map<String, String> files = new LinkedHashMap<>();
        secrets.forEach(secret ->
                secret.parts().forEach(part -> files.put(part.name() + ".hcl", onboarding.add(secret, part))));
        labels.forEach((option, value) -> app.setLabel(label(option), value));
        Optional<String> unwrapped = wrapperOptions.apply(
                app, secrets.stream().filter(Secret::env).map(Secret::file).toList());
        onboarding.connect();
        files.put(POLICY_FILE, ReporterOptions.sendPolicy(onboarding.reporter()));

        boolean asList = task.bare() && family == null;
        List<Remark> remarks = Lint.check(task, !asList);
        remarks.stream().filter(Remark::error).findFirst().ifPresent(error -> {
            throw new Mistake(error.text());
        });
        Path directory = out != null
                ? out
                : Path.of("leasewatch-" + task.json().path("family").asText(app.name()));
        new OutputDirectory(directory, force).write(files);
        PrintWriter result = spec.commandLine().getOut();
        result.print(JsonFiles.write(asList ? task.json().path("containerDefinitions") : task.json()));
        result.flush();

        PrintWriter err = spec.commandLine().getErr();
        remarks.forEach(err::println);
        unwrapped.ifPresent(err::println);
        err.println("Wrote " + String.join(", ", files.keySet()) + " in " + directory + ". Next:");
        nextSteps(onboarding, asList).forEach(step -> err.println("  - " + step));
        err.flush();
        return 0;
    }

    private TaskDocument read() {
        TaskDocument task;
        try {
            task = TaskDocument.of(JsonFiles.read(file));
        } catch (Mistake e) {
            throw new Mistake(file + ": " + e.getMessage());
        }
        ObjectNode json = task.json();
        if (family != null) {
            json.put("family", family);
        }
        if (taskRole != null) {
            json.put("taskRoleArn", taskRole);
        }
        if ((json.has("family") || !task.bare())
                && !json.path("family").asText().matches("[\\w-]{1,255}")) {
            throw new Mistake("a task definition needs a family of letters, digits, _ and -; give one with --family");
        }
        return task;
    }

    private static String label(String option) {
        String name = option.strip().toLowerCase(Locale.ROOT);
        return name.startsWith("leasewatch.") ? name : "leasewatch." + name;
    }

    private static List<String> nextSteps(Onboarding done, boolean asList) {
        List<String> steps = new ArrayList<>();
        if (!AgentOptions.ours(done.agent())) {
            steps.add("Add the .hcl files to the configuration of "
                    + done.agent().name() + ", in place of any template for the same file. "
                    + done.app().name() + " starts once they render.");
        }
        steps.add("Attach " + POLICY_FILE + " to the task role.");
        steps.add(
                asList
                        ? "Declare these volumes where the task definition is: "
                                + String.join(
                                        ", ", done.task().json().path("volumes").findValuesAsText("name")) + "."
                        : "Register it: aws ecs register-task-definition --cli-input-json file://FILE");
        return steps;
    }
}
