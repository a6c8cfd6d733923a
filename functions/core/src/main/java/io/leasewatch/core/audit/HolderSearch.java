package io.leasewatch.core.audit;

import io.leasewatch.core.check.FleetCheck;
import io.leasewatch.core.check.Verdicts;
import io.leasewatch.core.compare.CredentialCheck;
import io.leasewatch.core.compare.SecretPath;
import io.leasewatch.core.fleet.Fleet;
import io.leasewatch.core.leak.Holders;
import io.leasewatch.core.leak.HoldersReport;
import io.leasewatch.core.leak.Issued;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.scan.Scope;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.source.Sources;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Looks at every task, says which of them hold a secret, and changes nothing. */
public final class HolderSearch {
    /** The most that one call to ECS describes. */
    private static final int TASKS_A_CALL = 100;

    private final FleetCheck fleetCheck;
    private final Fleet fleet;
    private final Sources vault;
    private final Supplier<List<Issued>> recorded;

    /** @param recorded what the holders had at each request to replace */
    public HolderSearch(FleetCheck fleetCheck, Fleet fleet, Sources vault, Supplier<List<Issued>> recorded) {
        this.fleetCheck = fleetCheck;
        this.fleet = fleet;
        this.vault = vault;
        this.recorded = recorded;
    }

    /**
     * @param asDeployed whether to use the clusters and settings of the stack that last swept this table
     * @throws io.leasewatch.core.Unavailable if the table can't be read, or if no task could be read from ECS
     */
    public HoldersReport run(Holders.Query query, Settings given, boolean asDeployed, Instant deadline) {
        FleetCheck.Request request = fleetCheck.request(Scope.Purpose.HOLDERS, given, asDeployed, deadline);
        Verdicts verdicts = fleetCheck.judge(request);
        verdicts.observation().requireATask();
        HoldersReport report = Holders.find(
                query,
                verdicts,
                atPath(query.path(), verdicts),
                request.settings().narrowedTo(request.scope().clusters()));
        return query.before() == null
                ? report
                : report.withIssued(
                        Stream.concat(report.issued().stream(), ofEarlierHolders(query.path(), report).stream())
                                .distinct()
                                .toList());
    }

    private Answer atPath(SecretPath path, Verdicts verdicts) {
        var question = new Question.AtPath(path.path());
        Answer known = verdicts.answers().answers().get(question);
        if (known != null || path.arn()) {
            return Objects.requireNonNullElse(known, new Answer.Absent(false));
        }
        Sources.Reader reader = vault.open();
        // Asking who it is also sets Vault's clock against ours.
        return reader.vaultIdentity().isPresent()
                ? reader.ask(question)
                : Answer.Unreachable.byFault("Vault does not answer");
    }

    /** ECS forgets a task an hour after it stops. A list can also leave out one that runs, so each is asked for by its ARN. */
    private List<Issued> ofEarlierHolders(SecretPath path, HoldersReport report) {
        Map<String, Boolean> stopped = new HashMap<>();
        report.issued().forEach(issued -> stopped.put(issued.taskArn(), issued.stopped()));
        List<Issued> earlier = recorded.get().stream()
                .filter(issued -> report.clusters().contains(issued.cluster())
                        && path.covers(CredentialCheck.Kind.UNKNOWN, issued.source()))
                .toList();
        earlier.stream()
                .filter(issued -> !stopped.containsKey(issued.taskArn()))
                .collect(
                        Collectors.groupingBy(Issued::cluster, Collectors.mapping(Issued::taskArn, Collectors.toSet())))
                .forEach((cluster, arns) -> stopped.putAll(askWhetherStopped(cluster, List.copyOf(arns))));
        return earlier.stream()
                .map(issued -> stopped.getOrDefault(issued.taskArn(), false) ? issued.afterItsTaskStopped() : issued)
                .toList();
    }

    private Map<String, Boolean> askWhetherStopped(String cluster, List<String> arns) {
        Map<String, Boolean> stopped = new HashMap<>();
        for (int from = 0; from < arns.size(); from += TASKS_A_CALL) {
            List<String> some = arns.subList(from, Math.min(arns.size(), from + TASKS_A_CALL));
            some.forEach(arn -> stopped.put(arn, true));
            fleet.tasks(cluster, some).forEach(task -> stopped.put(task.arn(), task.stopped()));
        }
        return stopped;
    }
}
