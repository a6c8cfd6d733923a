package io.leasewatch.core.plan;

import io.leasewatch.core.compare.CredentialCheck;
import io.leasewatch.core.finding.Expiry;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.judge.JudgedSecret;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.policy.Options;
import io.leasewatch.core.state.Restarts;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How early each service must start its restart, given how long that takes and the queue under the budget. It lays the
 * restarts out backwards from their deadlines, on as many slots as the budget has.
 */
public final class LeadTimes {
    /** For a service whose restart has not been timed yet. */
    private static final Duration USUAL_ROLLOUT = Duration.ofMinutes(5);
    /** Sweeps run once a minute, so each restart can begin, and be seen to end, that much late. */
    private static final Duration SLACK = Duration.ofMinutes(1);

    private LeadTimes() {}

    private record Job(ServiceId service, Instant deadline, Duration length, Set<String> groups) {}

    public static Map<ServiceId, Duration> needed(
            List<JudgedService> services, Function<ServiceId, ServiceState> states, int budget) {
        List<Job> jobs = services.stream()
                .flatMap(service -> job(service, states.apply(service.id()).restarts()).stream())
                .sorted(Comparator.comparing(Job::deadline)
                        .thenComparing(Job::service)
                        .reversed())
                .toList();
        PriorityQueue<Instant> slots = new PriorityQueue<>(Comparator.reverseOrder());
        Map<String, Instant> groupStarts = new HashMap<>();
        Map<ServiceId, Duration> leads = new HashMap<>();
        for (Job job : jobs) {
            Instant end = slots.size() < budget ? job.deadline() : Times.min(job.deadline(), slots.remove());
            for (String group : job.groups()) {
                end = Times.min(end, groupStarts.getOrDefault(group, end));
            }
            Instant start = end.minus(job.length());
            slots.add(start);
            job.groups().forEach(group -> groupStarts.put(group, start));
            leads.put(job.service(), Duration.between(start, job.deadline()));
        }
        return leads;
    }

    /**
     * How long one round of replacements takes: as long as it was measured to, but no less than the deployment strategy
     * needs. A measurement may date from before the strategy was chosen.
     *
     * @param start how long new tasks are taken to need until a restart has been timed
     */
    public static Duration rollout(Restarts restarts, Duration start, Duration overlap) {
        Duration measured = restarts.rollout();
        return measured == null || measured.compareTo(overlap) < 0 ? start.plus(overlap) : measured;
    }

    private static Optional<Job> job(JudgedService service, Restarts restarts) {
        record End(Instant at, Options options, JudgedTask task) {}
        List<End> ends = new ArrayList<>();
        for (JudgedTask task : service.tasks()) {
            for (JudgedSecret secret : task.secrets()) {
                Instant end = certainEnd(secret);
                if (end != null
                        && task.observed().policy().optedIn()
                        && secret.policy().options().mode() == Options.Mode.RESTART) {
                    ends.add(new End(end, secret.policy().options(), task));
                }
            }
        }

        return ends.stream().min(Comparator.comparing(End::at)).map(first -> {
            long ending =
                    ends.stream().map(end -> end.task().task().arn()).distinct().count();
            // Tasks beyond the desired count, as during a deployment, go without our help.
            int tasks = (int) Math.min(ending, Math.max(1, service.desired()));
            Duration length = RestartChoice.candidates(first.task(), first.options(), service).stream()
                    .map(method -> rollout(
                                    restarts,
                                    USUAL_ROLLOUT,
                                    method.strategy(service).longestOverlap())
                            .plus(SLACK)
                            .multipliedBy(method.rounds(service, first.options(), tasks)))
                    .reduce(Duration.ZERO, Times::max);
            return new Job(service.id(), first.at(), length, restarts.groups());
        });
    }

    private static @Nullable Instant certainEnd(JudgedSecret secret) {
        return Stream.concat(
                        secret.findings().stream().map(finding -> finding.due().deadline()),
                        secret.checks().stream()
                                .map(CredentialCheck::expiry)
                                .filter(Objects::nonNull)
                                .map(Expiry::ceiling))
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder())
                .orElse(null);
    }
}
