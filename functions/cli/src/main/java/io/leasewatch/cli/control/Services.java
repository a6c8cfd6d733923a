package io.leasewatch.cli.control;

import io.leasewatch.cli.account.Account;
import io.leasewatch.cli.account.NotHere;
import io.leasewatch.cli.report.ServiceName;
import io.leasewatch.cli.terminal.Text;
import io.leasewatch.core.Unavailable;
import io.leasewatch.core.fleet.Fleet;
import io.leasewatch.core.fleet.Service;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.fleet.Task;
import java.util.List;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.ecs.EcsClient;

/** Finds the services that a name means, so that a misspelt order does not silently cover nothing. */
final class Services {
    private final Account account;

    Services(Account account) {
        this.account = account;
    }

    /** At least one. If ECS can't be asked, those of that name that the table remembers will do. */
    List<ServiceId> named(ServiceName name) {
        List<String> watched = account.watchedClusters();
        String cluster = name.cluster();
        if (cluster != null && !watched.isEmpty() && !watched.contains(cluster)) {
            throw new NotHere("the stack does not watch the cluster %s, only %s; correct the name"
                    .formatted(cluster, Text.some(watched, 10)));
        }
        try {
            Fleet fleet = account.connections().fleet();
            List<String> clusters = cluster != null ? List.of(cluster) : watched.isEmpty() ? fleet.clusters() : watched;
            List<ServiceId> found = clusters.stream()
                    .filter(each -> fleet.services(each, List.of(name.name())).values().stream()
                            .anyMatch(Service::active))
                    .map(each -> new ServiceId(each, name.name()))
                    .toList();
            if (found.isEmpty()) {
                throw new NotHere(String.valueOf(name.notAmong(
                                all(clusters), "correct the name, or add --force if the service does not exist yet")
                        .getMessage()));
            }
            return found;
        } catch (Unavailable e) {
            List<ServiceId> remembered = remembered(name);
            if (remembered.isEmpty()) {
                throw new Unavailable(
                        "could not check that " + name + " exists (--force skips this check): " + e.why());
            }
            return remembered;
        }
    }

    /** Those that the table has a state for, which may have been deleted from ECS since. */
    List<ServiceId> remembered(ServiceName name) {
        return account.store().services().stream()
                .map(stored -> stored.state().id())
                .filter(id -> name.matches(id.cluster(), id.name()))
                .toList();
    }

    /** Only for a suggestion, so a denial is no error. */
    private List<ServiceId> all(List<String> clusters) {
        try {
            EcsClient ecs = account.connections().client(EcsClient.builder());
            return clusters.stream()
                    .flatMap(
                            cluster -> ecs
                                    .listServicesPaginator(
                                            request -> request.cluster(cluster).maxResults(100))
                                    .serviceArns()
                                    .stream()
                                    .map(arn -> new ServiceId(cluster, Task.idOf(arn))))
                    .toList();
        } catch (SdkException e) {
            return List.of();
        }
    }
}
