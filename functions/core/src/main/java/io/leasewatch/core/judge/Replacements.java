package io.leasewatch.core.judge;

import io.leasewatch.core.compare.JudgedCredential;
import io.leasewatch.core.compare.Provenance;
import io.leasewatch.core.compare.SecretUnderReview;
import io.leasewatch.core.finding.Due;
import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.text.Times;
import java.util.List;
import java.util.stream.Stream;

/** Turns the operators' requests to replace into findings. From there on, they are handled like any other. */
final class Replacements {
    private Replacements() {}

    /** A pinned version is left alone: the restart would change nothing. */
    static Stream<Finding> find(ObservedTask task, SecretUnderReview review, List<JudgedCredential> credentials) {
        return review.inputs().replacements().stream()
                .filter(request ->
                        task.policy().optedIn() && task.task().createdAt().isBefore(request.at()))
                .flatMap(request -> credentials.stream()
                        .filter(each -> !each.is(Provenance.Currency.PINNED)
                                && each.datesFromBefore(request.before())
                                && request.path().covers(each))
                        .limit(1)
                        .map(each -> Finding.of(
                                review.secret().name(),
                                Reason.REPLACE_REQUESTED,
                                each.held().evidence(review.holding()),
                                "%s asked to replace what was taken from %s before %s: %s"
                                        .formatted(
                                                request.by(),
                                                request.path(),
                                                Times.format(request.before()),
                                                request.reason()),
                                new Due(null, null, request.at(), null, false, null),
                                request.change())));
    }
}
