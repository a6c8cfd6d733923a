package io.leasewatch.lambda;

import io.leasewatch.core.judge.Verdict;
import io.leasewatch.core.sweep.Survey;
import io.leasewatch.core.sweep.Swept;
import io.leasewatch.core.text.Words;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;

/** What a sweep says of itself: a line for each action and each trouble, a summary, and the metrics. */
final class SweepLog {
    private SweepLog() {}

    /** Returns the summary. */
    static Map<String, Object> write(Swept swept, Log log) {
        Map<String, Object> summary = new TreeMap<>(Map.of("status", Words.of(swept.status())));
        Survey survey = swept.survey();
        if (survey == null) {
            return summary;
        }
        survey.gaps().forEach(gap -> log.warn(gap.cluster() + ": " + gap.detail()));
        swept.errors().forEach(log::warn);
        swept.acted()
                .forEach((service, claim) -> log.info(
                        "acted",
                        Map.of(
                                "service", service.toString(),
                                "action", Words.of(claim.action()),
                                "findings", claim.aim().findingKeys(),
                                "outcomes",
                                        claim.calls().stream()
                                                .map(call -> String.valueOf(call.outcome()))
                                                .distinct()
                                                .toList())));
        Arrays.stream(Verdict.values()).forEach(verdict -> summary.put(Words.of(verdict), count(survey, verdict)));
        summary.put("actions", swept.acted().size());
        summary.put("full", survey.full());
        log.info("swept", summary);

        // A wake-up sees only a few services, so its counts would read as a recovery.
        Map<String, Long> metrics = new TreeMap<>(survey.full() ? gauges(survey, swept) : Map.of());
        if (!swept.acted().isEmpty()) {
            metrics.put("Actions", (long) swept.acted().size());
        }
        if (!metrics.isEmpty()) {
            log.metrics(metrics);
        }
        return summary;
    }

    private static Map<String, Long> gauges(Survey survey, Swept swept) {
        Instant now = survey.at();
        long atRisk = survey.plans().stream()
                .mapToLong(plan -> plan.standing().judged().tasks().stream()
                        .filter(task -> plan.atRisk(task, now))
                        .count())
                .sum();
        long unknown = survey.tasks()
                .filter(task ->
                        !task.awaitsReceipt(now) && task.findings().stream().anyMatch(finding -> !finding.stale()))
                .count();
        return Map.of(
                "Sweeps",
                survey.observation().unfinished() == null ? 1L : 0L,
                "StaleTasks",
                count(survey, Verdict.STALE),
                "AtRiskTasks",
                atRisk,
                "Unknowns",
                unknown + survey.gaps().size() + swept.errors().size());
    }

    private static long count(Survey survey, Verdict verdict) {
        return survey.tasks().filter(task -> task.verdict() == verdict).count();
    }
}
