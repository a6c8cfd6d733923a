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

/** Gives each stale task its remedy, nearest deadline first, and asks every veto. */
public final class Planner {
    private static final Comparator<@Nullable Instant> SOONEST = Comparator.nullsLast(Comparator.naturalOrder());

    private final List<Veto> vetoes;

    public Planner(List<Veto> vetoes) {
        this.vetoes = vetoes;
    }

    /** @param unseen the states of services that were not looked at, which still count for budget, groups and canaries */
    public List<ServicePlan> plan(List<Standing> seen, List<ServiceState> unseen, Situation.Orders orders) {
        return plan(seen, unseen, orders, (service, error) -> {
            throw error;
        });
    }

    /** @param failed is told of a service whose planning threw. That service gets no plan, and the others still do */
    public List<ServicePlan> plan(
            List<Standing> seen,
            List<ServiceState> unseen,
            Situation.Orders orders,
            BiConsumer<ServiceId, RuntimeException> failed) {
        Neighbours neighbours = Neighbours.of(seen, unseen, orders);
        List<ServicePlan> plans = new ArrayList<>();
        for (Standing standing : mostUrgentFirst(seen)) {
            try {
                ServicePlan plan = plan(new Situation(standing, List.of(), neighbours, orders));
                neighbours = neighbours.after(plan);
                plans.add(plan);
            } catch (RuntimeException e) {
                failed.accept(standing.id(), e);
            }
        }
        return plans;
    }

    /** For each of the service's remedies, the facts that its next veto needs and that have not been asked for. */
    public List<Fact<?>> needs(Standing standing, Set<Fact<?>> asked, Situation.Orders orders) {
        var situation = new Situation(standing, List.of(), Neighbours.NONE, orders);
        Set<Fact<?>> needed = new LinkedHashSet<>();
        for (Remedy remedy : remedies(mostUrgentFirst(standing.judged(), standing.state()), situation)) {
            for (Veto veto : vetoesFor(remedy, situation)) {
                List<Fact<?>> missing = veto.needs(remedy, situation).stream()
                        .filter(fact -> !asked.contains(fact))
                        .toList();
                needed.addAll(missing);
                if (!missing.isEmpty() || veto.check(remedy, situation).isPresent()) {
                    break;
                }
            }
        }
        return List.copyOf(needed);
    }

    /** The services with a restart that gets as far as the {@code protected} veto and is held there, most urgent first. */
    public List<Standing> heldByProtection(List<Standing> seen, Situation.Orders orders) {
        return mostUrgentFirst(seen.stream()
                .filter(standing -> heldByProtection(new Situation(standing, List.of(), Neighbours.NONE, orders)))
                .toList());
    }

    private boolean heldByProtection(Situation situation) {
        return remedies(mostUrgentFirst(situation.judged(), situation.state()), situation).stream()
                .anyMatch(remedy -> vetoesFor(remedy, situation).stream()
                        .filter(veto -> veto.check(remedy, situation).isPresent())
                        .limit(1)
                        .anyMatch(veto ->
                                veto.needs(remedy, situation).contains(Fact.Protection.of(situation.judged()))));
    }

    public static List<Standing> mostUrgentFirst(List<Standing> services) {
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

    /**
     * A secret that keeps changing keeps its finding open. Counting from the last load as well sends a service that has
     * just been restarted to the back of the queue.
     */
    private static @Nullable Instant waitingSince(Standing standing) {
        Instant found = Times.earliest(standing.state().findings(), ServiceState.OpenFinding::since);
        Instant loaded = Times.earliest(standing.judged().tasks(), JudgedTask::oldestStaleLoad);
        return found == null || loaded == null ? found : Times.max(found, loaded);
    }

    /** A task that a command failed to reach goes last, so that it can't keep its siblings waiting. */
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

    private ServicePlan plan(Situation start) {
        Situation situation = start;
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
                if (earlier == null || mattersMore(hold, Objects.requireNonNull(earlier.hold()))) {
                    decisions.put(
                            arn,
                            new Decision(hold.kind() == Veto.Kind.MISCONFIGURED ? Action.NONE : remedy.action(), hold));
                }
                continue;
            }
            going.add(arn);
            decisions.put(arn, new Decision(remedy.action(), null));
            disrupts |= situation.disrupts(remedy);
            situation = situation.approving(remedy);
            if (remedy.action() == Action.REDEPLOY) {
                tasks.forEach(task -> decisions.put(task.task().arn(), new Decision(Action.REDEPLOY, null)));
                break;
            }
        }
        return new ServicePlan(
                situation.standing(),
                decisions,
                situation.approved(),
                disrupts,
                ServicePlan.changesOf(
                        situation.standing(),
                        situation.approved(),
                        situation.neighbours().rollouts()));
    }

    /**
     * A task can need both a restart and a reload, and only one hold is reported. For example, a reload that has no route
     * is reported in place of a restart that waits for its window.
     */
    private static boolean mattersMore(Hold ofReload, Hold ofRestart) {
        return ofRestart.kind() == Veto.Kind.DEFERRED || (ofRestart.planned() && !ofReload.planned());
    }

    private Optional<Hold> firstHold(Remedy remedy, Situation situation) {
        return vetoesFor(remedy, situation).stream()
                .map(veto -> veto.check(remedy, situation))
                .flatMap(Optional::stream)
                .findFirst();
    }

    private List<Veto> vetoesFor(Remedy remedy, Situation situation) {
        boolean urgent = remedy.due(situation.now()) || situation.expedited();
        return urgent ? vetoes.stream().filter(veto -> !veto.yields()).toList() : vetoes;
    }
}
