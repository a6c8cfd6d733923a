package io.leasewatch.core.act;

import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.fleet.Service;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.judge.JudgedSecret;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.judge.TaskHealth;
import io.leasewatch.core.plan.Remedy;
import io.leasewatch.core.plan.ServicePlan;
import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.receipt.Delivery;
import io.leasewatch.core.receipt.Render;
import io.leasewatch.core.rollout.RestartRounds;
import io.leasewatch.core.rollout.Trials;
import io.leasewatch.core.route.Routes;
import io.leasewatch.core.source.Change;
import io.leasewatch.core.state.Call;
import io.leasewatch.core.state.Claim;
import io.leasewatch.core.state.SecretNames;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns approved remedies into a claim. */
public final class Claims {
    // A claim is stored in its service's item, which DynamoDB limits to 400 KB.

    private static final int MOST_FINDINGS_A_TASK = 50;

    /** How long a signal takes to kill a process that has no handler, and for ECS to say so. */
    private static final Duration SHORTEST_WATCH = Duration.ofSeconds(5);

    private Claims() {}

    /** @param answerBy the time by which this sweep is over, and ECS shows the effect of its calls */
    public static ServiceState claim(
            ServicePlan plan, ServiceState state, Settings settings, Instant now, Instant answerBy) {
        List<Remedy> remedies = plan.approved();
        Remedy first = remedies.get(0);
        Claim.Goal goal = goal(plan, state, now);
        List<Call> calls = first.replacesTasks()
                ? first.method().calls(goal.targets())
                : remedies.stream()
                        .flatMap(remedy -> calls(remedy, plan.reviewed().judged(), settings, now))
                        .toList();
        Duration timeLimit = first.replacesTasks()
                ? rolloutTimeout(first, plan.reviewed().judged(), state)
                : Routes.longestInFlight()
                        .plus(calls.stream()
                                .map(call -> Objects.requireNonNull(call.reload())
                                        .command()
                                        .timeout())
                                .max(Comparator.naturalOrder())
                                .orElseThrow());
        ServiceState next = Trials.begun(state, plan.reviewed().judged(), plan.changes(), first.action(), now);
        if (remedies.stream().anyMatch(remedy -> RestartRounds.begins(remedy.action(), remedy.task(), state, now))) {
            next = RestartRounds.begun(next, now);
        }
        var claim =
                new Claim(first.action(), now, answerBy, Times.max(answerBy, now.plus(timeLimit)), goal, calls, null);
        return next.withClaim(
                first.replacesTasks()
                        ? first.method().begun(claim, plan.reviewed().judged())
                        : claim);
    }

    private static Claim.Goal goal(ServicePlan plan, ServiceState state, Instant now) {
        JudgedService judged = plan.reviewed().judged();
        List<Remedy> remedies = plan.approved();
        Remedy first = remedies.get(0);
        List<JudgedTask> targets = first.deploys()
                ? Stream.concat(
                                Stream.of(first.task()),
                                judged.staleTasks().stream()
                                        .filter(task ->
                                                !task.task().equals(first.task().task())))
                        .limit(Claim.MOST_TARGETS)
                        .toList()
                : remedies.stream().map(Remedy::task).toList();
        Map<String, Set<Reason>> findings = new TreeMap<>();
        remedies.stream()
                .flatMap(remedy -> remedy.findings().limit(MOST_FINDINGS_A_TASK))
                .forEach(finding -> findings.computeIfAbsent(finding.secret(), unused -> new TreeSet<>())
                        .add(finding.reason()));
        Stream<Change> changes = first.replacesTasks()
                ? targets.stream().flatMap(task -> task.secrets().stream()).flatMap(secret -> secret.changes().stream())
                : remedies.stream().flatMap(Remedy::changes);
        int attempts = remedies.stream()
                .flatMap(Remedy::findings)
                .mapToInt(finding -> state.failures().attemptsAt(finding.key()))
                .max()
                .orElse(0);
        long unhealthy = targets.stream()
                .filter(task -> !judged.healthy().contains(task.task().arn()))
                .count();
        Service service = judged.service();
        return new Claim.Goal(
                targets.stream().map(task -> task.task().arn()).toList(),
                findings,
                changes.distinct().limit(Claim.Goal.MOST_CHANGES).collect(Collectors.toCollection(LinkedHashSet::new)),
                attempts + 1,
                service == null ? null : service.primaryId(),
                // If this look missed a task, expect the full count: the missed task could be taken for a replacement
                // later.
                first.deploys() || !judged.observed().complete()
                        ? judged.desired()
                        : judged.healthy().size() + (int) unhealthy,
                plan.disrupts(),
                first.replacesTasks() || state.trustedReloads().contains(first.fingerprint())
                        ? null
                        : probe(first, judged, now),
                SecretNames.ofStale(remedies.stream().flatMap(remedy -> remedy.secrets().stream()))
                        .sources());
    }

