package io.leasewatch.core.plan;

import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.state.Action;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.text.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Gives each stale task its remedy, nearest deadline first, and asks every safety rule. */
public final class Planner {
    private static final Comparator<@Nullable Instant> SOONEST = Comparator.nullsLast(Comparator.naturalOrder());

    private final List<SafetyRule> rules;

    public Planner(List<SafetyRule> rules) {
        this.rules = rules;
    }

    /** @param failed is told of a service whose planning threw. That service gets no plan, and the others still do */
    public List<ServicePlan> plan(
            List<ReviewedService> seen,
            List<ServiceState> unseen,
            RuleInput.Orders orders,
            BiConsumer<ServiceId, RuntimeException> failed) {
        OtherServices otherServices = OtherServices.of(seen, unseen, orders);
        List<ServicePlan> plans = new ArrayList<>();
        for (ReviewedService reviewed : mostUrgentFirst(seen)) {
            try {
                ServicePlan plan = plan(RuleInput.of(reviewed, List.of(), otherServices, orders));
                otherServices = otherServices.after(plan);
                plans.add(plan);
            } catch (RuntimeException e) {
                failed.accept(reviewed.id(), e);
            }
        }
        return plans;
    }

    /** For each of the service's remedies, the facts that its next safety rule needs and that have not been asked for. */
    public List<Fact<?>> needs(ReviewedService reviewed, Set<Fact<?>> asked, RuleInput.Orders orders) {
        var input = RuleInput.of(reviewed, List.of(), OtherServices.NONE, orders);
        Set<Fact<?>> needed = new LinkedHashSet<>();
        for (Remedy remedy : remedies(mostUrgentFirst(reviewed.judged(), reviewed.state()), input)) {
            for (SafetyRule rule : rulesFor(remedy, input)) {
                List<Fact<?>> missing = rule.needs(remedy, input).stream()
                        .filter(fact -> !asked.contains(fact))
                        .toList();
                needed.addAll(missing);
                if (!missing.isEmpty() || rule.check(remedy, input).isPresent()) {
                    break;
                }
            }
        }
        return List.copyOf(needed);
    }

    public static List<ReviewedService> mostUrgentFirst(List<ReviewedService> services) {
        record Ranked(
                ReviewedService reviewed,
                @Nullable Instant deadline,
                @Nullable Instant waitingSince) {}
        return services.stream()
                .map(reviewed -> new Ranked(
                        reviewed,
                        Times.earliest(reviewed.judged().tasks(), JudgedTask::deadline),
                        waitingSince(reviewed)))
                .sorted(Comparator.comparing(Ranked::deadline, SOONEST)
                        .thenComparing(Ranked::waitingSince, SOONEST)
                        .thenComparing(each -> each.reviewed().id()))
                .map(Ranked::reviewed)
                .toList();
    }

    /**
     * A secret that keeps changing keeps its finding open. Counting from the last load as well sends a service that has
     * just been restarted to the back of the queue.
     */
    private static @Nullable Instant waitingSince(ReviewedService reviewed) {
        Instant found = Times.earliest(reviewed.state().findings(), ServiceState.OpenFinding::since);
        Instant loaded = Times.earliest(reviewed.judged().tasks(), JudgedTask::oldestStaleLoad);
        return found == null || loaded == null ? found : Times.max(found, loaded);
    }

    /** A task that a command failed to reach goes last, so that it can't keep its siblings waiting. */
    public static List<JudgedTask> mostUrgentFirst(JudgedService service, ServiceState state) {
        return service.staleAndOptedIn()
                .sorted(Comparator.comparing((JudgedTask task) -> state.failures()
                                .reloads()
                                .containsKey(task.task().arn()))
                        .thenComparing(JudgedTask::deadline, SOONEST)
                        .thenComparing(JudgedTask::oldestStaleLoad, SOONEST))
                .toList();
    }

    private static List<Remedy> remedies(List<JudgedTask> tasks, RuleInput input) {
        return tasks.stream()
                .flatMap(task -> Remedies.of(task, input).stream())
                .sorted(Comparator.comparing(remedy -> !remedy.replacesTasks()))
                .toList();
    }

    private ServicePlan plan(RuleInput start) {
        RuleInput input = start;
        List<JudgedTask> tasks = mostUrgentFirst(input.judged(), input.state());
        Map<String, Decision> decisions = new LinkedHashMap<>();
        Set<String> going = new HashSet<>();
        boolean disrupts = false;
        for (Remedy remedy : remedies(tasks, input)) {
            String arn = remedy.task().task().arn();
            if (going.contains(arn)) {
                continue;
            }
            Hold hold = firstHold(remedy, input).orElse(null);
            Decision earlier = decisions.get(arn);
            if (hold != null) {
                if (earlier == null || mattersMore(hold, Objects.requireNonNull(earlier.hold()))) {
                    decisions.put(
                            arn,
                            new Decision(
                                    hold.kind() == SafetyRule.Kind.MISCONFIGURED ? Action.NONE : remedy.action(),
                                    hold));
                }
                continue;
            }
            going.add(arn);
            decisions.put(arn, new Decision(remedy.action(), null));
            disrupts |= input.disrupts(remedy);
            input = input.approving(remedy);
            if (remedy.deploys()) {
                tasks.forEach(task -> decisions.put(task.task().arn(), new Decision(remedy.action(), null)));
                break;
            }
        }
        return new ServicePlan(
                start,
                decisions,
                input.approved(),
                disrupts,
                ServicePlan.changesOf(
                        input.reviewed(),
                        input.approved(),
                        input.otherServices().waves()));
    }

    /**
     * A task can need both a restart and a reload, and only one hold is reported. For example, a reload that has no route
     * is reported in place of a restart that waits for its window.
     */
    private static boolean mattersMore(Hold ofReload, Hold ofRestart) {
        return ofRestart.kind() == SafetyRule.Kind.DEFERRED || (ofRestart.planned() && !ofReload.planned());
    }

    private Optional<Hold> firstHold(Remedy remedy, RuleInput input) {
        return rulesFor(remedy, input).stream()
                .map(rule -> rule.check(remedy, input))
                .flatMap(Optional::stream)
                .findFirst();
    }

    private List<SafetyRule> rulesFor(Remedy remedy, RuleInput input) {
        boolean urgent = remedy.due(input.now()) || input.expedited();
        return urgent ? rules.stream().filter(rule -> !rule.yields()).toList() : rules;
    }
}
