package io.leasewatch.core.plan;

import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.state.ServiceState;
import java.util.Set;

/** A service as judged, with its stored state brought up to date, and the facts that were fetched for its vetoes. */
public record Standing(JudgedService judged, ServiceState state, Facts facts) {
    /** @param protectedTasks the ARNs of its stale tasks that have scale-in protection */
    public Standing(JudgedService judged, ServiceState state, Set<String> protectedTasks) {
        this(judged, state, Facts.NONE.with(Fact.Protection.of(judged), protectedTasks));
    }

    public ServiceId id() {
        return judged.id();
    }

    public Standing knowing(Facts updated) {
        return new Standing(judged, state, updated);
    }

    /** The ARNs of its stale tasks that have scale-in protection, or may have since ECS has not said. */
    public Set<String> protectedTasks() {
        var question = Fact.Protection.of(judged);
        return facts.get(question).orElseGet(() -> Set.copyOf(question.taskArns()));
    }

    public Standing protecting(Set<String> tasks) {
        return knowing(facts.with(Fact.Protection.of(judged), tasks));
    }
}
