package io.leasewatch.core.alert;

import io.leasewatch.core.finding.Verdict;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.plan.Hold;
import io.leasewatch.core.plan.ServicePlan;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.state.EventStamp;
import io.leasewatch.core.state.Risk;
import io.leasewatch.core.state.SecretNames;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns a service's risk into one {@code at-risk} event and one {@code at-risk-ended}. The risk comes and goes while
 * remedies are tried, so an alert stays open until a look shows that the trouble is over.
 */
public final class Alerts {
    /** A planned wait that is shorter than this is a step of the remedy, and does not end an alert. */
    private static final Duration LONG_WAIT = Duration.ofMinutes(15);

    private Alerts() {}

    /** @param state with the risk of this look on record */
    public static ServiceState reviewed(ServiceState state, ServicePlan plan, EventStamp stamp) {
        ServiceState.Alert alert = state.alert();
        JudgedService judged = plan.reviewed().judged();
        if (alert == null) {
            return openedIfDue(state, stamp);
        }
        if (Risks.tasksAtRisk(state, stamp.now()) > 0) {
            return widened(state, alert);
        }
        if (!judged.observed().complete()) {
            return state;
        }
        if (Risks.optedOut(judged)) {
            return ended(state, Event.Closure.UNWATCHED, stamp);
        }
        if (judged.desired() == 0) {
            // While a claim of ours is open, a service that ECS has left out may not be deleted.
            return state.claim() == null ? ended(state, Event.Closure.GONE, stamp) : state;
        }
        if (judged.healthy().isEmpty()) {
            // Its stale tasks may have died, which is no recovery.
            return state;
        }
        if (!stillStale(state, alert)) {
            return ended(state, outcome(state, alert), stamp);
        }
        return waitsAsPlanned(state, plan, stamp.now()) ? ended(state, null, stamp) : state;
    }

    /** It needs no look: a risk on record falls due even while nobody can see the service. */
    public static ServiceState openedIfDue(ServiceState state, EventStamp stamp) {
        Risk risk = state.risk();
        if (risk == null || state.alert() != null || Risks.tasksAtRisk(state, stamp.now()) == 0) {
            return state;
        }
        Risk.Cause cause = risk.cause();
        Event event = stamp.event(Event.Type.AT_RISK, state.id(), cause.subject(), cause.tasks(), cause.detail());
        return state.withAlert(new ServiceState.Alert(stamp.now(), cause.subject()))
                .withEvent(event);
    }

    /** A secret that comes to be at risk under an open alert causes no second one, so the first must last for it too. */
    private static ServiceState widened(ServiceState state, ServiceState.Alert alert) {
        Risk.Cause cause = Objects.requireNonNull(state.risk()).cause();
        if (alert.subject().secretNames().containsAll(cause.subject().secretNames())) {
            return state;
        }
        List<Event.Subject> both = List.of(alert.subject(), cause.subject());
        SecretNames secrets = SecretNames.of(
                both.stream().flatMap(each -> each.secretNames().stream()).toList(),
                both.stream().flatMap(each -> each.sources().stream()).toList());
        return state.withAlert(
                new ServiceState.Alert(alert.since(), alert.subject().about(secrets)));
    }

    /**
     * The end repeats the start's subject, so that it reaches the owner who was paged.
     *
     * @param outcome absent if the secret is still stale, and can safely wait
     */
    public static ServiceState ended(ServiceState state, Event.@Nullable Closure outcome, EventStamp stamp) {
        ServiceState.Alert alert = state.alert();
        if (alert == null) {
            return state;
        }
        Duration lasted = Duration.between(alert.since(), stamp.now());
        String after = " after " + Times.format(lasted);
        String detail = outcome == null
                ? "no longer urgent" + after + "; it is still stale, and its remedy waits as planned"
                : switch (outcome) {
                    case FIXED -> "fixed" + after;
                    case UNWATCHED -> "no longer watched" + after + "; its tasks may still be stale";
                    case GONE -> "its tasks are gone" + after;
                };
        var event = new Event(
                Event.Type.AT_RISK_ENDED,
                stamp.now(),
                stamp.by(),
                state.id(),
                alert.subject().withOutcome(outcome),
                List.of(),
                lasted.toSeconds(),
                detail);
        return state.withAlert(null).withEvent(event);
    }

    private static boolean stillStale(ServiceState state, ServiceState.Alert alert) {
        return state.findings().stream()
                .anyMatch(open -> open.reason().verdict() == Verdict.STALE
                        && alert.subject().secretNames().contains(open.secret()));
    }

    /** A secret that is now ignored, or has lost its label, was not fixed. */
    private static Event.Closure outcome(ServiceState state, ServiceState.Alert alert) {
        boolean unwatched = state.unsent().stream()
                .map(Event::subject)
                .anyMatch(closed -> closed.outcome() == Event.Closure.UNWATCHED
                        && alert.subject().secretNames().contains(closed.secret()));
        return unwatched ? Event.Closure.UNWATCHED : Event.Closure.FIXED;
    }

    /** As when a pause is lifted, and the restart now waits for Sunday's window. */
    private static boolean waitsAsPlanned(ServiceState state, ServicePlan plan, Instant now) {
        return state.claim() == null
                && state.risk() == null
                && !plan.decisions().isEmpty()
                && plan.decisions().values().stream().allMatch(decision -> {
                    Hold hold = decision.hold();
                    return hold != null
                            && hold.planned()
                            && hold.until() != null
                            && hold.until().isAfter(now.plus(LONG_WAIT));
                });
    }
}
