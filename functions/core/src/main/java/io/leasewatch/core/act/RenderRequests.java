package io.leasewatch.core.act;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.call.Deadline;
import io.leasewatch.core.check.CheckResult;
import io.leasewatch.core.judge.JudgedSecret;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.policy.Options;
import io.leasewatch.core.receipt.OrderReport;
import io.leasewatch.core.receipt.Render;
import io.leasewatch.core.reload.OrderTable;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Credential;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.text.Times;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Asks Agents to read a new KV v2 version at once, where the stack may act. It only saves time, since an Agent reads KV
 * by itself every few minutes, so a request that fails is no fault and waits for the next sweep.
 */
public final class RenderRequests {
    private static final Duration TIME_LIMIT = Duration.ofSeconds(5);

    private record Request(Map<String, Integer> versions, Duration every) {}

    private final OrderTable orders;
    private final Clock clock;

    /** By task id. A request is not repeated between two full sweeps. */
    private final Map<String, Request> made = new HashMap<>();

    public RenderRequests(OrderTable orders, Clock clock) {
        this.orders = orders;
        this.clock = clock;
    }

    /**
     * How often a task polls. One task's render shows whether a write changed anything, so a service's tasks share about
     * one read every 3 s, which keeps the bill flat.
     */
    private static Duration pollInterval(int tasks) {
        return Duration.ofSeconds(Math.min(60, 3L * tasks));
    }

    public void make(CheckResult check, List<Control> controls) {
        if (check.full()) {
            made.clear();
        }
        List<JudgedService> services = check.plans().stream()
                .map(plan -> plan.reviewed().judged())
                .filter(service -> check.settings().enforcing()
                        && Control.inForce(controls, Control.Kind.PAUSE, service.id(), check.at())
                                .isEmpty())
                .toList();
        Map<Question, Answer> answers = check.observation().answers();
        try {
            Deadline.in(TIME_LIMIT, clock)
                    .run(() -> services.forEach(service -> service.tasks()
                            .forEach(task ->
                                    make(task, pollInterval(service.tasks().size()), answers))));
        } catch (Unavailable e) {
            // The Agents render in their own time.
        }
    }

    private void make(JudgedTask task, Duration every, Map<Question, Answer> answers) {
        OrderReport report = OrderReport.of(task.observed().receiptStatus());
        if (!report.renders() || !task.observed().policy().optedIn()) {
            return;
        }
        Map<String, Integer> versions = new TreeMap<>();
        task.secrets().forEach(secret -> addLacking(secret, answers, versions));
        var request = new Request(versions, every);
        String id = task.task().id();
        if ((!versions.isEmpty() || !report.every().equals(every)) && !request.equals(made.get(id))) {
            orders.requestRender(id, versions, every);
            made.put(id, request);
        }
    }

    /** A read of a deleted version would make the Agent start over, and take new leases. */
    private boolean readable(Answer.Kv2.Version version) {
        return !version.destroyed() && !Times.reached(version.deletedAt(), clock.instant());
    }

    private void addLacking(JudgedSecret secret, Map<Question, Answer> answers, Map<String, Integer> versions) {
        Render rendered = secret.holding().rendered();
        if (rendered == null || secret.policy().options().mode() == Options.Mode.NOOP) {
            return;
        }
        for (Credential origin : rendered.knownOrigins()) {
            if (origin instanceof Credential.Kv2 held
                    && !held.pinned()
                    && answers.get(new Question.AtPath(held.path())) instanceof Answer.Kv2 source
                    && source.current() > held.version()
                    && source.version(source.current()).filter(this::readable).isPresent()) {
                versions.put(held.path(), source.current());
            }
        }
    }
}
