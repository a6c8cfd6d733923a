package io.leasewatch.core.plan;

import io.leasewatch.core.judge.Expiry;
import io.leasewatch.core.judge.JudgedSecret;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.judge.Reading;
import io.leasewatch.core.policy.Options;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.state.Action;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** What will go wrong for a task when it turns stale, said while it is still fresh. */
public final class Warnings {
    /** No restart is taken to be quicker than this until one has been timed. */
    private static final Duration QUICKEST_ROLLOUT = Duration.ofMinutes(1);

    private Warnings() {}

    public static List<String> about(JudgedTask task, Standing standing, Settings settings) {
        Set<String> warnings = new LinkedHashSet<>();
        for (JudgedSecret secret : task.secrets()) {
            secret.readings().stream()
                    .map(Reading::warning)
                    .filter(Objects::nonNull)
                    .forEach(warnings::add);
            if (task.observed().policy().optedIn()) {
                warnings.addAll(obstacles(task, secret.policy().options(), standing.judged(), settings));
                if (Routes.agentDown(task.observed(), secret.policy(), settings)) {
                    warnings.add(
                            "its ECS Exec agent is not running, so no reload can reach it; check the task role's ssmmessages rights");
                }
                tooBrief(secret, standing).ifPresent(warnings::add);
            }
        }
        return List.copyOf(warnings);
    }

    private static List<String> obstacles(JudgedTask task, Options options, JudgedService judged, Settings settings) {
        List<String> obstacles = new ArrayList<>();
        if (options.command() != null) {
            String instead = options.onFailure() == Options.OnFailure.RESTART
                    ? "; until then it is restarted instead"
                    : "; until then it only raises an alert";
            Routes.lacking(task.observed(), options.command(), settings).ifPresent(why -> obstacles.add(why + instead));
        }
        if (options.mode() != Options.Mode.NOOP && Remedies.restartFor(List.of(options), judged) == Action.REDEPLOY) {
            Unsupported.why(judged)
                    .ifPresent(why -> obstacles.add("it can't be restarted: " + why + "; " + Unsupported.ADVICE));
            FloatingImage.why(task, List.of(options))
                    .ifPresent(why -> obstacles.add("it won't be restarted: " + why + "; " + FloatingImage.ADVICE));
            HealthFloor.againstRedeploy(judged, options.maxUnavailable().of(judged.desired()))
                    .ifPresent(
                            why -> obstacles.add("it won't be restarted: " + why + "; " + HealthFloor.REDEPLOY_ADVICE));
        }
        return obstacles;
    }

    private static Optional<String> tooBrief(JudgedSecret secret, Standing standing) {
        Options options = secret.policy().options();
        Duration rollout = Objects.requireNonNullElse(standing.state().learned().rollout(), QUICKEST_ROLLOUT);
        Duration restart = Leads.restartTime(
                standing.judged(), options, rollout, standing.judged().desired());
        for (Reading reading : secret.readings()) {
            Expiry expiry = reading.expiry();
            if (options.mode() == Options.Mode.RESTART && expiry != null && expiry.ceiling() != null) {
                Duration life = Duration.between(expiry.issuedAt(), expiry.ceiling());
                if (life.compareTo(restart.multipliedBy(2)) < 0) {
                    return Optional.of(
                            "%s lives %s, and a restart takes %s, so restarts can't keep up; lengthen its life, or reload by signal"
                                    .formatted(reading.source(), Times.format(life), Times.format(restart)));
                }
            }
        }
        return Optional.empty();
    }
}
