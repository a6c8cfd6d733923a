package io.leasewatch.core.alert;

import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.FindingKey;
import io.leasewatch.core.finding.Verdict;
import io.leasewatch.core.holding.ObservedService;
import io.leasewatch.core.judge.JudgedSecret;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.plan.Decision;
import io.leasewatch.core.plan.Hold;
import io.leasewatch.core.plan.Planner;
import io.leasewatch.core.plan.SafetyRule;
import io.leasewatch.core.plan.ServicePlan;
import io.leasewatch.core.policy.Options;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.reload.Outcome;
import io.leasewatch.core.rollout.Halts;
import io.leasewatch.core.rollout.RestartRounds;
import io.leasewatch.core.state.Action;
import io.leasewatch.core.state.Claim;
import io.leasewatch.core.state.Risk;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.Trial;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Decides which of a service's tasks need a person, and keeps that on record for sweeps that can't see them. */
public final class Risks {
    /** A finding with no deadline that waits this long needs a person too. */
    private static final Duration LONG = Duration.ofHours(1);

    /** A first attempt is given this long to replace a dead credential. Nobody who was woken could do it sooner. */
    private static final Duration RESCUE_TIME = Duration.ofMinutes(5);

    private static final int MOST_FINDINGS = 10;

    private final ServicePlan plan;
    private final ServiceState state;
    private final Predicate<JudgedTask> issued;
    private final Instant now;
    private final OtherPages others;
    private final Map<String, Trial> harm;
    private final boolean overCap;

    private Risks(ServicePlan plan, ServiceState state, Predicate<JudgedTask> issued, Instant now) {
        JudgedService judged = plan.reviewed().judged();
        this.plan = plan;
        this.state = state;
        this.issued = issued;
        this.now = now;
        this.others = new OtherPages(plan, now);
        boolean awaited = others.anyHaltedByThisOne();
        this.harm = state.trials().isEmpty() || (optedOut(judged) && !awaited)
                ? Map.of()
                : Halts.needingAPerson(state, judged, awaited);
        this.overCap = !state.restarts().rounds().isEmpty()
                && RestartRounds.of(state, now).size() > RestartRounds.cap(judged);
    }

    /** For a plan that has not been carried out. An approved remedy is expected to go out, unless the last one did not. */
    private static Risks expected(ServicePlan plan, Instant now) {
        ServiceState state = plan.reviewed().state();
        Risk last = state.risk();
        return new Risks(plan, state, task -> last == null || !last.notIssued(), now);
    }

    /** @param state after the sweep's calls. An approved remedy counts only if its claim shows that the call went through */
    public static Risks after(ServicePlan plan, ServiceState state, Instant now) {
        Claim claim = state.claim();
        return new Risks(
                plan,
                state,
                task -> claim != null
                        && claim.calls().stream()
                                .filter(call -> call.taskArn() == null
                                        || call.taskArn().equals(task.task().arn()))
                                .anyMatch(call -> call.is(Outcome.Status.DELIVERED) || call.is(Outcome.Status.PENDING)),
                now);
    }

    private boolean atRisk(JudgedTask task) {
        return !harm.isEmpty() || findingsAtRisk(task).values().stream().anyMatch(from -> Times.reached(from, now));
    }

    /** The state with the risk that this look found, or with the last one if this look could not see what it is about. */
    public ServiceState recorded(Settings settings) {
        return new Risks(plan, state.withCoveredAt(coveredAt()), issued, now).withRisk(settings);
    }

    /** It is brought up to date only now and then, so that a long wait causes no write each minute. */
    private @Nullable Instant coveredAt() {
        Instant last = state.coveredAt();
        if (state.findings().isEmpty()) {
            return null;
        }
        boolean recent = last != null && now.isBefore(last.plus(LONG.dividedBy(4)));
        boolean longStale = state.findings().stream()
                .anyMatch(open -> Times.reached(open.since().plus(LONG.dividedBy(4)), now));
        return !recent && longStale && state.alert() == null && others.coverItsWait() ? now : last;
    }

    private ServiceState withRisk(Settings settings) {
        JudgedService judged = plan.reviewed().judged();
        Risk last = state.risk();
        // If ECS did not describe the service, its tags were not seen.
        String owner = judged.service() == null && last != null
                ? last.cause().subject().owner()
                : settings.ownerOf(
                        judged.service(),
                        judged.staleAndOptedIn()
                                .map(JudgedTask::task)
                                .findFirst()
                                .orElse(null));
        Risk found = found(judged, owner);
        boolean keepsLast =
                last != null && hidden(last, judged) && (found == null || tasksAt(found, now) < tasksAt(last, now));
        return state.withRisk(keepsLast || alike(last, found) ? last : found);
    }

    private static boolean alike(@Nullable Risk last, @Nullable Risk found) {
        return last != null
                && found != null
                && RiskCauses.alike(last.cause(), found.cause())
                && last.equals(new Risk(
                        found.tasks(),
                        found.from(),
                        found.findings(),
                        found.notIssued(),
                        last.cause(),
                        found.haltedBy()));
    }

    /** Whether all of the service was seen, tags included, and none of its tasks is watched. */
    static boolean optedOut(JudgedService judged) {
        ObservedService observed = judged.observed();
        return observed.complete()
                && (observed.service() != null || observed.id().standalone())
                && !observed.tasks().isEmpty()
                && observed.tasks().stream().noneMatch(task -> task.policy().optedIn());
    }

