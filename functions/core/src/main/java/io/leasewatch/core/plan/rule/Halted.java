package io.leasewatch.core.plan.rule;

import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.plan.Hold;
import io.leasewatch.core.plan.Remedy;
import io.leasewatch.core.plan.ReviewedService;
import io.leasewatch.core.plan.RuleInput;
import io.leasewatch.core.plan.SafetyRule;
import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.rollout.Halts;
import io.leasewatch.core.rollout.Waves;
import io.leasewatch.core.text.Times;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Holds a change that has harmed a service. It holds past the act-by time, since the task still works and its replacement would not. It
 * gives way to an operator's expedite, and where no task that would be touched has anything to lose.
 */
final class Halted implements SafetyRule {
    @Override
    public String name() {
        return Waves.HALTED;
    }

    @Override
    public Optional<Hold> check(Remedy remedy, RuleInput input) {
        return input.haltOf(remedy)
                .filter(halt -> !input.expedited() && !nothingToLose(remedy, input))
                .flatMap(halt -> hold(null, halt.why(), Halts.advice(halt.service())));
    }

    @Override
    public Optional<String> warning(JudgedTask task, SecretPolicy secret, ReviewedService reviewed, Settings settings) {
        return Optional.of(Halts.needingAPerson(reviewed.state(), reviewed.judged(), false))
                .filter(failed -> !failed.isEmpty())
                .map(failed -> Halts.describe(reviewed.id(), failed) + "; " + Halts.advice(reviewed.id()));
    }

    /** Some task has stopped working, and each of the others has too, or is healthy with every halted change already. */
    private static boolean nothingToLose(Remedy remedy, RuleInput input) {
        List<JudgedTask> touched = remedy.deploys() ? input.judged().tasks() : List.of(remedy.task());
        Predicate<JudgedTask> dead = task -> Times.reached(task.deadline(), input.now());
        return input.judged().observed().complete()
                && touched.stream().anyMatch(dead)
                && touched.stream().allMatch(dead.or(task -> runsThemWell(task, input)));
    }

    private static boolean runsThemWell(JudgedTask task, RuleInput input) {
        Waves waves = input.otherServices().waves();
        return input.judged().healthy().contains(task.task().arn())
                && task.findings().stream().allMatch(Finding::stale)
                && waves.changesIn(input.id(), task.secrets()).keySet().stream()
                        .allMatch(change -> waves.halt(change).isEmpty());
    }
}
