package io.leasewatch.core.alert;

import io.leasewatch.core.compare.CredentialCheck;
import io.leasewatch.core.finding.Expiry;
import io.leasewatch.core.fleet.Strategy;
import io.leasewatch.core.judge.JudgedSecret;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.plan.Fact;
import io.leasewatch.core.plan.LeadTimes;
import io.leasewatch.core.plan.RestartChoice;
import io.leasewatch.core.plan.ReviewedService;
import io.leasewatch.core.plan.SafetyRule;
import io.leasewatch.core.plan.rule.SafetyRules;
import io.leasewatch.core.policy.Options;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.restart.RestartMethod;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** What will go wrong for a task when it turns stale, said while it is still fresh. */
public final class Warnings {
    /** No restart is taken to be quicker than this until one has been timed. */
    private static final Duration QUICKEST_ROLLOUT = Duration.ofMinutes(1);

    private static final List<SafetyRule> RULES = SafetyRules.inOrder();

    private Warnings() {}

    public static List<String> about(JudgedTask task, ReviewedService reviewed, Settings settings) {
        Set<String> warnings = new LinkedHashSet<>();
        for (JudgedSecret secret : task.secrets()) {
            secret.checks().stream()
                    .map(CredentialCheck::warning)
                    .filter(Objects::nonNull)
                    .forEach(warnings::add);
            if (task.observed().policy().optedIn()) {
                RULES.forEach(rule ->
                        rule.warning(task, secret.policy(), reviewed, settings).ifPresent(warnings::add));
                RestartChoice.of(task, secret.policy().options(), reviewed)
                        .map(RestartChoice::method)
                        .ifPresent(method -> {
                            tooBrief(secret, method, reviewed).ifPresent(warnings::add);
                            pauses(method, reviewed).ifPresent(warnings::add);
                        });
            }
        }
        return List.copyOf(warnings);
    }

    /** The facts that would make the warnings about this service exact, given those that it has. */
    public static List<Fact<?>> needs(ReviewedService reviewed) {
        Set<Fact<?>> needed = new LinkedHashSet<>();
        for (JudgedTask task : reviewed.judged().tasks()) {
            if (task.observed().policy().optedIn()) {
                task.secrets()
                        .forEach(secret -> RULES.forEach(
                                rule -> needed.addAll(rule.needsForWarning(task, secret.policy(), reviewed))));
            }
        }
        return List.copyOf(needed);
    }

    private static Optional<String> pauses(RestartMethod method, ReviewedService reviewed) {
        Duration pause = method.strategy(reviewed.judged()).pause();
        return pause.isZero()
                ? Optional.empty()
                : Optional.of("a redeploy waits at a pause hook for up to " + Times.format(pause)
                        + ", so it is in time only if someone continues it; or set leasewatch.restart=surge");
    }

    private static Optional<String> tooBrief(JudgedSecret secret, RestartMethod method, ReviewedService reviewed) {
        Options options = secret.policy().options();
        Strategy strategy = method.strategy(reviewed.judged());
        Duration rollout = LeadTimes.rollout(reviewed.state().restarts(), QUICKEST_ROLLOUT, strategy.overlap());
        Duration restart = rollout.multipliedBy(
                method.rounds(reviewed.judged(), options, reviewed.judged().desired()));
        for (CredentialCheck check : secret.checks()) {
            Expiry expiry = check.expiry();
            if (options.mode() == Options.Mode.RESTART && expiry != null && expiry.ceiling() != null) {
                Duration life = Duration.between(expiry.issuedAt(), expiry.ceiling());
                if (life.compareTo(restart.multipliedBy(2)) < 0) {
                    String shorten = strategy.overlap().isZero()
                            ? ""
                            : "shorten the %s that its %s deployment keeps old tasks, "
                                    .formatted(Times.format(strategy.overlap()), strategy.name());
                    return Optional.of(
                            "%s lives %s, and a restart takes %s, so restarts can't keep up; lengthen its life, %sor reload by signal"
                                    .formatted(check.source(), Times.format(life), Times.format(restart), shorten));
                }
            }
        }
        return Optional.empty();
    }
}
