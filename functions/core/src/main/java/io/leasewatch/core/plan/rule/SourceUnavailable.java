package io.leasewatch.core.plan.rule;

import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.plan.Hold;
import io.leasewatch.core.plan.Remedy;
import io.leasewatch.core.plan.RuleInput;
import io.leasewatch.core.plan.SafetyRule;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** Holds a restart while a new task could not fetch its secrets: the old task is the only one that works. */
final class SourceUnavailable implements SafetyRule {
    @Override
    public String name() {
        return "source-unavailable";
    }

    @Override
    public Optional<Hold> check(Remedy remedy, RuleInput input) {
        // A reload is held in two cases: the service's tags could not be read and might forbid it, or the app has no
        // file and so reads the source itself.
        boolean tagsUnknown = input.judged().service() == null && !input.id().standalone();
        Stream<Finding> findings = remedy.replacesTasks() || tagsUnknown
                ? Stream.concat(remedy.task().findings().stream(), ofSiblings(remedy.task(), input))
                : remedy.task().secrets().stream()
                        .filter(secret -> secret.policy().file() == null
                                && secret.policy().options().command() != null)
                        .flatMap(secret -> secret.findings().stream());
        return findings.filter(finding -> finding.sourceUnavailable() && finding.holdsRestart())
                .findFirst()
                .flatMap(finding -> hold(null, "until all of its secrets can be read again", finding.detail()));
    }

    /** A task with no receipt, or with a gap in its log, does not name all of its sources. A sibling's are the same, as all Agents' are. */
    private static Stream<Finding> ofSiblings(JudgedTask task, RuleInput input) {
        boolean inDoubt = task.findings().stream().anyMatch(finding -> finding.reason() == Reason.NO_EVIDENCE);
        return input.judged().unavailable().values().stream()
                .filter(finding -> inDoubt
                        || (task.observed().definition().hasAgent()
                                && task.secrets().stream()
                                        .noneMatch(
                                                secret -> secret.policy().name().equals(finding.secret()))))
                .sorted(Comparator.comparing(Finding::secret));
    }
}
