package io.leasewatch.adapters.ecs;

import io.leasewatch.core.fleet.ContainerDefinition;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.fleet.TaskDefinition;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The daemons that ECS runs on Managed Instances. When one's task stops, ECS replaces the whole instance, so none may be
 * acted on. DescribeTaskDefinition does not know their definitions, which can have no labels anyway.
 */
final class ManagedDaemons {
    private ManagedDaemons() {}

    static boolean define(String definitionArn) {
        return definitionArn.contains(":daemon-task-definition/");
    }

    /** It has no service whose tags could opt it in, and can't be confused with a family of standalone tasks. */
    static String groupName(String definitionArn) {
        return "daemon:" + family(definitionArn);
    }

    /** A definition with no label and no secret, so that the task is listed as not watched. */
    static TaskDefinition blankDefinition(String arn) {
        var container = ContainerDefinition.of(family(arn), "", true, Map.of(), Set.of(), Map.of(), null);
        return new TaskDefinition(arn, null, false, List.of(container), Set.of());
    }

    private static String family(String definitionArn) {
        return Task.idOf(definitionArn).split(":", 2)[0];
    }
}
