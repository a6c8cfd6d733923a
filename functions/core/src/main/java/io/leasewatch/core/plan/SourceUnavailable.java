package io.leasewatch.core.plan;

import io.leasewatch.core.judge.Finding;
import java.util.Optional;

/** Holds a restart while a new task could not fetch its secrets: the old task is the only one that works. */
final class SourceUnavailable implements Veto {
    @Override
    public String name() {
        return "source-unavailable";
    }

    @Override
    public Optional<Hold> check(Remedy remedy, Situation situation) {
        if (!remedy.replacesTasks()
                && (situation.judged().service() != null || situation.id().standalone())) {
            return Optional.empty();
        }
        return remedy.task().findings().stream()
                .filter(Finding::sourceUnavailable)
                .findFirst()
                .flatMap(finding -> hold(null, "until a new task could start", finding.detail()));
    }
}
