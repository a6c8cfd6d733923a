package io.leasewatch.core.compare;

import io.leasewatch.core.holding.ObservedService;
import io.leasewatch.core.source.Answers;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * What the tasks of one service are judged against.
 *
 * @param lead how long the service needs for a restart; it is used where it is longer than a secret's own lead time
 * @param replacements the requests that are in force
 */
public record JudgingInputs(
        Answers answers,
        LeaseHabits habits,
        SiblingRenders siblings,
        Duration lead,
        List<Replacement> replacements,
        Instant now) {
    /** @param remembered what earlier sweeps learned of the service, to which this adds what the scan shows */
    public static JudgingInputs of(
            ObservedService service,
            Answers answers,
            LeaseHabits remembered,
            Duration lead,
            List<Replacement> replacements,
            Instant now) {
        var habits = new LeaseHabits(
                UsualLeaseTtls.learn(remembered.grants(), service, answers),
                RenewalHabits.learn(remembered.margins(), service, answers));
        return new JudgingInputs(answers, habits, SiblingRenders.of(service), lead, replacements, now);
    }

    Map<String, Long> grants() {
        return habits.grants();
    }

    Map<String, Long> margins() {
        return habits.margins();
    }
}
