package io.leasewatch.core.plan;

import io.leasewatch.core.finding.Verdict;
import io.leasewatch.core.judge.JudgedSecret;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.policy.Options;
import io.leasewatch.core.route.Routes;
import io.leasewatch.core.state.Action;
import io.leasewatch.core.state.Failures;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Picks, for each stale secret of a task, the least disruptive remedy that can work. */
public final class Remedies {

    private Remedies() {}

    /** The restart, if any secret needs one, and then the reload. */
    public static List<Remedy> of(JudgedTask task, RuleInput input) {
        List<JudgedSecret> restart = new ArrayList<>();
        List<JudgedSecret> reload = new ArrayList<>();
        List<JudgedSecret> waiting = new ArrayList<>();
        for (JudgedSecret secret : task.secrets()) {
            Options options = secret.policy().options();
            if (secret.verdict() != Verdict.STALE || options.mode() == Options.Mode.NOOP) {
                continue;
            }
            boolean behind = secret.renderBy() != null;
            // An Agent keeps a lease that is alive, so a signal would only load the same one again.
            if (options.command() == null || secret.replaceRequested() || (behind && renderOverdue(secret, input))) {
                restart.add(secret);
            } else if (options.onFailure() == Options.OnFailure.RESTART && cannotReload(task, secret, input)) {
                restart.add(secret);
            } else {
                (behind && !outpaced(secret, input) ? waiting : reload).add(secret);
            }
        }
        List<Remedy> remedies = new ArrayList<>();
        if (!restart.isEmpty()) {
            remedies.add(new Remedy(
                    task,
                    RestartChoice.of(
                                    task,
                                    restart.stream()
                                            .map(secret -> secret.policy().options())
                                            .toList(),
                                    input.judged(),
                                    input.reviewed().facts())
                            .method()
                            .action(),
                    restart,
                    List.of()));
        }
        if (!reload.isEmpty() || !waiting.isEmpty()) {
            Options.Mode mode = Stream.concat(reload.stream(), waiting.stream())
                    .map(secret -> secret.policy().options().mode())
                    .reduce(Options.Mode.SIGNAL, Times::max);
            remedies.add(new Remedy(task, Action.valueOf(mode.name()), reload, waiting));
        }
        return remedies;
    }

    /** When to stop waiting for the Agent. If it has already replaced the loaded credential, the wait ends at the act-by time. */
    public static Instant renderDeadline(JudgedSecret secret) {
        Instant renderBy = Objects.requireNonNull(secret.renderBy());
        Instant actBy = secret.holding().drifted() ? secret.actBy() : null;
        return actBy == null ? renderBy : Times.min(renderBy, actBy);
    }

    public static boolean renderOverdue(JudgedSecret secret, RuleInput input) {
        return input.expedited() || Times.reached(renderDeadline(secret), input.now());
    }

    /**
     * A source that changes faster than the Agent renders leaves the file behind for ever. After the render timeout the file
     * is reloaded anyway, since it is newer than what the app holds.
     */
    private static boolean outpaced(JudgedSecret secret, RuleInput input) {
        Instant since = input.heldSince(new AwaitingRender());
        return secret.holding().drifted()
                && Times.reached(since.plus(secret.policy().options().timing().renderTimeout()), input.now());
    }

    private static boolean cannotReload(JudgedTask task, JudgedSecret secret, RuleInput input) {
        return Routes.lacking(task.observed(), secret.policy(), input.orders().settings())
                        .isPresent()
                || failure(task, secret, input).isPresent()
                || (Routes.notReady(
                                task.observed(), secret.policy(), input.orders().settings())
                        && waitedEnough(secret, input.now()));
    }

    /** An Exec agent that is not running may be starting, or may never run. */
    private static boolean waitedEnough(JudgedSecret secret, Instant now) {
        if (secret.actBy() != null) {
            return Times.reached(secret.actBy(), now);
        }
        Instant changed =
                Times.earliest(secret.findings(), finding -> finding.due().changedAt());
        return Times.reached(
                changed, now.minus(secret.policy().options().timing().renderTimeout()));
    }

    /** Why no more commands are sent to this task, if so. */
    public static Optional<String> failure(JudgedTask task, JudgedSecret secret, RuleInput input) {
        if (secret.reloadObstacle() != null) {
            return Optional.of(secret.reloadObstacle());
        }
        Failures failures = input.state().failures();
        if (failures.harm() != null) {
            return Optional.of(failures.harm());
        }
        Failures.ReloadFailure reload = failures.reloads().get(task.task().arn());
        if (reload == null) {
            return Optional.empty();
        }
        // Retry the command for at most half of the credential's remaining time, so that a restart can still be in
        // time.
        Instant giveUp = reload.since().plus(secret.policy().options().timing().renderTimeout());
        Instant deadline =
                Times.earliest(secret.findings(), finding -> finding.due().deadline());
        if (deadline != null) {
            giveUp = Times.min(
                    giveUp,
                    reload.since()
                            .plus(Duration.between(reload.since(), deadline).dividedBy(2)));
        }
        return reload.failed() || Times.reached(giveUp, input.now()) ? Optional.of(reload.detail()) : Optional.empty();
    }
}
