package io.leasewatch.core.world;

import io.leasewatch.core.call.Workers;
import io.leasewatch.core.check.FleetCheck;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.plan.Planner;
import io.leasewatch.core.plan.rule.SafetyRules;
import io.leasewatch.core.scan.FleetScanner;
import io.leasewatch.core.state.Control;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;

/** Everything that the watchdog can see and touch, and the places where a test can interfere. */
public final class World {
    public final Timeline time = new Timeline();
    public final AuditLog log = new AuditLog(this);
    public final Vault vault = new Vault(time, log, this::written);
    public final Table table = new Table();
    public final Ecs ecs = new Ecs(this);
    public final Orders orders = new Orders(this);
    public final Watchdog watchdog = new Watchdog(this);

    public final LateFailures lateFailures = new LateFailures(this);

    /** The tags that each new service gets. */
    public final Map<String, String> tags = new HashMap<>();

    /** Asked at each outside call, which is named like {@code Fleet.tasks}. */
    public Function<String, Fault> faults = call -> Fault.NONE;

    public final Delays delays = new Delays();

    public Duration latency = Duration.ZERO;

    /** Asked once for each task's clock, and each sweep's. */
    public Supplier<Duration> skew = () -> Duration.ZERO;

    /** Whose call is being served. */
    public Run caller;

    public Runnable beforeSweep = () -> {};
    public Consumer<Act> beforeAct = act -> {};
    /** Before and after the watchdog sets a desired count. */
    public ObjIntConsumer<EcsService> beforeScale = (service, count) -> {};

    public Consumer<EcsService> afterScale = service -> {};
    public ObjIntConsumer<EcsService> beforeOwnerScales = (service, count) -> {};

    /** Before the watchdog sets or lifts a task's protection. */
    public Consumer<EcsTask> beforeProtection = task -> {};

    public Consumer<EcsTask> beforeStop = task -> {};
    public Consumer<EcsService> afterScheduling = service -> {};

    /** The name may be {@code CLUSTER/SERVICE}. */
    public Spec service(String name) {
        int slash = name.indexOf('/');
        return new Spec(this, new ServiceId(slash < 0 ? "prod" : name.substring(0, slash), name.substring(slash + 1)));
    }

    /** An operator's order, for one service or, with none, for all. */
    public void order(Control.Kind kind, EcsService service, Duration length) {
        String target = service == null ? Control.EVERYTHING : service.spec.id.toString();
        time.note("an operator", "orders " + kind + " of " + target + " for " + length);
        table.controls.add(new Control(
                kind, target, time.now(), length == null ? null : time.now().plus(length), "ada", "a drill"));
    }

    /** Agents poll KV v2. They never read KV v1 again, and a test says when one reads Consul. */
    private void written(Secret secret) {
        for (EcsService service : ecs.all()) {
            for (EcsTask task : service.tasks()) {
                task.files.stream()
                        .filter(file -> file.secret.equals(secret) && secret.kind() == Secret.Kind.KV2)
                        .filter(file -> service.spec.receipts || service.spec.agent != null)
                        .forEach(file -> time.after(service.spec.agentDelay, () -> task.render(file)));
            }
        }
    }

    /** The read-only check, as the command line has it. */
    public FleetCheck check() {
        return new FleetCheck(
                new FleetScanner.Inputs(
                        ecs,
                        table,
                        log.subscribed() ? log : null,
                        vault,
                        Workers.SERIAL,
                        time.clock(() -> Duration.ZERO)),
                table,
                new Planner(SafetyRules.inOrder()));
    }
}
