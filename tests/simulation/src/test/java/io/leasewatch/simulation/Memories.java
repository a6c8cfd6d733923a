package io.leasewatch.simulation;

import io.leasewatch.core.check.CheckResult;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.sweep.SweepResult;
import io.leasewatch.core.world.World;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** Varies what a sweep can take from memory, and checks that nothing is done on a remembered answer. */
final class Memories {
    private Memories() {}

    /** Half of the histories have the right to list leases. In some, several instances of the function take turns. */
    static void vary(World world, Dice dice) {
        world.vault.listable = dice.percent(50);
        world.vault.tokens = dice.percent(50);
        int instances = dice.oneOf(List.of(1, 1, 3));
        world.watchdog.instance = () -> dice.between(1, instances);
        world.time.note(
                "the watchdog",
                (world.vault.listable ? "may" : "may not") + " list leases, and has " + instances + " instances");
    }

    /** @param swept absent if the sweep failed before it looked */
    static void afterSweep(Instant began, SweepResult swept) {
        CheckResult check = swept == null ? null : swept.check();
        if (check == null) {
            return;
        }
        check.tasks()
                .filter(task -> swept.acted().containsKey(task.task().service()))
                .forEach(task -> Breach.unless(
                        questions(task)
                                .map(check.observation().answers()::get)
                                .noneMatch(answer -> answer instanceof Answer.Term term
                                        && term.seenAt().isBefore(began)),
                        "remembered",
                        task.task().service() + " was acted on with an answer from an earlier sweep"));
    }

    private static Stream<Question> questions(JudgedTask task) {
        return task.secrets().stream()
                .flatMap(secret -> secret.holding().origins())
                .flatMap(origin -> origin.questions().stream());
    }
}
