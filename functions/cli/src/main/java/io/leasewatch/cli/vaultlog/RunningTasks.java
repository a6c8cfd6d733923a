package io.leasewatch.cli.vaultlog;

import io.leasewatch.cli.account.Places;
import io.leasewatch.core.fleet.Fleet;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.fleet.TaskList;
import io.leasewatch.core.text.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** The tasks that a log is read for. */
record RunningTasks(List<Task> tasks) {
    /** @param clusters empty for all */
    static RunningTasks in(Fleet fleet, List<String> clusters) {
        List<Task> tasks = new ArrayList<>();
        for (String cluster : clusters.isEmpty() ? fleet.clusters() : clusters) {
            String token = null;
            do {
                TaskList.Page page = fleet.taskPage(TaskList.of(cluster), token);
                tasks.addAll(fleet.tasks(cluster, page.arns()));
                token = page.next();
            } while (token != null);
        }
        return new RunningTasks(tasks);
    }

    /** Of all places. One that can't be listed is left out, since its audit will be a gap. */
    static Instant oldest(Places places, List<String> clusters) {
        return places
                .ask(account -> {
                    List<String> here = clusters.isEmpty()
                            ? account.watchedClusters()
                            : places.several() ? account.clustersAmong(clusters) : clusters;
                    return here.isEmpty() && !clusters.isEmpty()
                            ? Instant.now()
                            : in(account.connections().fleet(), here).oldest();
                })
                .answers()
                .values()
                .stream()
                .reduce(Instant.now(), Times::min);
    }

    /** When the oldest was created, or the present if there is none. */
    Instant oldest() {
        return tasks.stream().map(Task::createdAt).reduce(Instant.now(), Times::min);
    }
}
