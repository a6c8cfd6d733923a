package io.leasewatch.core.check;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.alert.Warnings;
import io.leasewatch.core.fleet.EcrAnswer;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.plan.Fact;
import io.leasewatch.core.plan.Facts;
import io.leasewatch.core.plan.Planner;
import io.leasewatch.core.plan.Remedy;
import io.leasewatch.core.plan.ReviewedService;
import io.leasewatch.core.plan.RuleInput;
import io.leasewatch.core.plan.ServicePlan;
import io.leasewatch.core.plan.rule.Protected;
import io.leasewatch.core.state.ServiceState;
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

    /** The plan is made again at most this often. ECS is then asked about the protection of every remaining service. */
    private static final int MOST_ROUNDS = 3;

    /**
     * The questions about scale-in protection that have been put off. Until it is asked, a service counts as
     * unprotected.
     */
    private final Map<ServiceId, Fact.Protection> putOff = new HashMap<>();

    private final LaterReads reads;

    private final Planner planner;

    FactFinder(LaterReads reads, Planner planner) {
        this.reads = reads;
        this.planner = planner;
    }

    /** Returns the services, most urgent first, each with the facts that {@link #plan} starts from. */
    List<ReviewedService> complete(List<ReviewedService> services, RuleInput.Orders orders, Isolation isolation) {

        return isolation.map(
                Planner.mostUrgentFirst(services),
                ReviewedService::id,
                service -> complete(service, (known, asked) -> planner.needs(known, asked, orders)));
    }

    /**
     * Plans, and asks about scale-in protection only for the restarts that nothing else holds, the budget included. A
     * service that turns out to be protected gives up its place, so the plan is then made again.
     *
     * @param services as {@link #complete} returned them
     */
    List<ServicePlan> plan(
            List<ReviewedService> services, List<ServiceState> unseen, RuleInput.Orders orders, Isolation isolation) {

        List<ReviewedService> known = services;
        for (int round = 1; ; round++) {
            Map<ServiceId, RuntimeException> bugs = new TreeMap<>();
            List<ServicePlan> plans = planner.plan(known, unseen, orders, bugs::put);
            Set<ServiceId> toAsk = round > MOST_ROUNDS ? Set.copyOf(putOff.keySet()) : restarting(plans);
            List<ReviewedService> answered = isolation.map(
                    known,
                    ReviewedService::id,
                    service -> toAsk.contains(service.id()) ? withProtection(service) : service);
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
    private ReviewedService withProtection(ReviewedService service) {
        Fact.Protection question = putOff.remove(service.id());
        return question == null
                ? service
                : service.withFacts(fetch(question, service.facts().with(question, Set.copyOf(question.taskArns()))));
    }

    /** Returns the services, with the facts that their warnings depend on added. */
    List<ReviewedService> completeForWarnings(List<ReviewedService> services) {

        return services.stream()
                .map(service -> complete(
                        service,
                        (known, asked) -> Warnings.needs(known).stream()
                                .filter(fact -> !asked.contains(fact))
                                .toList()))
                .toList();
    }

    /** An answer can let a remedy past one safety rule, to a later one that needs another fact. */
    private ReviewedService complete(
            ReviewedService service, BiFunction<ReviewedService, Set<Fact<?>>, List<Fact<?>>> needs) {
        Set<Fact<?>> asked = new HashSet<>();
        ReviewedService known = service;
        while (true) {
            List<Fact<?>> needed = needs.apply(known, asked);
            if (needed.isEmpty()) {
                return known;
            }
            for (Fact<?> fact : needed) {
                asked.add(fact);
                // A service that was protected last time is asked about at once, so that it takes no place in the
                // budget.
                if (fact instanceof Fact.Protection protection
                        && new Protected().holdingSince(service.state()).isEmpty()) {
                    putOff.put(service.id(), protection);
                    known = known.withFacts(known.facts().with(protection, Set.of()));
                } else {
                    known = known.withFacts(fetch(fact, known.facts()));
                }
            }
        }
    }

    /** A safety rule decides what a missing answer means. */
    private Facts fetch(Fact<?> fact, Facts known) {
        try {
            if (fact instanceof Fact.Image image) {
                return known.with(image, reads.image(image.image()));
            }
            if (fact instanceof Fact.Platforms platforms) {
                return known.with(platforms, reads.platformDigests(platforms.index()));
            }
            var protection = (Fact.Protection) fact;
            return known.with(protection, reads.protectedTasks(protection));
        } catch (Unavailable e) {
            if (fact instanceof Fact.Platforms platforms) {
                return known.with(platforms, Set.of());
            }
            return fact instanceof Fact.Image image ? known.with(image, new EcrAnswer.Unanswered(e.why())) : known;
        }
    }
}
