package io.leasewatch.core.check;

import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.FindingKey;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.judge.TermChanges;
import io.leasewatch.core.rollout.Trials;
import io.leasewatch.core.scan.Scan;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Decides how long Vault's last answer about each lease or token may be reused. A reused answer can only show that a
 * service needs nothing. It is never the basis for issuing or verifying a remedy, closing a finding or proving a
 * change.
 *
 * @param dueAt when each lease and token has to be looked up
 */
record RememberedTerms(Map<Question, Instant> dueAt, Instant now) {
    /**
     * A term that is due within this time is looked up now. Otherwise it would cause a wake-up, although it has most
     * likely been renewed.
     */
    private static final Duration NEXT_SWEEP = Duration.ofSeconds(65);

    /**
     * A remembered answer expires this long before it is due. The term is then looked up with its page of tasks, and
     * the fleet need not be judged a second time.
     */
    private static final Duration EARLY = Duration.ofMinutes(2);

    static RememberedTerms of(Verdicts verdicts, StoredState past) {
        Instant now = verdicts.at();
        Map<Question, Instant> dueAt = new LinkedHashMap<>();
        for (JudgedService service : verdicts.services()) {
            boolean atRest = atRest(service, past.of(service.id()).state(), now);
            TermChanges.of(service, verdicts.answers(), verdicts.lead(service), now)
                    .forEach((question, from) -> dueAt.merge(question, atRest ? from : now, Times::min));
        }
        return new RememberedTerms(dueAt, now);
    }

    /** Returns the questions that this look answered from memory, and that must now be put to Vault. */
    List<Question> toLookUp(Scan look) {
        Instant soon = now.plus(NEXT_SWEEP);
        return dueAt.entrySet().stream()
                .filter(due -> due.getValue().isBefore(soon) && look.answeredFromMemory(due.getKey()))
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Returns the time until which later sweeps may reuse each answer. */
    Map<Question, Instant> goodUntil() {
        return dueAt.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, due -> due.getValue().minus(EARLY)));
    }

    /** The stored state counts too, because another instance of the function may have seen what this one has not. */
    private static boolean atRest(JudgedService service, ServiceState state, Instant now) {
        Set<FindingKey> shown = service.findings().map(Finding::key).collect(Collectors.toSet());
        return service.staleTasks().isEmpty()
                && state.claim() == null
                && !Trials.closelyWatched(state, now)
                && state.findings().stream().allMatch(open -> shown.contains(open.key()));
    }
}
