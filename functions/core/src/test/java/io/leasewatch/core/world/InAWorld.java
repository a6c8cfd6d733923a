package io.leasewatch.core.world;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import io.leasewatch.core.alert.Risks;
import io.leasewatch.core.alert.Warnings;
import io.leasewatch.core.plan.Decision;
import io.leasewatch.core.plan.Hold;
import io.leasewatch.core.plan.ReviewedService;
import io.leasewatch.core.plan.ServicePlan;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.Store;
import io.leasewatch.core.sweep.Metrics;
import io.leasewatch.core.sweep.SweepResult;
import io.leasewatch.core.wake.WakeUp;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;

/** For tests that run the real sweep in a world of their own, and then look at the world. */
public abstract class InAWorld {
    protected static final Secret DB = Secret.DB;
    protected static final Secret TLS = Secret.TLS;
    protected static final Secret CONFIG = Secret.kv("config");
    protected static final Secret OTHER = Secret.kv("other");

    protected final World world = new World();

    protected Spec service(String name) {
        return world.service(name);
    }

    protected Spec signalled(int tasks) {
        return service("api").tasks(tasks).labelled("change-mode=signal");
    }

    /** Starts it, and waits until it is up. */
    protected EcsService start(Spec spec) {
        EcsService service = spec.start();
        pass(spec.boot.plusSeconds(40));
        return service;
    }

    protected void budget(int services) {
        world.watchdog.settings =
                new Settings(List.of(), true, services, world.watchdog.settings.routes(), List.of(), null);
    }

    /** Writes a new version, and waits out the settle time. No Agent has rendered it by then. */
    protected void write(Secret secret) {
        world.vault.write(secret);
        pass(ofSeconds(11));
    }

    protected void fail(String call, Fault fault) {
        world.faults = made -> made.equals(call) ? fault : Fault.NONE;
    }

    protected void mend() {
        world.faults = call -> Fault.NONE;
    }

    protected Instant now() {
        return world.time.now();
    }

    protected void pass(Duration length) {
        world.time.pass(length);
    }

    protected void sweep() {
        var unused = world.watchdog.sweep();
    }

    protected SweepResult wake(EcsService service) {
        return world.watchdog
                .sweep(WakeUp.forServices(List.of(service.spec.id), now())
                        .get(0)
                        .wakeUp())
                .orElseThrow();
    }

    /** Sweeps now, and at each minute before the end. */
    protected void watch(Duration length) {
        for (long minute = 0; minute < length.toMinutes(); minute++) {
            sweep();
            pass(ofMinutes(1));
        }
    }

    protected List<String> acts() {
        return world.ecs.acts.stream().map(Act::toString).toList();
    }

    protected List<Event> events(Event.Type type) {
        return world.watchdog.published.stream()
                .filter(event -> event.type() == type)
                .toList();
    }

    /** Why each remedy failed. A change that is halted is no remedy, and is left out. */
    protected List<String> failedRemedies() {
        return events(Event.Type.ACTION_FAILED).stream()
                .filter(event -> event.subject().action() != null)
                .map(Event::detail)
                .toList();
    }

    protected List<String> details(Event.Type type) {
        return events(type).stream().map(Event::detail).toList();
    }

    protected ServiceState state(EcsService service) {
        return world.table.stateOf(service);
    }

    protected void remember(ServiceState state) {
        world.table.states.put(state.id(), new Store.Stored(state, "by the test", null));
    }

    /** As of the last scheduled sweep, like those below. */
    protected ServicePlan plan(EcsService service) {
        return world.watchdog.last.check().plans().stream()
                .filter(plan -> plan.reviewed().id().equals(service.spec.id))
                .findFirst()
                .orElseThrow();
    }

    protected Hold hold(EcsService service) {
        return plan(service).decisions().values().stream()
                .map(Decision::hold)
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow(() -> new AssertionError(service + " is not held\n" + world.time.story()));
    }

    protected String heldBy(EcsService service) {
        return hold(service).by();
    }

    protected boolean atRisk(EcsService service) {
        ServicePlan plan = plan(service);
        return plan.reviewed().judged().tasks().stream()
                .anyMatch(task ->
                        Risks.atRisk(plan, task, world.watchdog.last.check().at()));
    }

    /** As the last scheduled sweep reported it. */
    protected long metric(String name) {
        return Metrics.of(world.watchdog.last).get(name);
    }

    protected List<String> warnings(EcsService service) {
        ReviewedService reviewed = plan(service).reviewed();
        return Warnings.about(reviewed.judged().tasks().get(0), reviewed, world.watchdog.settings);
    }
}
