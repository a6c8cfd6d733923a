package io.leasewatch.core.plan;

import io.leasewatch.core.judge.Finding;
import io.leasewatch.core.judge.Reason;
import java.util.Optional;
import java.util.stream.Stream;

/** Holds a restart while a new task could not fetch its secrets: the old task is the only one that works. */
final class SourceUnavailable implements Veto {
    @Override
    public String name() {
        return "source-unavailable";
    }

    @Override
    public Optional<Hold> check(Remedy remedy, Situation situation) {
        // Tags that could not be read might forbid a reload. An app with no file reads its sources itself.
        boolean tagsUnknown =
                situation.judged().service() == null && !situation.id().standalone();
        Stream<Finding> findings = remedy.replacesTasks() || tagsUnknown
                ? remedy.task().findings().stream().map(finding -> bestKnown(finding, situation))
                : remedy.task().secrets().stream()
                        .filter(secret -> secret.policy().file() == null
                                && secret.policy().options().command() != null)
                        .flatMap(secret -> secret.findings().stream());
        return findings.filter(Finding::sourceUnavailable)
                .findFirst()
                .flatMap(finding -> hold(null, "until all of its secrets can be read again", finding.detail()));
    }

    /** A task with no receipt does not name its sources, but a sibling's are the same. */
    private static Finding bestKnown(Finding finding, Situation situation) {
        return finding.reason() == Reason.NO_EVIDENCE
                ? situation.judged().unavailable().getOrDefault(finding.secret(), finding)
                : finding;
    }
}
