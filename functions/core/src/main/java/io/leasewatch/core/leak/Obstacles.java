package io.leasewatch.core.leak;

import io.leasewatch.core.compare.Provenance;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.plan.Facts;
import io.leasewatch.core.plan.RestartChoice;
import io.leasewatch.core.policy.Options;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What keeps a holder from being replaced until a person acts. A hold that ends by itself is no obstacle. */
final class Obstacles {
    private Obstacles() {}

    /** @param entries what the task holds of the secret */
    static Optional<String> toReplacing(JudgedTask judged, JudgedService service, List<TaskCredential> entries) {
        ObservedTask task = judged.observed();
        if (entries.stream().anyMatch(entry -> entry.credential().is(Provenance.Currency.PINNED))) {
            return Optional.of("it is pinned, so a new task would read the same version; pin another, and deploy");
        }
        if (!task.policy().optedIn()) {
            return Optional.of("it has not opted in; restart it yourself");
        }
        List<Options> options = entries.stream()
                .flatMap(entry -> Stream.ofNullable(entry.secret()))
                .map(secret -> secret.policy().options())
                .toList();
        if (options.isEmpty()) {
            return Optional.of("the secret is ignored, or no label names it; restart it yourself");
        }
        if (options.stream().allMatch(each -> each.mode() == Options.Mode.NOOP)) {
            return Optional.of("its change-mode is noop; restart it yourself");
        }
        if (!task.policy().problems().isEmpty()) {
            return Optional.of("its labels can't be read; restart it yourself, or correct them");
        }
        return RestartChoice.of(judged, options, service, Facts.NONE)
                .method()
                .obstacle(service)
                .map(why -> why + "; restart it yourself");
    }
}
