package io.leasewatch.cli.account;

import io.leasewatch.cli.terminal.Text;
import io.leasewatch.core.fleet.Fleet;
import io.leasewatch.core.fleet.ForwardingFleet;
import io.leasewatch.core.fleet.Task;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Counts the tasks that a look has read, for its progress line. */
public final class CountingFleet extends ForwardingFleet {
    private final AtomicInteger read = new AtomicInteger();
    private volatile String current = "ECS";

    public CountingFleet(Fleet fleet) {
        super(fleet);
    }

    int tasksRead() {
        return read.get();
    }

    public String status() {
        return Text.count(read.get(), "task") + " read; looking at " + current;
    }

    @Override
    public List<Task> tasks(String cluster, List<String> arns) {
        current = cluster;
        List<Task> tasks = super.tasks(cluster, arns);
        read.addAndGet(tasks.size());
        return tasks;
    }
}
