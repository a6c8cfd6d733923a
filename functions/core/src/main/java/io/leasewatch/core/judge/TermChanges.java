package io.leasewatch.core.judge;

import io.leasewatch.core.compare.BlindSpot;
import io.leasewatch.core.compare.JudgedCredential;
import io.leasewatch.core.compare.JudgingInputs;
import io.leasewatch.core.compare.LeaseComparison;
import io.leasewatch.core.compare.SecretUnderReview;
import io.leasewatch.core.compare.SiblingRenders;
import io.leasewatch.core.source.Answers;
import io.leasewatch.core.source.Credential;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Works out from when a new lookup of a lease or a token could change a verdict, if nobody revokes it. */
public final class TermChanges {
    private TermChanges() {}

    /**
     * The time for each lease and token of the service that has a term.
     *
     * @param lead the one that the service was judged with
     */
    public static Map<Question, Instant> of(JudgedService service, Answers answers, Duration lead, Instant now) {
        var inputs = new JudgingInputs(answers, service.habits(), SiblingRenders.NONE, lead, List.of(), now);
        Map<Question, Instant> times = new LinkedHashMap<>();
        for (JudgedTask task : service.tasks()) {
            for (JudgedSecret secret : task.secrets()) {
                var review = SecretUnderReview.asHeld(task.observed(), secret.policy(), secret.holding(), inputs);
                // The log shows no token that runs out, so it can vouch for a lease only where that end is known.
                boolean unwatched =
                        task.observed().log() != null && secret.unchecked().contains(BlindSpot.TOKEN);
                for (JudgedCredential each : secret.credentials()) {
                    if (each.held().credential() instanceof Credential.Lease lease) {
                        new LeaseComparison(each.held(), lease)
                                .terms(review)
                                .forEach((question, term) -> times.merge(
                                        question, unwatched ? now : term.mayChangeFrom(review.lead()), Times::min));
                    }
                }
            }
        }
        return times;
    }
}
