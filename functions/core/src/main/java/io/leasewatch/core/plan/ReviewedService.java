package io.leasewatch.core.plan;

import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.state.ServiceState;
import java.util.Set;

/** A service as judged, with its stored state brought up to date, and the facts that were fetched for its safety rules. */
public record ReviewedService(JudgedService judged, ServiceState state, Facts facts) {

    public ServiceId id() {
        return judged.id();
    }

    public ReviewedService withFacts(Facts updated) {
        return new ReviewedService(judged, state, updated);
    }

    /** The ARNs of its stale tasks that have scale-in protection, or may have since ECS has not said. */
    public Set<String> protectedTasks() {
        var question = Fact.Protection.of(judged);
        return facts.get(question).orElseGet(() -> Set.copyOf(question.taskArns()));
    }
}
