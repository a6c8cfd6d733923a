package io.leasewatch.core.check;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.FindingKey;
import io.leasewatch.core.finding.Verdict;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.holding.ServiceDetails;
import io.leasewatch.core.judge.Judge;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.policy.Options;
import io.leasewatch.core.rollout.Trials;
import io.leasewatch.core.source.Change;
import io.leasewatch.core.state.Claim;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.text.Times;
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
record DetailReader(LaterReads reads, Function<ServiceId, ServiceState> states, Instant now) {

    /** Returns the services, with the details of those that need any. */
    List<JudgedService> withDetails(List<JudgedService> services) {
        Map<ServiceId, ServiceDetails> details = new HashMap<>();
        for (JudgedService service : mostUrgentFirst(
                services.stream().filter(this::needsStoppingTasks).toList())) {
            try {
                details.put(service.id(), new ServiceDetails(Map.of(), null, reads.stoppingTasks(service.id())));
            } catch (Unavailable e) {
                // The finding stays open, or the claim undecided, until a later sweep can read them.
            }
        }
        for (JudgedService service : mostUrgentFirst(needingTargetHealth(services))) {
            details.put(
                    service.id(),
                    new TargetReader(reads, now)
                            .read(
                                    service.observed(),
                                    details.getOrDefault(service.id(), ServiceDetails.UNREAD)
                                            .stopping()));
        }
        return services.stream()
                .map(service -> {
                    ServiceDetails read = details.get(service.id());
                    return read == null ? service : Judge.withDetails(service, read, now);
                })
                .toList();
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
        if (!service.observed().gone() && Trials.needsStoppedTasks(state, service)) {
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
                || Trials.closelyWatched(state, now)
                || state.trials().entrySet().stream()
                        .filter(trial -> !trial.getValue().detached())
                        .anyMatch(trial -> !trial.getValue().proven()
                                || spreading.contains(new Change(
                                        trial.getKey(), trial.getValue().version())));
    }
}
