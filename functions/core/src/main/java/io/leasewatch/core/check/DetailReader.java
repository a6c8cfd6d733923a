package io.leasewatch.core.check;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.call.Deadline;
import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.FindingKey;
import io.leasewatch.core.finding.Verdict;
import io.leasewatch.core.fleet.Fleet;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.holding.ServiceDetails;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.policy.Options;
import io.leasewatch.core.rollout.Trials;
import io.leasewatch.core.source.Change;
import io.leasewatch.core.state.Claim;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.text.Times;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Reads stopping tasks and target health for the services where a decision depends on them. A sweep of a fleet that is
 * fresh and at rest reads neither.
 */
final class DetailReader {
    /** Each of the two reads may take this long. What is still unread then is treated like a failed call. */
    private static final Duration LONGEST = Duration.ofSeconds(10);

    /** Each read gets at least this long, even after a look that used all of its time. */
    private static final Duration SHORTEST = Duration.ofSeconds(2);

    private final Fleet fleet;
    private final Clock clock;
    private final Function<ServiceId, ServiceState> states;

    DetailReader(Fleet fleet, Clock clock, Function<ServiceId, ServiceState> states) {
        this.fleet = fleet;
        this.clock = clock;
        this.states = states;
    }

    /** Returns the details of the services that need any. */
    Map<ServiceId, ServiceDetails> read(List<JudgedService> services, Instant deadline) {
        Map<ServiceId, List<Task>> stopping = new HashMap<>();
        Instant until = until(deadline);
        for (JudgedService service : mostUrgentFirst(
                services.stream().filter(this::needsStoppingTasks).toList())) {
            try {
                if (clock.instant().isBefore(until)) {
                    stopping.put(service.id(), Deadline.at(until, clock).call(() -> fleet.stoppingTasks(service.id())));
                }
            } catch (Unavailable e) {
                // The finding stays open, or the claim undecided, until a later look can read them.
            }
        }
        Map<ServiceId, ServiceDetails> details = new HashMap<>();
        stopping.forEach((id, tasks) -> details.put(id, new ServiceDetails(Map.of(), null, tasks)));

        var targets = new TargetReader(fleet, clock, until(deadline));
        for (JudgedService service : mostUrgentFirst(needingTargetHealth(services))) {
            details.put(service.id(), targets.read(service.observed(), stopping.get(service.id())));
        }
        return details;
    }

    private Instant until(Instant deadline) {
        Instant now = clock.instant();
        return Times.min(now.plus(LONGEST), Times.max(deadline, now.plus(SHORTEST)));
    }

    private List<JudgedService> mostUrgentFirst(List<JudgedService> services) {
        return services.stream()
                .sorted(Comparator.comparing((JudgedService service) ->
                                states.apply(service.id()).claim() == null)
                        .thenComparing(
                                service -> Times.earliest(service.tasks(), JudgedTask::deadline),
                                Comparator.nullsLast(Comparator.naturalOrder())))
                .toList();
    }

    /** Whether a stale finding may be about to close, or a task has gone since it was sent a command or took a change. */
    private boolean needsStoppingTasks(JudgedService service) {
        ServiceState state = states.apply(service.id());
        Claim claim = state.claim();
        if (!service.observed().gone() && Trials.missesATask(state, service)) {
            return true;
        }
        if (service.observed().gone() || (claim == null && state.findings().isEmpty())) {
            return false;
        }
        Set<FindingKey> shown = service.findings().map(Finding::key).collect(Collectors.toSet());
        Set<String> running =
                service.tasks().stream().map(task -> task.task().arn()).collect(Collectors.toSet());
        return state.findings().stream()
                        .anyMatch(open -> open.reason().verdict() == Verdict.STALE && !shown.contains(open.key()))
                || (claim != null
                        && !claim.action().replacesTasks()
                        && !running.containsAll(claim.goal().targets()));
    }

    /** Returns the services behind a load balancer that are being fixed, or whose health holds back one that is. */
    private List<JudgedService> needingTargetHealth(List<JudgedService> services) {
        List<JudgedService> stale = services.stream()
                .filter(service -> service.staleAndOptedIn().findAny().isPresent())
                .toList();
        Set<ServiceId> staleIds = stale.stream().map(JudgedService::id).collect(Collectors.toSet());
        Set<String> groups = Options.groups(stale.stream().flatMap(JudgedService::options));
        Set<Change> spreading = stale.stream()
                .flatMap(JudgedService::staleAndOptedIn)
                .flatMap(task -> task.secrets().stream())
                .flatMap(secret -> secret.changes().stream())
                .collect(Collectors.toSet());
        return services.stream()
                .filter(service -> service.service() != null
                        && !service.service().targetGroups().isEmpty())
                .filter(service -> staleIds.contains(service.id())
                        || !Collections.disjoint(groups, Options.groups(service.options()))
                        || beingWatched(states.apply(service.id()), spreading))
                .toList();
    }

    /**
     * Returns whether the service has an unverified remedy, or has taken a change that is recent, is unproven, or has
     * yet to reach other services.
     */
    private boolean beingWatched(ServiceState state, Set<Change> spreading) {
        return state.claim() != null
                || state.failures().unsettled()
                || Trials.closelyWatched(state, clock.instant())
                || state.trials().entrySet().stream()
                        .filter(trial -> !trial.getValue().detached())
                        .anyMatch(trial -> !trial.getValue().proven()
                                || spreading.contains(new Change(
                                        trial.getKey(), trial.getValue().version())));
    }
}