    /** How many of the service's tasks are at risk by its record. */
    public static int tasksAtRisk(ServiceState state, Instant now) {
        Risk risk = state.risk();
        return risk == null ? 0 : tasksAt(risk, now);
    }

    private static int tasksAt(Risk risk, Instant now) {
        return Times.reached(risk.from(), now) ? risk.tasks() : 0;
    }

    private @Nullable Risk found(JudgedService judged, @Nullable String owner) {
        List<JudgedTask> stale = Planner.mostUrgentFirst(judged, state);
        List<Map<FindingKey, Instant>> byTask =
                stale.stream().map(this::findingsAtRisk).toList();
        Instant first =
                !harm.isEmpty() ? now : Times.earliest(byTask, times -> Times.earliest(times.values(), time -> time));
        if (first == null) {
            return null;
        }
        Instant by = Times.max(first, now);
        Set<FindingKey> keys = new TreeSet<>();

        for (Map<FindingKey, Instant> times : byTask) {
            times.values().removeIf(by::isBefore);
            keys.addAll(times.keySet());
        }
        List<JudgedTask> tasks = IntStream.range(0, stale.size())
                .filter(i -> !byTask.get(i).isEmpty())
                .mapToObj(stale::get)
                .toList();
        return new Risk(
                !harm.isEmpty() ? Math.max(1, judged.desired()) : tasks.size(),
                Objects.requireNonNull(Times.storable(first, now)),
                keys.stream().limit(MOST_FINDINGS).collect(Collectors.toCollection(TreeSet::new)),
                plan.approved().stream().anyMatch(remedy -> !issued.test(remedy.task())),
                !harm.isEmpty()
                        ? RiskCauses.ofHarm(state.id(), harm, owner)
                        : RiskCauses.ofStaleTasks(plan, tasks, keys, overCap, owner),
                others.haltedBy());
    }

    /** A finding that is still open, and that this look did not find, is in a task that could not be judged. */
    private boolean hidden(Risk risk, JudgedService judged) {
        Set<FindingKey> seen = judged.findings().map(Finding::key).collect(Collectors.toSet());
        return !judged.observed().gone()
                && !optedOut(judged)
                && (!judged.observed().complete()
                        || state.findings().stream()
                                .map(ServiceState.OpenFinding::key)
                                .anyMatch(key -> risk.findings().contains(key) && !seen.contains(key)));
    }

    /** By the key of each finding that nothing is being done about, the time from which it puts the task at risk. */
    private Map<FindingKey, Instant> findingsAtRisk(JudgedTask task) {
        if (plan.reviewed().judged().observed().gone()) {
            // The service was deleted, and its tasks are about to stop.
            return new HashMap<>();
        }
        Decision decision = plan.decisionFor(task);
        Hold hold = decision.hold();
        boolean alarm = hold == null
                ? overCap && decision.action().replacesTasks()
                : hold.kind() == SafetyRule.Kind.ALARM || (overCap && !hold.planned());
        boolean inHand = hold == null ? decision.action() != Action.NONE && issued.test(task) : hold.planned();
        boolean queued = hold != null && hold.kind() == SafetyRule.Kind.QUEUED && !claimIsStalled();
        Map<FindingKey, Instant> times = new HashMap<>();
        for (JudgedSecret secret : task.secrets()) {
            // A secret in noop mode gets no remedy, even while the task's other secrets do.
            if (alarm || !inHand || secret.policy().options().mode() == Options.Mode.NOOP) {
                secret.staleFindings()
                        .forEach(finding ->
                                times.merge(finding.key(), alarm ? now : riskFrom(task, finding, queued), Times::min));
            }
        }
        return times;
    }

    /** Waiting for a call that may never have gone out, or for a surge that can't go on, is not waiting in a queue that moves. */
    private boolean claimIsStalled() {
        Claim claim = state.claim();
        return claim != null && claim.stalled();
    }

    private Instant rescuedBy(JudgedTask task, Finding finding) {
        Claim claim = state.claim();
        return claim != null
                        && claim.goal().attempt() == 1
                        && claim.reaches(task.task())
                        && (claim.action().replacesTasks()
                                || claim.goal().findingKeys().contains(finding.key()))
                ? claim.at().plus(RESCUE_TIME)
                : Instant.MIN;
    }

    private Instant riskFrom(JudgedTask task, Finding finding, boolean queued) {
        Instant due = queued ? finding.due().deadline() : finding.due().actBy();
        if (due != null) {
            return queued ? Times.max(due, rescuedBy(task, finding)) : due;
        }
        // A service with very many findings keeps only some of them open, so the others count from its oldest.
        Instant since = state.findings().stream()
                .filter(open -> open.reason().verdict() == Verdict.STALE)
                .min(Comparator.comparing(
                                (ServiceState.OpenFinding open) -> !open.key().equals(finding.key()))
                        .thenComparing(ServiceState.OpenFinding::since))
                .map(ServiceState.OpenFinding::since)
                .orElse(now);
        return Times.max(since, Objects.requireNonNullElse(state.coveredAt(), since))
                .plus(LONG);
    }

    /** Whether the task needs a person: it is stale, nothing is being done about it, and it is near its deadline or has waited long. */
    public static boolean atRisk(ServicePlan plan, JudgedTask task, Instant now) {
        return expected(plan, now).atRisk(task);
    }
}
