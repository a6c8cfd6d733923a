package io.leasewatch.core.leak;

import io.leasewatch.core.finding.Due;
import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.holding.HeldSecret;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.judge.JudgedSecret;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.source.Answers;
import io.leasewatch.core.source.Change;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.state.ReplaceRequest;
import io.leasewatch.core.text.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Turns the operators' requests to replace into findings. From there on, they are handled like any other. */
public final class Replacements {
    private record Order(ReplaceRequest request, SecretPath path) {}

    private final List<Order> orders;
    private final Answers answers;

    private Replacements(List<Order> orders, Answers answers) {
        this.orders = orders;
        this.answers = answers;
    }

    /**
     * The same verdicts, with a finding for each secret that a request covers. A request counts once its time has passed
     * on every clock: a task that replaced another any sooner could seem older than the request, and be replaced again.
     */
    public static JudgedService addTo(
            JudgedService service, List<ReplaceRequest> requests, Answers answers, Instant now) {
        List<Order> orders = requests.stream()
                .filter(request -> Times.reached(request.at().plus(Times.SKEW), now) && !request.ended(now))
                .map(request -> new Order(request, SecretPath.parse(request.path())))
                .toList();
        if (orders.isEmpty()) {
            return service;
        }
        var replacements = new Replacements(orders, answers);
        return new JudgedService(
                service.observed(),
                service.tasks().stream().map(replacements::withFindings).toList(),
                service.healthy(),
                service.grants(),
                service.distinctOptions(),
                service.unavailable());
    }

    /** An expedite for each urgent request that the service has a task left for. These are never stored. */
    public static Stream<Control> expedites(JudgedService service, List<ReplaceRequest> requests) {
        return requests.stream()
                .filter(request -> request.urgent()
                        && service.findings().map(Finding::change).anyMatch(change(request)::equals))
                .map(request -> new Control(
                        Control.Kind.EXPEDITE,
                        service.id().toString(),
                        request.at(),
                        request.until(),
                        request.by(),
                        request.reason()));
    }

    /** Each request is one change, so that it goes out in waves, and stops if it harms a service. */
    private static Change change(ReplaceRequest request) {
        return new Change("the replacement of " + request.path(), request.at().toString());
    }

    private JudgedTask withFindings(JudgedTask task) {
        ObservedTask observed = task.observed();
        List<Order> later = orders.stream()
                .filter(order ->
                        task.task().createdAt().isBefore(order.request().at()))
                .toList();
        if (later.isEmpty() || !observed.policy().optedIn()) {
            return task;
        }
        var inventory = new Inventory(observed, answers);
        List<JudgedSecret> secrets = new ArrayList<>();
        List<Finding> findings = new ArrayList<>(task.findings());
        for (JudgedSecret secret : task.secrets()) {
            List<Inventory.Entry> held = inventory.of(new HeldSecret(secret.policy(), secret.holding(), null));
            List<Finding> added = later.stream()
                    .flatMap(order -> finding(order, secret, held).stream())
                    .toList();
            secrets.add(secret.with(added));
            findings.addAll(added);
        }
        return new JudgedTask(observed, secrets, findings);
    }

    /** A pinned version is left alone: the restart would change nothing. */
    private static Optional<Finding> finding(Order order, JudgedSecret secret, List<Inventory.Entry> held) {
        ReplaceRequest request = order.request();
        return held.stream()
                .filter(entry -> entry.credential().currency() != HeldCredential.Currency.PINNED
                        && entry.credential().datesFromBefore(request.at())
                        && order.path().covers(entry.credential()))
                .findFirst()
                .map(entry -> Finding.of(
                        secret.policy().name(),
                        Reason.REPLACE_REQUESTED,
                        entry.evidence(),
                        "%s asked to replace what was taken from %s before %s: %s"
                                .formatted(request.by(), request.path(), Times.format(request.at()), request.reason()),
                        new Due(null, null, request.at(), null, false),
                        change(request)));
    }
}
