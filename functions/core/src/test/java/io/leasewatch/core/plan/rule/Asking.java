package io.leasewatch.core.plan.rule;

import io.leasewatch.core.finding.Verdict;
import io.leasewatch.core.fixture.Fixtures;
import io.leasewatch.core.fixture.ServiceFixture;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.judge.JudgedSecret;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.plan.Fact;
import io.leasewatch.core.plan.Facts;
import io.leasewatch.core.plan.Hold;
import io.leasewatch.core.plan.OtherServices;
import io.leasewatch.core.plan.Remedy;
import io.leasewatch.core.plan.ReviewedService;
import io.leasewatch.core.plan.RuleInput;
import io.leasewatch.core.plan.SafetyRule;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.reload.Route;
import io.leasewatch.core.state.Action;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.state.ServiceState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Puts one remedy to one safety rule, with no sweep and no other safety rule. */
final class Asking {
    private final JudgedService judged;
    private final List<Control> controls = new ArrayList<>();
    private final List<ServiceState> others = new ArrayList<>();
    private Settings settings = new Settings(List.of(), true, 2, Set.of(Route.EXEC), List.of(), null);
    private ServiceState state;
    private Facts facts = Facts.NONE;
    private int approved;

    private Asking(JudgedService judged) {
        this.judged = judged;
        this.state = ServiceState.empty(judged.id());
    }

    static Asking about(ServiceFixture service) {
        return new Asking(service.judged());
    }

    Asking stored(UnaryOperator<ServiceState> change) {
        state = change.apply(state);
        return this;
    }

    /** Another service, which this sweep has not looked at. */
    Asking beside(String name, UnaryOperator<ServiceState> change) {
        others.add(change.apply(ServiceState.empty(new ServiceId("prod", name))));
        return this;
    }

    Asking under(Settings chosen) {
        settings = chosen;
        return this;
    }

    Asking ordered(Control.Kind kind, Instant until) {
        controls.add(new Control(kind, Control.EVERYTHING, Fixtures.NOW, until, "an operator", "a drill"));
        return this;
    }

    <T> Asking withFacts(Function<JudgedService, Fact<T>> fact, T answer) {
        facts = facts.with(fact.apply(judged), answer);
        return this;
    }

    /** The same remedy has been approved for this many siblings. */
    Asking afterApproving(int siblings) {
        approved = siblings;
        return this;
    }

    JudgedService judged() {
        return judged;
    }

    Optional<Hold> ask(SafetyRule rule, Action action) {
        return rule.check(remedy(action), input(action));
    }

    Optional<Hold> ask(SafetyRule rule, Action action, List<JudgedSecret> only) {
        return rule.check(new Remedy(judged.tasks().get(0), action, only, List.of()), input(action));
    }

    List<Fact<?>> needs(SafetyRule rule, Action action) {
        return rule.needs(remedy(action), input(action));
    }

    private RuleInput input(Action action) {
        var reviewed = new ReviewedService(judged, state, facts);
        var orders = new RuleInput.Orders(settings, controls, Fixtures.NOW);
        return RuleInput.of(
                reviewed,
                Collections.nCopies(approved, remedy(action)),
                OtherServices.of(List.of(reviewed), others, orders),
                orders);
    }

    /** For the first task. A reload waits for the files that are behind their sources. */
    private Remedy remedy(Action action) {
        JudgedTask task = judged.tasks().get(0);
        Map<Boolean, List<JudgedSecret>> waits = task.secrets().stream()
                .filter(secret -> secret.verdict() == Verdict.STALE)
                .collect(Collectors.partitioningBy(secret -> !action.replacesTasks() && secret.renderBy() != null));
        return new Remedy(task, action, waits.get(false), waits.get(true));
    }
}
