package io.leasewatch.core.restart;

import io.leasewatch.core.fleet.Strategy;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.policy.Options;
import io.leasewatch.core.state.Action;
import io.leasewatch.core.state.Call;
import io.leasewatch.core.state.Claim;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.state.ServiceState;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** One way to replace a service's tasks. Its methods are pure functions of their arguments. */
public interface RestartMethod {
    /** What a look shows of one call. */
    enum Effect {
        SEEN,
        /** The look would show the effect if the call had been made by now. */
        ABSENT,
        UNKNOWN
    }

    /** @param counts whether it counts against the findings, towards the breaker */
    record Failure(String why, boolean counts) {}

    /** Its name in claims, events and reports. */
    Action action();

    /** Whether it is an ECS deployment, which replaces every task at once and resolves each image tag again. */
    boolean deploys();

    /** Whether it takes a task down before the replacement is up, whatever the service's minimum says. */
    boolean stopsFirst();

    /** Why it can't be used on this service, if so. */
    Optional<String> obstacle(JudgedService service);

    /** The most tasks that one claim may name. */
    int mostTasks(JudgedService service);

    /** How many tasks it can replace at a time while the service is well. */
    default int tasksARound(JudgedService service, Options options) {
        return mostTasks(service);
    }

    /** How many claims, one after another, it takes to replace this many tasks. */
    default int rounds(JudgedService service, Options options, int tasks) {
        return Math.floorDiv(tasks - 1, tasksARound(service, options)) + 1;
    }

    /** The waits that ECS adds to each round. */
    default Strategy strategy(JudgedService service) {
        return deploys() ? service.strategy() : Strategy.ROLLING;
    }

    /** The calls that begin the replacement of these tasks. */
    List<Call> calls(List<String> taskArns);

    /** The new claim, with whatever the later steps will need to know. */
    default Claim begun(Claim claim, JudgedService service) {
        return claim;
    }

    /** The service's claim, with what a new look shows of its steps. */
    default Claim advanced(ServiceState state, JudgedService service, List<Control> controls, Instant now) {
        return Objects.requireNonNull(state.claim());
    }

    /** Whether the claim must stay, even past its time, because leasewatch has more to do or to undo. */
    default boolean hasStepsLeft(Claim claim, JudgedService service, Instant now) {
        return false;
    }

    /** Why it was undone, if it was. */
    default Optional<Failure> calledOff(Claim claim) {
        return Optional.empty();
    }

    /** What ECS shows of a call that has no known outcome. */
    Effect effect(Call call, Claim claim, JudgedService service);

    /** The tasks that must be gone for the claim to have worked, given those of its calls that went out. */
    List<String> retired(Claim claim, List<Call> issued);

    /** Why the restart has failed, where ECS shows that before the claim's time is up. */
    default Optional<String> failure(Claim claim, JudgedService service, Instant now) {
        return Optional.empty();
    }
}
