package io.leasewatch.core.check;

import io.leasewatch.core.compare.CredentialCheck;
import io.leasewatch.core.compare.JudgingInputs;
import io.leasewatch.core.compare.LeaseHabits;
import io.leasewatch.core.compare.Replacement;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.holding.ObservedService;
import io.leasewatch.core.judge.Judge;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.plan.LeadTimes;
import io.leasewatch.core.scan.Gap;
import io.leasewatch.core.scan.Observation;
import io.leasewatch.core.source.Answers;
import io.leasewatch.core.source.ChangeRecord;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * The judged services of one scan, and the answers that they were judged by.
 *
 * @param leads how long before its deadline each service must be restarted, given the others that wait for the budget
 * @param gaps what could not be read or judged
 * @param unsaved the change records that a sweep must store before it acts
 */
public record Verdicts(
        Observation observation,
        List<JudgedService> services,
        Answers answers,
        Map<ServiceId, Duration> leads,
        List<Gap> gaps,
        List<ChangeRecord> unsaved,
        Instant at) {
    /** Longer than any time between two sweeps. */
    private static final Duration NEXT_SWEEPS = Duration.ofMinutes(20);

    /** A service's lead time depends on its credentials' ends, so one that needs more than its labels give is judged again with it. */
    static Verdicts of(
            Observation observation,
            Answers answers,
            List<ChangeRecord> unsaved,
            FleetCheck.Request request,
            Instant now) {
        StoredState past = request.past();
        boolean holders = request.scope().holders();
        List<Replacement> replacements = past.replacements(now);
        BiFunction<ObservedService, Duration, JudgedService> judge = (service, lead) -> {
            ServiceState state = past.of(service.id()).state();
            var habits = new LeaseHabits(state.leaseTtls(), state.renewMargins());
            return Judge.judge(service, JudgingInputs.of(service, answers, habits, lead, replacements, now), holders);
        };
        var isolation = new Isolation();
        List<ObservedService> readable = observation.services().stream()
                .filter(service -> holders || past.of(service.id()).problem() == null)
                .toList();
        List<JudgedService> judged =
                isolation.map(readable, ObservedService::id, service -> judge.apply(service, Duration.ZERO));
        Map<ServiceId, Duration> leads = holders
                ? Map.of()
                : LeadTimes.needed(
                        judged, id -> past.of(id).state(), request.settings().budget());
        judged = isolation.map(judged, JudgedService::id, service -> {
            Duration lead = leads.getOrDefault(service.id(), Duration.ZERO);
            return service.options()
                                    .anyMatch(options ->
                                            options.timing().leadTime().compareTo(lead) < 0)
                            && (request.scope().audit()
                                    || mayBeDueBy(service, now.plus(lead).plus(NEXT_SWEEPS)))
                    ? judge.apply(service.observed(), lead)
                    : service;
        });
        return new Verdicts(
                observation,
                judged,
                answers,
                leads,
                Stream.concat(observation.gaps().stream(), isolation.gaps().stream())
                        .toList(),
                unsaved,
                now);
    }

    /** Until then, a longer lead changes only the times that an audit shows. */
    private static boolean mayBeDueBy(JudgedService service, Instant time) {
        return service.findings().findAny().isPresent()
                || service.tasks().stream()
                        .flatMap(task -> task.secrets().stream())
                        .flatMap(secret -> secret.checks().stream())
                        .map(CredentialCheck::expiry)
                        .anyMatch(expiry -> expiry != null && Times.reached(expiry.lookAgainAt(), time));
    }

    Duration lead(JudgedService service) {
        return leads.getOrDefault(service.id(), Duration.ZERO);
    }
}
