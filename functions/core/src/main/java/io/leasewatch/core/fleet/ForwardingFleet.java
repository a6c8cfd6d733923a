package io.leasewatch.core.fleet;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Passes every call to another fleet. A subclass overrides only the calls that it changes. */
public abstract class ForwardingFleet implements Fleet {
    private final Fleet fleet;

    protected ForwardingFleet(Fleet fleet) {
        this.fleet = fleet;
    }

    @Override
    public List<String> clusters() {
        return fleet.clusters();
    }

    @Override
    public Iterable<List<String>> taskPages(String cluster, @Nullable String service) {
        return fleet.taskPages(cluster, service);
    }

    @Override
    public List<Task> tasks(String cluster, List<String> arns) {
        return fleet.tasks(cluster, arns);
    }

    @Override
    public Map<String, Service> services(String cluster, Collection<String> names) {
        return fleet.services(cluster, names);
    }

    @Override
    public TaskDefinition definition(String arn) {
        return fleet.definition(arn);
    }

    @Override
    public String roleId(String roleArn) {
        return fleet.roleId(roleArn);
    }

    @Override
    public Map<String, Host> hosts(String cluster, Collection<String> arns) {
        return fleet.hosts(cluster, arns);
    }

    @Override
    public Set<String> protectedTasks(String cluster, List<String> arns) {
        return fleet.protectedTasks(cluster, arns);
    }

    @Override
    public List<Task> stoppingTasks(ServiceId service) {
        return fleet.stoppingTasks(service);
    }

    @Override
    public Iterable<List<String>> stoppingTaskPages(String cluster) {
        return fleet.stoppingTaskPages(cluster);
    }

    @Override
    public List<Target> targets(TargetGroup group) {
        return fleet.targets(group);
    }

    @Override
    public EcrAnswer image(EcrImage image) {
        return fleet.image(image);
    }

    @Override
    public Set<String> platformDigests(EcrImage index) {
        return fleet.platformDigests(index);
    }
}
