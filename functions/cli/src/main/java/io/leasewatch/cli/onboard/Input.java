package io.leasewatch.cli.onboard;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.cli.task.Intrinsics;
import io.leasewatch.cli.task.JsonFiles;
import io.leasewatch.cli.task.SavedDefinition;
import io.leasewatch.cli.task.TaskDocument;
import io.leasewatch.cli.task.YamlFiles;
import io.leasewatch.core.UserError;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The one task definition that onboard works on, and the form in which the result goes back. */
record Input(Path file, SavedDefinition saved) {
    /** @param resource the logical id, where a CloudFormation template has several task definitions */
    static Input read(Path file, @Nullable String resource) {
        List<SavedDefinition> all = SavedDefinition.allIn(file).toList();
        if (all.isEmpty()) {
            throw new UserError("it has no ECS task definition; give a file that has one");
        }
        if (all.stream()
                .allMatch(each -> each.intrinsics() == null && !each.resource().isEmpty())) {
            throw new UserError(
                    "its task definitions are generated, as in a Terraform plan or by Fn::ForEach; for Terraform,"
                            + " use the module in infra/terraform/task");
        }
        List<SavedDefinition> chosen = all.stream()
                .filter(each -> resource == null || each.resource().equals(resource))
                .toList();
        if (chosen.size() != 1) {
            throw new UserError(
                    all.get(0).resource().isEmpty()
                            ? "it is not a CloudFormation template; leave out --resource"
                            : "say which task definition with --resource, one of: "
                                    + all.stream()
                                            .map(SavedDefinition::resource)
                                            .collect(Collectors.joining(", ")));
        }
        return new Input(file, chosen.get(0));
    }

    /** A new copy each time. */
    TaskDocument task() {
        String instead = " is not known until it is deployed; onboard the output of aws ecs describe-task-definition";
        if (saved.variants().isEmpty()) {
            throw new UserError("what " + saved.resource() + " contains" + instead);
        }
        TaskDocument task = saved.read(0);
        task.unresolved().inWiring(task).ifPresent(place -> {
            throw new UserError(place + instead);
        });
        return task;
    }

    String result(TaskDocument done) {
        Intrinsics intrinsics = saved.intrinsics();
        if (intrinsics == null) {
            return JsonFiles.write(done.whole() ? done.json() : done.json().path("containerDefinitions"));
        }
        JsonNode added = new Additions(intrinsics).between(task().json(), done.json());
        return file.toString().endsWith(".json") ? JsonFiles.write(added) : YamlFiles.write(added);
    }

    /** What to do with the result. */
    List<String> steps(TaskDocument done) {
        if (saved.intrinsics() == null) {
            return List.of(
                    done.whole()
                            ? "Register it: aws ecs register-task-definition --cli-input-json file://FILE"
                            : "Declare these volumes where the task definition is: "
                                    + String.join(
                                            ", ", done.json().path("volumes").findValuesAsText("name")) + ".");
        }
        List<String> steps = new ArrayList<>();
        steps.add(
                "Merge the output into the Properties of " + saved.resource() + ", matching entries by Name. EntryPoint"
                        + " and Command replace what is there; other lists add to it.");
        Additions.removals(task(), done).forEach(removed -> steps.add("Remove " + removed + "."));
        if (saved.variants().size() > 1) {
            steps.add("Run leasewatch lint on the result: the output is for the case that every Fn::If is true.");
        }
        return steps;
    }
}
