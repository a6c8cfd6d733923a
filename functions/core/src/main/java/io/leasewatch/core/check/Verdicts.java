package io.leasewatch.core.check;

import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.holding.ObservedService;
import io.leasewatch.core.holding.ServiceDetails;
import io.leasewatch.core.judge.Judge;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.leak.Replacements;
import io.leasewatch.core.plan.LeadTimes;
import io.leasewatch.core.source.Answers;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * The judged services of one look, and the answers that they were judged by.
 *
 * @param leads how long before its deadline each service must be restarted, given the others that wait for the budget
 * @param isolation holds the services that could not be judged
 */
record Verdicts(
        List<JudgedService> services,
        Answers answers,
        Map<ServiceId, Duration> leads,
        Instant at,
        Isolation isolation) {
    /** Judges the services. One that needs a longer lead time than its labels set is judged again with that time. */
    static Verdicts of(List<ObservedService> observed, Answers answers, StoredState past, int budget, Instant now) {
        var isolation = new Isolation();
        List<JudgedService> judged = isolation.map(
                observed, ObservedService::id, service -> judge(service, answers, past, Duration.ZERO, now));
        Map<ServiceId, Duration> leads =
                LeadTimes.needed(judged, id -> past.of(id).state(), budget);
        judged = isolation.map(judged, JudgedService::id, service -> {
            Duration lead = leads.getOrDefault(service.id(), Duration.ZERO);
            return service.options()
                            .anyMatch(options -> options.timing().leadTime().compareTo(lead) < 0)
                    ? judge(service.observed(), answers, past, lead, now)
                    : service;
        });
        return new Verdicts(judged, answers, leads, now, isolation);
    }

    /** Returns all the services, after judging again those that have details. */
    List<JudgedService> with(Map<ServiceId, ServiceDetails> details, StoredState past) {
        return isolation.map(services, JudgedService::id, service -> {
            ServiceDetails read = details.get(service.id());
            return read == null ? service : judge(service.observed().with(read), answers, past, lead(service), at);
        });
    }

    Duration lead(JudgedService service) {
        return leads.getOrDefault(service.id(), Duration.ZERO);
    }

    private static JudgedService judge(
            ObservedService service, Answers answers, StoredState past, Duration lead, Instant now) {
        return Replacements.addTo(
                Judge.judge(service, answers, past.of(service.id()).state().leaseTtls(), lead, now),
                past.replaceRequests(),
                answers,
                now);
    }
}