    private static Claim.Probe probe(Remedy remedy, JudgedService judged, Instant now) {
        // A lone task need not be watched for the sake of siblings, unless it tries a change for other services.
        if (judged.observed().tasks().size() == 1 && remedy.changes().findAny().isEmpty()) {
            return new Claim.Probe(remedy.fingerprint(), Duration.ZERO);
        }
        Duration watch = remedy.task()
                .observed()
                .definition()
                .healthWindow()
                .orElse(Duration.ZERO)
                .plus(SHORTEST_WATCH);
        // The watch may use at most half of the time until the first sibling's credential ends.
        Instant deadline = Times.earliest(judged.staleTasks(), JudgedTask::deadline);
        if (deadline != null) {
            watch = Times.min(
                    watch,
                    Times.max(SHORTEST_WATCH, Duration.between(now, deadline).dividedBy(2)));
        }
        return new Claim.Probe(remedy.fingerprint(), watch);
    }

    /** Equal commands to one container are sent once. */
    private static Stream<Call> calls(Remedy remedy, JudgedService judged, Settings settings, Instant now) {
        Task task = remedy.task().task();

        boolean unhealthy = judged.health(remedy.task().observed()) == TaskHealth.UNHEALTHY;
        Map<Call.Reload, List<Delivery>> sends = new LinkedHashMap<>();
        // A task with more stale files than fit in one claim gets another command for the rest.
        List<JudgedSecret> secrets =
                remedy.secrets().stream().limit(MOST_FINDINGS_A_TASK).toList();
        boolean sourcesFit =
                secrets.stream().mapToInt(secret -> secret.checks().size()).sum() <= Claim.MOST_SOURCES;
        for (JudgedSecret secret : secrets) {
            SecretPolicy policy = secret.policy();
            var send = new Call.Reload(
                    Routes.destination(remedy.task().observed(), policy, settings)
                            .orElseThrow(),
                    Objects.requireNonNull(policy.options().command()),
                    List.of(),
                    unhealthy);
            sends.computeIfAbsent(send, unused -> new ArrayList<>())
                    .add(new Delivery(
                            task.id(),
                            policy.container(),
                            policy.name(),
                            now,
                            sourcesFit
                                    ? secret.holding().rendered()
                                    : withoutSources(secret.holding().rendered()),
                            secret.holding().loads()));
        }
        return sends.entrySet().stream()
                .map(send -> new Call(
                        task.arn(),
                        new Call.Reload(
                                send.getKey().destination(), send.getKey().command(), send.getValue(), unhealthy),
                        null,
                        null));
    }

    /** The receipt names the same sources for as long as the file is unchanged, and after that the task is stale anyway. */
    private static @Nullable Render withoutSources(@Nullable Render render) {
        return render == null ? null : Render.of(render.digest(), render.at(), List.of(), null);
    }

    private static Duration rolloutTimeout(Remedy remedy, JudgedService judged, ServiceState state) {
        Duration chosen = remedy.options()
                .map(options -> options.timing().rolloutTimeout())
                .max(Comparator.naturalOrder())
                .orElseThrow()
                .plus(remedy.method().strategy(judged).longestOverlap());
        Duration measured = state.restarts().rollout();
        return measured == null ? chosen : Times.max(chosen, measured.multipliedBy(2));
    }
}
