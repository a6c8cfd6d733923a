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
        var neighbours = new Neighbours(seen, unseen);
        List<ServicePlan> plans = new ArrayList<>();
        mostUrgentFirst(seen)
                .forEach(standing -> plans.add(plan(new Situation(standing, new ArrayList<>(), neighbours, orders))));
        return plans;
    }

    /** The services with a restart that gets as far as the {@code protected} veto and is held there, most urgent first. */
    public List<Standing> heldByProtection(List<Standing> seen, Situation.Orders orders) {
        var neighbours = new Neighbours(List.of(), List.of());
        return mostUrgentFirst(seen.stream()
                .filter(standing -> {
                    var situation = new Situation(standing, List.of(), neighbours, orders);
                    return remedies(mostUrgentFirst(standing.judged(), standing.state()), situation).stream()
                            .filter(Remedy::replacesTasks)
                            .flatMap(remedy -> firstHold(remedy, situation).stream())
                            .anyMatch(hold -> hold.by().equals(Protected.NAME));
                })
                .toList());
    }

    private static List<Standing> mostUrgentFirst(List<Standing> services) {
        record Ranked(
                Standing standing,
                @Nullable Instant deadline,
                @Nullable Instant waitingSince) {}
        return services.stream()
                .map(standing -> new Ranked(
                        standing,
                        Times.earliest(standing.judged().tasks(), JudgedTask::deadline),
                        waitingSince(standing)))
                .sorted(Comparator.comparing(Ranked::deadline, SOONEST)
                        .thenComparing(Ranked::waitingSince, SOONEST)
                        .thenComparing(each -> each.standing().id()))
                .map(Ranked::standing)
                .toList();
    }

    /** A secret that keeps changing keeps its finding open, so a service that has had its turn goes to the back. */
    private static @Nullable Instant waitingSince(Standing standing) {
        Instant found = Times.earliest(standing.state().findings(), ServiceState.OpenFinding::since);
        Instant loaded = Times.earliest(standing.judged().tasks(), JudgedTask::oldestStaleLoad);
        return found == null || loaded == null ? found : Times.max(found, loaded);
    }

    /** A task that has given trouble goes last, so that it can't keep its siblings waiting. */
    static List<JudgedTask> mostUrgentFirst(JudgedService service, ServiceState state) {
        return service.staleAndOptedIn()
                .sorted(Comparator.comparing((JudgedTask task) -> state.setbacks()
                                .troubles()
                                .containsKey(task.task().arn()))
                        .thenComparing(JudgedTask::deadline, SOONEST)
                        .thenComparing(JudgedTask::oldestStaleLoad, SOONEST))
                .toList();
    }

    private static List<Remedy> remedies(List<JudgedTask> tasks, Situation situation) {
        return tasks.stream()
                .flatMap(task -> Remedies.of(task, situation).stream())
                .sorted(Comparator.comparing(remedy -> !remedy.replacesTasks()))
                .toList();
    }

    private ServicePlan plan(Situation situation) {
        List<JudgedTask> tasks = mostUrgentFirst(situation.judged(), situation.state());
        Map<String, Decision> decisions = new LinkedHashMap<>();
        Set<String> going = new HashSet<>();
        boolean disrupts = false;
        for (Remedy remedy : remedies(tasks, situation)) {
            String arn = remedy.task().task().arn();
            if (going.contains(arn)) {
                continue;
            }
            Hold hold = firstHold(remedy, situation).orElse(null);
            Decision earlier = decisions.get(arn);
            if (hold != null) {
                if (earlier == null || saysMore(hold, Objects.requireNonNull(earlier.hold()))) {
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

    /** A restart that waits by plan says less about a task than a reload that is stuck beside it. */
    private static boolean saysMore(Hold ofReload, Hold ofRestart) {
        return ofRestart.by().equals(NotDue.NAME) || (ofRestart.planned() && !ofReload.planned());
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
