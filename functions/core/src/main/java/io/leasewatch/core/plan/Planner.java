package io.leasewatch.core.plan;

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
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives each stale task its remedy, nearest deadline first, and asks every veto. */
public final class Planner {
    private static final Comparator<@Nullable Instant> SOONEST = Comparator.nullsLast(Comparator.naturalOrder());

    private final List<Veto> vetoes;

    public Planner(List<Veto> vetoes) {
        this.vetoes = vetoes;
    }

    /** @param unseen the states of services that were not looked at, which still count for budget, groups and canaries */
    public List<ServicePlan> plan(List<Standing> seen, List<ServiceState> unseen, Situation.Orders orders) {
        record Ranked(
                Standing standing,
                @Nullable Instant deadline,
                @Nullable Instant waitingSince) {}
        var neighbours = new Neighbours(seen, unseen);
        List<Ranked> ranked = seen.stream()
                .map(standing -> new Ranked(
                        standing,
                        Times.earliest(standing.judged().tasks(), JudgedTask::deadline),
                        Times.earliest(standing.state().findings(), ServiceState.OpenFinding::since)))
                .sorted(Comparator.comparing(Ranked::deadline, SOONEST)
                        .thenComparing(Ranked::waitingSince, SOONEST)
                        .thenComparing(each -> each.standing().id()))
                .toList();
        List<ServicePlan> plans = new ArrayList<>();
        ranked.forEach(each -> plans.add(plan(new Situation(each.standing(), new ArrayList<>(), neighbours, orders))));
        return plans;
    }

    /** A task that has given trouble goes last, so that it can't keep its siblings waiting. */
    static List<JudgedTask> mostUrgentFirst(JudgedService service, ServiceState state) {
        return service.staleTasks().stream()
                .filter(task -> task.observed().policy().optedIn())
                .sorted(Comparator.comparing((JudgedTask task) -> state.setbacks()
                                .troubles()
                                .containsKey(task.task().arn()))
                        .thenComparing(JudgedTask::deadline, SOONEST))
                .toList();
    }

    private ServicePlan plan(Situation situation) {
        List<JudgedTask> tasks = mostUrgentFirst(situation.judged(), situation.state());
        List<Remedy> remedies = tasks.stream()
                .flatMap(task -> Remedies.of(task, situation).stream())
                .sorted(Comparator.comparing(remedy -> !remedy.replacesTasks()))
                .toList();
        Map<String, Decision> decisions = new LinkedHashMap<>();
        Set<String> going = new HashSet<>();
        boolean disrupts = false;
        for (Remedy remedy : remedies) {
            String arn = remedy.task().task().arn();
            if (going.contains(arn)) {
                continue;
            }
            Hold hold = firstHold(remedy, situation).orElse(null);
            Decision earlier = decisions.get(arn);
            if (hold != null) {
                // A restart that can wait says less about the task than the reload that is held beside it.
                if (earlier == null
                        || Objects.requireNonNull(earlier.hold()).by().equals(NotDue.NAME)) {
                    decisions.put(
                            arn, new Decision(hold.by().equals(BadConfig.NAME) ? Action.NONE : remedy.action(), hold));
                }
                continue;
            }
            going.add(arn);
            decisions.put(arn, new Decision(remedy.action(), null));
            situation.approved().add(remedy);
            disrupts |= situation.disrupts(remedy);
            situation.neighbours().approve(situation.id(), remedy, disrupts);
            if (remedy.action() == Action.REDEPLOY) {
                tasks.forEach(task -> decisions.put(task.task().arn(), new Decision(Action.REDEPLOY, null)));
                break;
            }
        }
        return new ServicePlan(situation.standing(), decisions, List.copyOf(situation.approved()), disrupts);
    }

    private Optional<Hold> firstHold(Remedy remedy, Situation situation) {
        boolean urgent = remedy.due(situation.now()) || situation.expedited();
        return vetoes.stream()
                .filter(veto -> !(urgent && veto.yields()))
                .map(veto -> veto.check(remedy, situation))
                .flatMap(Optional::stream)
                .findFirst();
    }
}
