package io.leasewatch.core.plan.rule;

import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.plan.Hold;
import io.leasewatch.core.plan.Remedy;
import io.leasewatch.core.plan.ReviewedService;
import io.leasewatch.core.plan.RuleInput;
import io.leasewatch.core.plan.SafetyRule;
import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.rollout.Trials;
import io.leasewatch.core.rollout.Waves;
import io.leasewatch.core.text.Times;
import java.util.List;
import java.util.Optional;

/**
 * Holds a change that has harmed a service. It holds past the act-by time, since the task still works and its replacement
 * would not. It gives way to an operator's expedite, and where every task that would be touched has stopped working.
 */
final class Halted implements SafetyRule {
    @Override
    public String name() {
        return "halted";
    }

    @Override
    public Kind kind() {
        return Kind.ALARM;
    }

    @Override
    public Optional<Hold> check(Remedy remedy, RuleInput input) {
        Waves waves = input.otherServices().waves();
        return input.takenWith(remedy).stream()
                .flatMap(change -> waves.halt(change).stream())
                .findFirst()
                .filter(halt -> !input.expedited() && !nothingToLose(remedy, input))
                .flatMap(halt -> hold(null, halt.why(), Trials.haltAdvice(halt.service())));
    }

    @Override
    public Optional<String> warning(JudgedTask task, SecretPolicy secret, ReviewedService reviewed, Settings settings) {
        return Trials.harm(reviewed.state(), reviewed.judged())
                .map(why -> why + "; " + Trials.haltAdvice(reviewed.id()));
    }

    private static boolean nothingToLose(Remedy remedy, RuleInput input) {
        List<JudgedTask> touched = remedy.deploys() ? input.judged().tasks() : List.of(remedy.task());
        return input.judged().observed().complete()
                && touched.stream().allMatch(task -> Times.reached(task.deadline(), input.now()));
    }
}
