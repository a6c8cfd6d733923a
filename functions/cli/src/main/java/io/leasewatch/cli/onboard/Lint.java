package io.leasewatch.cli.onboard;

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
final class Lint {
    private static final int MOST_CONTAINERS = 10;
    private static final int MOST_BYTES = 64 * 1024;

    private Lint() {}

    /** @param whole false for a container list, whose role and volumes are out of sight */
    static List<Remark> check(TaskDocument task, boolean whole) {
        Policy policy = task.policy();
        List<Remark> remarks = new ArrayList<>(task.remarks());
        policy.problems().forEach(problem -> remarks.add(new Remark(true, problem)));
        if (!policy.optedIn()) {
            remarks.add(Remark.warning(
                    "no container has a leasewatch label, so nothing is acted on; add them with leasewatch onboard"));
        }
        remarks.addAll(registration(task, whole));
        remarks.addAll(new ReporterRules(task, policy).check(whole));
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
        remarks.addAll(RemedyRules.floatingImages(task, policy));
        return remarks.stream()
                .distinct()
                .sorted(Comparator.comparing(remark -> !remark.error()))
                .toList();
    }

    /** The refusals of RegisterTaskDefinition that adding sidecars and volumes can bring about. */
    private static List<Remark> registration(TaskDocument task, boolean whole) {
        List<Remark> remarks = new ArrayList<>();
        if (task.containers().size() > MOST_CONTAINERS) {
            remarks.add(Remark.error("ECS allows %d containers, sidecars included; remove one", MOST_CONTAINERS));
        }
        if (Json.write(task.json()).getBytes(StandardCharsets.UTF_8).length > MOST_BYTES) {
            remarks.add(Remark.error("ECS allows a task definition 64 KiB; move configuration into an image"));
        }
        String fix = task.bare() ? "give the whole task definition, or leave out --family" : "add it to volumes";
        task.json().path("volumes").findValuesAsText("name").stream()
                .filter(name -> !name.matches("[\\w-]{1,255}"))
                .forEach(name -> remarks.add(
                        Remark.error("a volume is named %s; use letters, digits, _ and -", Words.quote(name))));
        for (Container container : task.containers()) {
            if (container.json().path("image").asText().isBlank()) {
                remarks.add(Remark.error("%s has no image; set one", container.name()));
            }
            container.mounts().stream()
                    .filter(mount -> whole && task.volume(mount.volume()).isEmpty())
                    .forEach(mount -> remarks.add(Remark.error(
                            "%s mounts the volume %s, which is not declared; %s",
                            container.name(), Words.quote(mount.volume()), fix)));
            container.json().path("dependsOn").findValuesAsText("containerName").stream()
                    .filter(name -> task.container(name).isEmpty())
                    .forEach(name -> remarks.add(Remark.error(
                            "%s depends on %s, which is not a container here; correct the name",
                            container.name(), Words.quote(name))));
        }
        return remarks;
    }
}
