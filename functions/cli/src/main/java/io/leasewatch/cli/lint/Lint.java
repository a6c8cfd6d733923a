package io.leasewatch.cli.lint;

import io.leasewatch.cli.task.Container;
import io.leasewatch.cli.task.Dependency;
import io.leasewatch.cli.task.Hook;
import io.leasewatch.cli.task.Platform;
import io.leasewatch.cli.task.Remark;
import io.leasewatch.cli.task.TaskDocument;
import io.leasewatch.cli.task.Unresolved;
import io.leasewatch.cli.terminal.OptIn;
import io.leasewatch.core.fleet.ContainerKind.Role;
import io.leasewatch.core.policy.Policy;
import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.text.Json;
import io.leasewatch.core.text.Words;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Checks one task definition: its labels by the product's own parser, and then what those labels rely on. */
public final class Lint {
    private static final int MOST_CONTAINERS = 10;
    private static final int MOST_BYTES = 64 * 1024;

    private Lint() {}

    public static List<Remark> check(TaskDocument task) {
        return check(task, renderers(task));
    }

    /** @param agents the containers that render the watched files */
    public static List<Remark> check(TaskDocument task, List<Container> agents) {
        Policy policy = task.policy();
        List<Remark> remarks = new ArrayList<>(task.remarks());
        policy.problems().stream()
                .filter(problem -> !task.unresolved().explains(problem, task))
                .forEach(problem -> remarks.add(new Remark(true, problem)));
        remarks.addAll(SidecarSecrets.check(task, policy));
        task.unresolved()
                .inWiring(task)
                .ifPresentOrElse(
                        place -> remarks.add(Remark.note(
                                "only its labels are checked, since %s is not known until it is deployed", place)),
                        () -> remarks.addAll(wiring(task, policy, agents)));
        return remarks.stream()
                .distinct()
                .sorted(Comparator.comparing(Remark::level))
                .toList();
    }

    /** Of several Agents, those that write a volume which the reporter watches. */
    private static List<Container> renderers(TaskDocument task) {
        List<String> watched = task.reporters().stream()
                .flatMap(reporter -> new Hook(reporter).volumes(task))
                .toList();
        List<Container> agents = task.withRole(Role.AGENT);
        List<Container> writers = agents.stream()
                .filter(agent -> task.writtenVolumes(agent).anyMatch(watched::contains))
                .toList();
        return writers.isEmpty() ? agents : writers;
    }

    /** What to do for a task that has no label. */
    private static String howToStart(TaskDocument task) {
        if (Platform.isWindows(task)) {
            return VaultUsers.WINDOWS;
        }
        return task.withRole(Role.APP).stream()
                .filter(app -> task.withRole(Role.AGENT).isEmpty())
                .flatMap(app -> VaultUsers.advice(task, app).stream())
                .findFirst()
                .orElse("where Vault's log covers it, " + OptIn.TAG
                        + " is enough, and otherwise run leasewatch onboard");
    }

    private static List<Remark> wiring(TaskDocument task, Policy policy, List<Container> agents) {
        List<Remark> remarks = new ArrayList<>();
        if (!policy.optedIn()) {
            remarks.add(Remark.warning(
                    "no container has a leasewatch label, so leasewatch will not restart or reload this task"
                            + " unless its service has a leasewatch tag; %s",
                    howToStart(task)));
        }
        remarks.addAll(registration(task));
        remarks.addAll(new ReporterRules(task, policy).check());
        remarks.addAll(new VolumeRules(task, agents).check());
        if (task.reporters().size() == 1) {
            remarks.addAll(new OrderRules(task, task.reporters().get(0), agents).check());
        }
        for (Container container : task.containers()) {
            List<SecretPolicy> secrets = Stream.concat(policy.secrets().stream(), policy.everyFile().stream())
                    .filter(secret -> policy.optedIn() && secret.container().equals(container.name()))
                    .toList();
            if (container.lacksIpcLock()) {
                remarks.add(Remark.error(
                        "this release of Vault's image can't start in %s without IPC_LOCK, which Fargate never grants; use a later one",
                        container.name()));
            }
            remarks.addAll(new AppRules(task, container, secrets).check());
            remarks.addAll(RemedyRules.check(task, container, secrets));
        }
        remarks.addAll(RestartRules.check(task, policy));
        return remarks;
    }

    /** The refusals of RegisterTaskDefinition that adding sidecars and volumes can bring about. */
    private static List<Remark> registration(TaskDocument task) {
        List<Remark> remarks = new ArrayList<>();
        if (task.containers().size() > MOST_CONTAINERS) {
            remarks.add(Remark.error("ECS allows %d containers, sidecars included; remove one", MOST_CONTAINERS));
        }
        if (Json.write(task.json()).getBytes(StandardCharsets.UTF_8).length > MOST_BYTES) {
            remarks.add(Remark.error("ECS allows a task definition 64 KiB; move configuration into an image"));
        }
        String fix = task.bare() ? "give the whole task definition, or leave out --family" : "add it to volumes";
        task.json().path("volumes").findValuesAsText("name").stream()
                .filter(name ->
                        !name.matches("[\\w-]{1,255}") && !(task.unresolved().expected() && Unresolved.in(name)))
                .forEach(name -> remarks.add(
                        Remark.error("a volume is named %s; use letters, digits, _ and -", Words.quote(name))));
        for (Container container : task.containers()) {
            if (container.image().isBlank()) {
                remarks.add(
                        Remark.warning("%s has no image; set one, unless your pipeline fills it in", container.name()));
            }
            container.mounts().stream()
                    .filter(mount -> task.whole() && task.volume(mount.volume()).isEmpty())
                    .forEach(mount -> remarks.add(Remark.error(
                            "%s mounts the volume %s, which is not declared; %s",
                            container.name(), Words.quote(mount.volume()), fix)));
            container.dependencies().stream()
                    .map(Dependency::container)
                    .filter(name -> task.container(name).isEmpty())
                    .forEach(name -> remarks.add(Remark.error(
                            "%s depends on %s, which is not a container here; correct the name",
                            container.name(), Words.quote(name))));
        }
        return remarks;
    }
}
