package io.leasewatch.cli.lint;

import io.leasewatch.cli.task.Container;
import io.leasewatch.cli.task.Remark;
import io.leasewatch.cli.task.TaskDocument;
import io.leasewatch.cli.task.Unresolved;
import io.leasewatch.core.fleet.ImageTags;
import io.leasewatch.core.policy.Options;
import io.leasewatch.core.policy.Policy;
import java.util.ArrayList;
import java.util.List;

/** Whether a restart would take the task down, or be held for its image. A task definition does not show its service's count. */
final class RestartRules {
    private RestartRules() {}

    static List<Remark> check(TaskDocument task, Policy policy) {
        List<Options> options = policy.options()
                .filter(each -> policy.optedIn() && each.mode() != Options.Mode.NOOP)
                .toList();
        List<Remark> remarks = new ArrayList<>();
        if (options.stream().anyMatch(each -> each.restart() == Options.Restart.STOP)) {
            remarks.add(Remark.warning(
                    "%s stops a task before it is replaced, so a service of one task is down meanwhile, and a standalone task for good; remove it unless the service has several",
                    "leasewatch.restart=stop"));
        }
        if (options.stream().anyMatch(each -> each.restart() != Options.Restart.REDEPLOY)) {
            task.containers().stream()
                    .filter(RestartRules::pullsATagThatMoves)
                    .forEach(container -> remarks.add(Remark.warning(
                            "%s has versionConsistency disabled and a tag that may move, so restarts are held unless ECR shows that it has not; use a full version or a digest",
                            container.name())));
        }
        return remarks;
    }

    private static boolean pullsATagThatMoves(Container container) {
        String image = container.image();
        return container.json().path("versionConsistency").asText().equals("disabled")
                && !image.isBlank()
                && !Unresolved.in(image.replaceFirst(".*/", ""))
                && !ImageTags.namesOneRelease(image);
    }
}
