package io.leasewatch.core.check;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.alert.Warnings;
import io.leasewatch.core.call.Deadline;
import io.leasewatch.core.fleet.Fleet;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.plan.Fact;
import io.leasewatch.core.plan.Facts;
import io.leasewatch.core.plan.Planner;
import io.leasewatch.core.plan.Remedy;
import io.leasewatch.core.plan.ReviewedService;
import io.leasewatch.core.plan.RuleInput;
import io.leasewatch.core.plan.ServicePlan;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.text.Times;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Fetches the facts that safety rules need, for the most urgent services first. Each look has its own instance. */
final class FactFinder {
    /**
     * A look that used all of its time may take this much of the time for acting. Otherwise it could approve nothing.
     */
    private static final Duration OVERTIME = Duration.ofSeconds(5);

    /** An audit spends at most this long on facts that only make its warnings more exact. */
    private static final Duration FOR_WARNINGS = Duration.ofSeconds(20);

    /** The plan is made again at most this often. ECS is then asked about the protection of every remaining service. */
    private static final int MOST_ROUNDS = 3;

    private static final String PROTECTED = "protected";

    /**
     * The questions about scale-in protection that have been put off. Until it is asked, a service counts as
     * unprotected.
     */
    private final Map<ServiceId, Fact.Protection> putOff = new HashMap<>();

    private final Fleet fleet;
    private final ImageLookups images;
    private final Planner planner;
    private final Clock clock;

    FactFinder(Fleet fleet, Planner planner, Clock clock) {
        this.fleet = fleet;
        this.images = new ImageLookups(fleet, clock);
        this.planner = planner;
        this.clock = clock;
    }

    /** Returns the services, most urgent first, each with the facts that {@link #plan} starts from. */
    List<ReviewedService> complete(
            List<ReviewedService> services, RuleInput.Orders orders, Instant deadline, Isolation isolation) {
        Instant until = Times.max(deadline, clock.instant()).plus(OVERTIME);
        return isolation.map(
                Planner.mostUrgentFirst(services),
                ReviewedService::id,
                service -> complete(service, (known, asked) -> planner.needs(known, asked, orders), until));
    }

    /**
     * Plans, and asks about scale-in protection only for the restarts that nothing else holds, the budget included. A
     * service that turns out to be protected gives up its place, so the plan is then made again.
     *
     * @param services as {@link #complete} returned them
     */
    List<ServicePlan> plan(
            List<ReviewedService> services,
            List<ServiceState> unseen,
            RuleInput.Orders orders,
            Instant deadline,
            Isolation isolation) {
        Instant until = Times.max(deadline, clock.instant()).plus(OVERTIME);
        List<ReviewedService> known = services;
        for (int round = 1; ; round++) {
            Map<ServiceId, RuntimeException> bugs = new TreeMap<>();
            List<ServicePlan> plans = planner.plan(known, unseen, orders, bugs::put);
            Set<ServiceId> toAsk = round > MOST_ROUNDS ? Set.copyOf(putOff.keySet()) : restarting(plans);
            List<ReviewedService> answered = isolation.map(
                    known,
                    ReviewedService::id,
                    service -> toAsk.contains(service.id()) ? withProtection(service, until) : service);
            if (answered.size() == known.size() && sameFacts(known, answered)) {
                bugs.forEach(isolation::failed);
                return plans;
            }
            known = answered;
        }
    }

    private static Set<ServiceId> restarting(List<ServicePlan> plans) {
        return plans.stream()
                .filter(plan -> plan.approved().stream().anyMatch(Remedy::replacesTasks))
                .map(plan -> plan.reviewed().id())
                .collect(Collectors.toSet());
    }

    private static boolean sameFacts(List<ReviewedService> before, List<ReviewedService> after) {
        return IntStream.range(0, before.size())
                .allMatch(i -> before.get(i).facts().equals(after.get(i).facts()));
    }

    /** Every stale task counts as protected unless ECS says otherwise. */
    private ReviewedService withProtection(ReviewedService service, Instant until) {
        Fact.Protection question = putOff.remove(service.id());
        return question == null
                ? service
                : service.withFacts(
                        fetch(question, service.facts().with(question, Set.copyOf(question.taskArns())), until));
    }

    /**
     * A service that was protected at the last look is asked about at once. It then stays held by the same safety rule, and
     * takes no place in the restart budget.
     */
    private static boolean wasProtected(ReviewedService service) {
        ServiceState.Held held = service.state().held();
        return held != null && held.by().equals(PROTECTED);
    }

    /** Returns the services, with the facts that their warnings depend on added. */
    List<ReviewedService> completeForWarnings(List<ReviewedService> services, Instant deadline) {
        Instant until = Times.min(deadline, clock.instant().plus(FOR_WARNINGS));
        return services.stream()
                .map(service -> complete(
                        service,
                        (known, asked) -> Warnings.needs(known).stream()
                                .filter(fact -> !asked.contains(fact))
                                .toList(),
                        until))
                .toList();
    }

    /** An answer can let a remedy past one safety rule, to a later one that needs another fact. */
    private ReviewedService complete(
            ReviewedService service, BiFunction<ReviewedService, Set<Fact<?>>, List<Fact<?>>> needs, Instant until) {
        Set<Fact<?>> asked = new HashSet<>();
        ReviewedService known = service;
        while (true) {
            List<Fact<?>> needed = needs.apply(known, asked);
            if (needed.isEmpty()) {
                return known;
            }
            for (Fact<?> fact : needed) {
                asked.add(fact);
                if (fact instanceof Fact.Protection protection && !wasProtected(service)) {
                    putOff.put(service.id(), protection);
                    known = known.withFacts(known.facts().with(protection, Set.of()));
                } else {
                    known = known.withFacts(fetch(fact, known.facts(), until));
                }
            }
        }
    }

    private Facts fetch(Fact<?> fact, Facts known, Instant until) {
        if (fact instanceof Fact.Image image) {
            return known.with(image, images.image(image.image(), until));
        }
        if (fact instanceof Fact.Platforms platforms) {
            return known.with(platforms, images.platforms(platforms.index(), until));
        }
        // A restart can go ahead without ECR's answer, but not without the other facts. So time that was lost to ECR is
        // given back.
        Instant extended = until.plus(Times.min(images.wasted(), OVERTIME));
        if (Times.reached(extended, clock.instant())) {
            return known;
        }
        try {
            if (fact instanceof Fact.Protection protection) {
                return known.with(
                        protection,
                        Deadline.at(extended, clock)
                                .call(() -> fleet.protectedTasks(protection.cluster(), protection.taskArns())));
            }
            throw new IllegalArgumentException("Nothing fetches " + fact);
        } catch (Unavailable e) {
            // The safety rule decides what a missing answer means.
            return known;
        }
    }
}
