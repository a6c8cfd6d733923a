package io.leasewatch.lambda;

import io.leasewatch.core.check.CheckResult;
import io.leasewatch.core.finding.Verdict;
import io.leasewatch.core.sweep.Metrics;
import io.leasewatch.core.sweep.SweepResult;
import io.leasewatch.core.text.Words;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;

/** What a sweep says of itself: a line for each action and each trouble, a summary, and the metrics. */
final class SweepLog {
    private SweepLog() {}

    /** Returns the summary. */
    static Map<String, Object> write(SweepResult swept, Log log) {
        Map<String, Object> summary = new TreeMap<>(Map.of("status", Words.of(swept.status())));
        CheckResult check = swept.check();
        if (check == null) {
            return summary;
        }
        Metrics.faults(swept).forEach(log::warn);
        swept.acted()
                .forEach((service, claim) -> log.info(
                        "acted",
                        Map.of(
                                "service", service.toString(),
                                "action", Words.of(claim.action()),
                                "findings",
                                        claim.goal().findingKeys().stream()
                                                .map(String::valueOf)
                                                .toList(),
                                "outcomes",
                                        claim.calls().stream()
                                                .map(call -> String.valueOf(call.outcome()))
                                                .distinct()
                                                .toList())));
        Arrays.stream(Verdict.values()).forEach(verdict -> summary.put(Words.of(verdict), count(check, verdict)));
        summary.put("actions", Metrics.actions(swept));
        summary.put("full", check.full());
        log.info("swept", summary);

        Map<String, Long> metrics = Metrics.of(swept);
        if (!metrics.isEmpty()) {
            log.metrics(metrics);
        }
        return summary;
    }

    private static long count(CheckResult check, Verdict verdict) {
        return check.tasks().filter(task -> task.verdict() == verdict).count();
    }
}
