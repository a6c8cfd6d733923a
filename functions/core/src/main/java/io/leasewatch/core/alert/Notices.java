package io.leasewatch.core.alert;

import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.plan.ServicePlan;
import io.leasewatch.core.policy.Key;
import io.leasewatch.core.reload.Outcome;
import io.leasewatch.core.restart.StrandedSurge;
import io.leasewatch.core.state.Advice;
import io.leasewatch.core.state.Claim;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.state.EventStamp;
import io.leasewatch.core.state.NoticeLog;
import io.leasewatch.core.state.SecretNames;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.SurgeState;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells a service's owner, once, of each thing that they should do in working hours. */
public final class Notices {
    /** A cause that comes back within this time, as after a deployment, is the same cause. */
    private static final Duration FORGOTTEN_AFTER = Duration.ofDays(3);

    private static final Duration DAY = Duration.ofDays(1);
    private static final int RESTARTS_A_DAY = 3;
    private static final int MOST_CAUSES = 20;

    private Notices() {}

    /** @param state after this sweep's calls, and with its page opened or ended */
    public static ServiceState reviewed(ServiceState state, ServicePlan plan, EventStamp stamp) {
        JudgedService judged = plan.reviewed().judged();
        if (judged.observed().gone()
                || (judged.service() == null && !judged.id().standalone())) {
            // Without its tags, neither its owner nor whether it has opted in is known.
            return state;
        }
        Instant now = stamp.now();
        List<Instant> restarts = ownRestarts(state, now);
        ServiceState next = state.withNotices(
                new NoticeLog(state.notices().causes(), Forecast.selfReloading(state, judged, now), restarts));
        for (Notice notice : standing(plan, next, now).toList()) {
            next = tell(next, notice, plan, stamp);
        }
        Map<String, Instant> causes = new TreeMap<>(next.notices().causes());
        causes.values()
                .removeIf(seen -> judged.observed().complete()
                        && judged.findings().noneMatch(Finding::sourceUnavailable)
                        && Times.reached(seen.plus(FORGOTTEN_AFTER), now));
        return next.withNotices(next.notices().withCauses(causes));
    }

    /** Every notice whose cause this look shows. A new kind of notice is one more stream here. */
    private static Stream<Notice> standing(ServicePlan plan, ServiceState state, Instant now) {
        return Stream.of(
                        // A page says more than a notice would.
                        Forecast.of(plan).stream()
                                .filter(any -> state.alert() == null)
                                .map(forecast -> of(forecast, now)),
                        restartedOften(state).stream(),
                        strandedSurge(state).stream())
                .flatMap(notices -> notices);
    }

    private static ServiceState tell(ServiceState state, Notice notice, ServicePlan plan, EventStamp stamp) {
        Map<String, Instant> causes = new TreeMap<>(state.notices().causes());
        Instant seen = causes.get(notice.cause());
        if (seen == null ? causes.size() >= MOST_CAUSES : stamp.now().isBefore(seen.plus(DAY))) {
            return state;
        }
        causes.put(notice.cause(), stamp.now());
        ServiceState next = state.withNotices(state.notices().withCauses(causes));
        String owner = plan.input()
                .orders()
                .settings()
                .ownerOf(
                        plan.reviewed().judged().service(),
                        plan.reviewed().judged().tasks().stream()
                                .map(JudgedTask::task)
                                .findFirst()
                                .orElse(null));
        return seen != null ? next : next.withEvent(event(notice, owner, state, stamp));
    }

    /** Tells of a count that is still raised in a service that no sweep will look at again. Its tags can't be read any more. */
    public static ServiceState ofUnwatched(ServiceState state, EventStamp stamp) {
        ServiceState told = StrandedSurge.told(state, "the stack does not watch its cluster any more", stamp);
        return told.equals(state)
                ? state
                : told.withEvent(event(strandedSurge(told).orElseThrow(), null, told, stamp));
    }

    private static Event event(Notice notice, @Nullable String owner, ServiceState state, EventStamp stamp) {
        var subject = new Event.Subject(
                notice.secrets().names().stream().findFirst().orElse(null),
                null,
                null,
                null,
                notice.deadline(),
                null,
                notice.secrets(),
                RiskCauses.escalation(owner, notice.fix()),
                notice.fix().runbook().equals(Fixes.OBSERVE_MODE));
        return stamp.event(Event.Type.NOTICE, state.id(), subject, List.of(), notice.problem());
    }

    private static Notice of(Forecast forecast, Instant now) {
        // Nobody is paged for a service that has not opted in, so the failure itself is news too.
        boolean dead = Times.reached(forecast.failsAt(), now)
                && !forecast.task().observed().policy().optedIn();
        return new Notice(
                String.join(
                        " ",
                        dead ? "dead" : "ends",
                        forecast.secret(),
                        forecast.fix().runbook()),
                SecretNames.of(List.of(forecast.secret()), List.of(forecast.source())),
                forecast.problem(),
                forecast.failsAt(),
                forecast.fix());
    }

    /** The latest rounds of the last day that were for the service's own credentials or files, and not for a shared change. */
    private static List<Instant> ownRestarts(ServiceState state, Instant now) {
        Claim claim = state.claim();
        boolean own = claim != null
                && claim.goal().changes().isEmpty()
                && state.restarts().rounds().contains(claim.at())
                && claim.calls().stream().anyMatch(call -> call.is(Outcome.Status.DELIVERED));
        return Stream.concat(
                        state.notices().restarts().stream(),
                        own ? Stream.of(Objects.requireNonNull(claim).at()) : Stream.empty())
                .filter(at -> now.isBefore(at.plus(DAY)))
                .distinct()
                .sorted(Comparator.reverseOrder())
                .limit(RESTARTS_A_DAY)
                .toList();
    }

    private static Optional<Notice> restartedOften(ServiceState state) {
        Claim claim = state.claim();
        List<Instant> restarts = state.notices().restarts();
        if (claim == null || restarts.size() < RESTARTS_A_DAY || !restarts.contains(claim.at())) {
            return Optional.empty();
        }
        return claim.goal().findings().keySet().stream()
                .sorted()
                .findFirst()
                .map(secret -> new Notice(
                        "restarts " + secret,
                        SecretNames.of(
                                claim.goal().findings().keySet(), claim.goal().sources()),
                        "it has been restarted " + RESTARTS_A_DAY + " times within a day for " + secret,
                        null,
                        new Fix(
                                "a restart works only until the next time",
                                Fixes.LONGER_LIFE
                                        + "; or, beside an Agent that keeps running, run leasewatch onboard --label change-mode=signal if the app can reload it, or tag the service "
                                        + Key.CHANGE_MODE.label("") + "=noop if the app reloads it by itself"
                                        + (secret.startsWith("/") ? "" : "; " + Advice.ignoreIfUsedOnce(secret)),
                                null,
                                "restarted-often")));
    }

    private static Optional<Notice> strandedSurge(ServiceState state) {
        Claim claim = state.claim();
        SurgeState surge = claim == null ? null : claim.surge();
        if (claim == null || surge == null || !surge.told() || surge.settledAt() != null) {
            return Optional.empty();
        }
        return Optional.of(new Notice(
                "surge " + claim.at(),
                SecretNames.of(claim.goal().findings().keySet(), claim.goal().sources()),
                "leasewatch raised its desired count from " + surge.from() + " to " + surge.to() + " for a restart",
                null,
                new Fix(
                        "it can't set the count back; the service's history says why",
                        "if the count is still " + surge.to() + ", lower it",
                        Advice.updateService(state.id(), "--desired-count " + surge.from()),
                        "stranded-surge")));
    }
}
