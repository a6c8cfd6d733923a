package io.leasewatch.core.plan;

import io.leasewatch.core.fleet.Strategy;
import io.leasewatch.core.judge.Expiry;
import io.leasewatch.core.judge.JudgedSecret;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.judge.Reading;
import io.leasewatch.core.policy.Options;
import io.leasewatch.core.policy.Settings;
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

    private static final List<Veto> VETOES = Veto.all();

    private Warnings() {}

    public static List<String> about(JudgedTask task, Standing standing, Settings settings) {
        Set<String> warnings = new LinkedHashSet<>();
        for (JudgedSecret secret : task.secrets()) {
            secret.readings().stream()
                    .map(Reading::warning)
                    .filter(Objects::nonNull)
                    .forEach(warnings::add);
            if (task.observed().policy().optedIn()) {
                VETOES.forEach(veto ->
                        veto.warning(task, secret.policy(), standing, settings).ifPresent(warnings::add));
                tooBrief(secret, standing).ifPresent(warnings::add);
                pauses(secret, standing).ifPresent(warnings::add);
            }
        }
        return List.copyOf(warnings);
    }

    /** The facts that would make the warnings about this service exact, given those that it has. */
    public static List<Fact<?>> needs(Standing standing) {
        Set<Fact<?>> needed = new LinkedHashSet<>();
        for (JudgedTask task : standing.judged().tasks()) {
            if (task.observed().policy().optedIn()) {
                task.secrets()
                        .forEach(secret -> VETOES.forEach(
                                veto -> needed.addAll(veto.needsForWarning(task, secret.policy(), standing))));
            }
        }
        return List.copyOf(needed);
    }

    private static Optional<String> pauses(JudgedSecret secret, Standing standing) {
        Duration pause =
                Leads.strategy(standing.judged(), secret.policy().options()).pause();
        return pause.isZero()
                ? Optional.empty()
                : Optional.of("a redeploy waits at a pause hook for up to " + Times.format(pause)
                        + ", so it is in time only if someone continues it; or set leasewatch.restart=stop");
    }

    private static Optional<String> tooBrief(JudgedSecret secret, Standing standing) {
        Options options = secret.policy().options();
        Strategy strategy = Leads.strategy(standing.judged(), options);
        Duration rollout = Leads.rollout(standing.state().learned(), QUICKEST_ROLLOUT, strategy.overlap());
        Duration restart = Leads.restartTime(
                standing.judged(), options, rollout, standing.judged().desired());
        for (Reading reading : secret.readings()) {
            Expiry expiry = reading.expiry();
            if (options.mode() == Options.Mode.RESTART && expiry != null && expiry.ceiling() != null) {
                Duration life = Duration.between(expiry.issuedAt(), expiry.ceiling());
                if (life.compareTo(restart.multipliedBy(2)) < 0) {
                    String shorten = strategy.overlap().isZero()
                            ? ""
                            : "shorten the %s that its %s deployment keeps old tasks, "
                                    .formatted(Times.format(strategy.overlap()), strategy.name());
                    return Optional.of(
                            "%s lives %s, and a restart takes %s, so restarts can't keep up; lengthen its life, %sor reload by signal"
                                    .formatted(reading.source(), Times.format(life), Times.format(restart), shorten));
                }
            }
        }
        return Optional.empty();
    }
}
