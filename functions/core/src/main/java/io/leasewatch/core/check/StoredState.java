package io.leasewatch.core.check;

import io.leasewatch.core.compare.Replacement;
import io.leasewatch.core.compare.SecretPath;
import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.fleet.Service;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.holding.ObservedService;
import io.leasewatch.core.plan.ReviewedService;
import io.leasewatch.core.policy.Options;
import io.leasewatch.core.scan.Gap;
import io.leasewatch.core.state.Bookmark;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.state.Failures;
import io.leasewatch.core.state.ReplaceRequest;
import io.leasewatch.core.state.Restarts;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.StackState;
import io.leasewatch.core.state.Store;
import io.leasewatch.core.text.Times;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the table held before anything was observed. It is read first, so that ECS's answers are always newer than the
 * claims that they are used to verify.
 *
 *
 * @param bookmark see {@link Store.Contents}
 */
public record StoredState(
        Map<ServiceId, Store.Stored> services,
        List<Control> controls,
        StackState memory,

        @Nullable Bookmark bookmark,
        List<ReplaceRequest> replaceRequests) {
    public static final StoredState NOTHING = new StoredState(Map.of(), List.of(), StackState.BLANK, null, List.of());

    public static StoredState read(Store store) {
        Store.Contents contents = store.contents();
        Map<ServiceId, Store.Stored> services = new TreeMap<>();
        contents.services().forEach(stored -> services.put(stored.state().id(), stored));
        return new StoredState(
                services, contents.controls(), contents.memory(), contents.bookmark(), contents.replaceRequests());
    }

    public StoredState withServices(Map<ServiceId, Store.Stored> updated) {
        return new StoredState(updated, controls, memory, bookmark, replaceRequests);
    }

    public Store.Stored of(ServiceId id) {
        return Objects.requireNonNullElseGet(services.get(id), () -> Store.Stored.nothing(id));
    }

    /** Returns the operators' controls, plus an expedite for each service that an urgent replace request covers. */
    List<Control> controlsFor(List<ReviewedService> services) {
        return Stream.concat(controls.stream(), services.stream().flatMap(this::expedites))
                .toList();
    }

    /**
     * Returns the states of the services that were not judged. An unreadable state may hold a claim, so that service
     * counts as restarting unless ECS shows it at rest.
     */
    List<ServiceState> statesBeside(Set<ServiceId> judged, List<ObservedService> observed) {
        return services.values().stream()
                .filter(stored -> !judged.contains(stored.state().id()))
                .map(stored -> stored.problem() == null
                        ? stored.state()
                        : restarting(stored.state().id(), observed))
                .toList();
    }

    /**
     * Returns a state that counts as restarting. It is in the groups that the service's labels name or, if its tasks
     * were not seen, in every group.
     */
    private static ServiceState restarting(ServiceId id, List<ObservedService> observed) {
        List<ObservedService> itself = observed.stream()
                .filter(service -> service.id().equals(id) && !service.tasks().isEmpty())
                .toList();
        if (itself.stream().anyMatch(StoredState::atRest)) {
            return ServiceState.empty(id);
        }
        Set<String> groups =
                Options.groups((itself.isEmpty() ? observed : itself).stream().flatMap(ObservedService::options));
        return ServiceState.empty(id)
                .withFailures(Failures.NONE.withUnsettled(true))
                .withRestarts(Restarts.NONE.withGroups(groups));
    }

    private static boolean atRest(ObservedService observed) {
        Service service = observed.service();
        return service != null
                && observed.complete()
                && !service.deploying()
                && observed.tasks().size() >= service.counts().desired()
                && observed.tasks().stream()
                        .allMatch(task -> task.task().running()
                                && (task.task().health() == Task.Health.HEALTHY
                                        || task.definition().healthWindow().isEmpty()));
    }

    /**
     * The requests that are in force. One counts once its time has passed on every clock: a task that replaced another any sooner
     * could seem older than the request, and be replaced again.
     */
    List<Replacement> replacements(Instant now) {
        return replaceRequests.stream()
                .filter(request -> Times.reached(request.at().plus(Times.SKEW), now) && !request.ended(now))
                .map(StoredState::replacement)
                .toList();
    }

    private static Replacement replacement(ReplaceRequest request) {
        return new Replacement(
                SecretPath.parse(request.path()), request.at(), request.cutoff(), request.by(), request.reason());
    }

    /** These are never stored. */
    private Stream<Control> expedites(ReviewedService service) {
        return replaceRequests.stream()
                .filter(request -> request.urgent()
                        && service.judged()
                                .findings()
                                .map(Finding::change)
                                .anyMatch(replacement(request).change()::equals))
                .map(request -> new Control(
                        Control.Kind.EXPEDITE,
                        service.id().toString(),
                        request.at(),
                        request.until(),
                        request.by(),
                        request.reason()));
    }

    /** A gap for each of these services whose stored state can't be read. */
    List<Gap> unreadable(List<ObservedService> observed) {
        return observed.stream()
                .map(ObservedService::id)
                .flatMap(id -> Stream.ofNullable(of(id).problem())
                        .map(problem -> new Gap(id.cluster(), id.name() + ": " + problem)))
                .toList();
    }
}
