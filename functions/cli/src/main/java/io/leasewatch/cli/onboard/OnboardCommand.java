package io.leasewatch.cli.onboard;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.cli.lint.Lint;
import io.leasewatch.cli.lint.VaultUsers;
import io.leasewatch.cli.task.Container;
import io.leasewatch.cli.task.Platform;
import io.leasewatch.cli.task.Remark;
import io.leasewatch.cli.task.TaskDocument;
import io.leasewatch.cli.terminal.Text;
import io.leasewatch.core.UserError;
import io.leasewatch.core.policy.Key;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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
        description = {
            "Add leasewatch to a task definition.",
            "It prints the task definition with leasewatch's labels and its reporter, a sidecar that tells the stack when secret files change. It also writes the IAM policy that the task needs, and any new Vault Agent templates. Works offline."
        },
        footerHeading = "%nExample:%n",
        footer = {
            "  leasewatch onboard api.json --agent-config vault/agent.hcl > api.new.json",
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
            description =
                    "The output of describe-task-definition, the input of register-task-definition, a list of containers, or a CloudFormation template. Use - for standard input.")
    private Path file = Path.of("-");

    @Option(
            names = "--resource",
            paramLabel = "ID",
            description = "The task definition's logical id, if a CloudFormation template has several.")
    private @Nullable String resource;

    @Mixin
    private AgentFiles agentFiles = new AgentFiles();

    @Mixin
    private SecretOptions secretOptions = new SecretOptions();

    @Option(
            names = "--label",
            paramLabel = "OPTION=VALUE",
            description = "Add another leasewatch label, such as change-mode=signal.")
    private Map<String, String> labels = new LinkedHashMap<>();

    @Option(
            names = "--container",
            paramLabel = "NAME",
            description = "The container that reads the secrets. Needed if the task has several app containers.")
    private @Nullable String container;

    @Mixin
    private ReporterOptions reporterOptions = new ReporterOptions();

    @Mixin
    private WrapperOptions wrapperOptions = new WrapperOptions();

    @Mixin
    private AgentOptions agentOptions = new AgentOptions();

    @Option(
            names = "--task-role",
            paramLabel = "ARN",
            description = "Set the task role. The reporter needs one to send its reports.")
    private @Nullable String taskRole;

    @Option(
            names = "--family",
            paramLabel = "NAME",
            description =
                    "Set the task definition's family. A list of containers then becomes a whole task definition.")
    private @Nullable String family;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "The folder for the templates and the IAM policy. Default: leasewatch-FAMILY.")
    private @Nullable Path out;

    @Option(names = "--force", description = "Overwrite files in that folder that have other content.")
    private boolean force;

    @Override
    public Integer call() {
        if (!secretOptions.given() && !agentFiles.given()) {
            throw new UserError("say what to watch: --agent-config FILE for the templates that you have, or --secret"
                    + " NAME=PATH for a new one");
        }
        Input input;
        TaskDocument task;
        try {
            input = Input.read(file, resource);
            task = input.task();
        } catch (UserError e) {
            throw new UserError(file + ": " + e.getMessage());
        }
        prepare(task);
        Container app = container == null
                ? Onboarding.onlyApp(task, agentOptions.existing(task))
                : Onboarding.named(task, container);
        var onboarding =
                new Onboarding(task, app, agentOptions.findOrAdd(task, app), reporterOptions.findOrAdd(task, app));
        Map<String, String> files = new LinkedHashMap<>();
        List<Remark> notes = wire(onboarding, files);
        files.put(POLICY_FILE, ReporterOptions.taskPolicy(onboarding.reporter()));

        List<Remark> remarks = Lint.check(task, List.of(onboarding.agent()));
        remarks.stream().filter(Remark::error).findFirst().ifPresent(error -> {
            throw new UserError(error.text());
        });
        String name = input.saved().resource().isEmpty()
                ? task.json().path("family").asText(app.name())
                : input.saved().resource();
        Path directory = out != null ? out : Path.of("leasewatch-" + name.replaceAll("[^\\w-]", "_"));
        new OutputDirectory(directory, force).write(files);
        PrintWriter result = spec.commandLine().getOut();
        result.print(input.result(task));
        result.flush();

        PrintWriter err = spec.commandLine().getErr();
        Stream.concat(remarks.stream(), notes.stream()).distinct().forEach(err::println);
        err.println("Wrote " + String.join(", ", files.keySet()) + " in " + directory + ". Next:");
        Stream.concat(nextSteps(onboarding).stream(), input.steps(task).stream())
                .forEach(step -> err.println("  - " + Text.clean(step)));
        err.flush();
        return 0;
    }

    /** Changes the task, adds a stanza to the files for each new secret, and gives what the user should know. */
    private List<Remark> wire(Onboarding onboarding, Map<String, String> files) {
        TaskDocument task = onboarding.task();
        Container app = onboarding.app();
        Container agent = onboarding.agent();
        List<String> written = task.writtenVolumes(agent).toList();
        List<Remark> notes = new ArrayList<>();
        List<String> envFiles = new ArrayList<>();
        List<AgentFiles.File> learned = agentFiles.learn(task, app, agent, notes);
        List<Secret> secrets = secretOptions.secrets(learned);
        for (AgentFiles.File rendered : learned) {
            onboarding.add(rendered, secretOptions.isEnv(rendered.name()));
            notes.add(Remark.note("%s is watched as the secret %s", rendered.path(), rendered.name()));
            if (secretOptions.isEnv(rendered.name())) {
                envFiles.add(rendered.path());
            }
        }
        for (Secret secret : secrets) {
            secret.parts().forEach(part -> files.put(part.name() + ".hcl", onboarding.add(secret, part)));
            if (secret.env()) {
                envFiles.add(secret.file());
            }
        }
        labels.forEach((option, value) -> app.setLabel(label(option), value));
        wrapperOptions.apply(app, envFiles).ifPresent(why -> notes.add(new Remark(Remark.Level.NOTE, why)));
        onboarding.connect();
        reporterOptions.nameOrdersTable(onboarding.reporter());
        notes.addAll(new StartWiring(task, app, agent, onboarding.reporter())
                .apply(task.writtenVolumes(agent)
                        .filter(volume -> !written.contains(volume))
                        .collect(Collectors.toSet())));
        return notes;
    }

    private void prepare(TaskDocument task) {
        if (Platform.isWindows(task)) {
            throw new UserError(VaultUsers.WINDOWS);
        }
        ObjectNode json = task.json();
        if (family != null) {
            json.put("family", family);
        }
        if (taskRole != null) {
            json.put("taskRoleArn", taskRole);
        }
        if (task.whole()
                && !task.unresolved().expected()
                && !json.path("family").asText().matches("[\\w-]{1,255}")) {
            throw new UserError("a task definition needs a family of letters, digits, _ and -; give one with --family");
        }
    }

    private static String label(String option) {
        String name = option.strip().toLowerCase(Locale.ROOT);
        return name.startsWith("leasewatch.") ? name : "leasewatch." + name;
    }

    private List<String> nextSteps(Onboarding done) {
        List<String> steps = new ArrayList<>();
        if (agentFiles.given()) {
            steps.add("Deploy the adopted templates to " + done.agent().name() + ", as you would any change to them.");
        }
        if (secretOptions.given() && !AgentOptions.ours(done.agent())) {
            steps.add("Add the .hcl files to the configuration of "
                    + done.agent().name() + ". " + done.app().name()
                    + " starts once they render. If it has templates for these secrets already, keep those: run"
                    + " leasewatch adopt on its configuration, and give --agent-config in place of --secret.");
        }
        String mode = Key.CHANGE_MODE.label("");
        if (labels.keySet().stream().map(OnboardCommand::label).anyMatch(mode::equals)) {
            steps.add("If the service has the tag " + mode
                    + ", remove it once this is deployed: a tag wins over the label.");
        }
        steps.add("Attach " + POLICY_FILE + " to the task role.");
        return steps;
    }
}
