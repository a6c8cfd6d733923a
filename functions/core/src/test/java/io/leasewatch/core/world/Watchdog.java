package io.leasewatch.core.world;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.act.SweepDeadlines;
import io.leasewatch.core.call.Workers;
import io.leasewatch.core.fleet.Fleet;
import io.leasewatch.core.fleet.Restarter;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.plan.Planner;
import io.leasewatch.core.plan.SafetyRule;
import io.leasewatch.core.plan.rule.SafetyRules;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.receipt.Receipts;
import io.leasewatch.core.reload.OrderTable;
import io.leasewatch.core.reload.ReloadSender;
import io.leasewatch.core.reload.Route;
import io.leasewatch.core.source.Sources;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.state.EventStore;
import io.leasewatch.core.state.Store;
import io.leasewatch.core.sweep.EventPublisher;
import io.leasewatch.core.sweep.Ports;
import io.leasewatch.core.sweep.Sweep;
import io.leasewatch.core.sweep.SweepResult;
import io.leasewatch.core.vaultlog.LogActivity;
import io.leasewatch.core.vaultlog.VaultLog;
import io.leasewatch.core.wake.Pulse;
import io.leasewatch.core.wake.ReceiptReceiver;
import io.leasewatch.core.wake.WakeUp;
import io.leasewatch.core.wake.Waker;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The product's sweep, intake and pulse, wired to the world as the stack wires them to AWS. */
public final class Watchdog {
    public Settings settings = new Settings(List.of(), true, 5, Set.of(Route.RUN_COMMAND, Route.EXEC), List.of(), null);
    public Duration timeout = ofMinutes(2);
    public List<SafetyRule> rules = SafetyRules.inOrder();
    public Store store;

    /** False for a sweep from a command line. */
    public boolean deployed = true;

    /** Whether wake-ups are delivered, or lost. */
    public boolean wakeUps;

    /** How long each copy of the next receipt takes to arrive. */
    public Supplier<List<Duration>> receiptDelays = () -> List.of(ofSeconds(1));

    /** The last full sweep that got to look. */
    public SweepResult last;

    public final List<Event> published = new ArrayList<>();
    public int sweeps;

    /** Which instance of the function takes the next sweep. Each has its own memory, and a new number is a cold start. */
    public IntSupplier instance = () -> 0;

    /** Told when each sweep began and what it did, or null if a scheduled one failed. One that is killed says nothing. */
    public BiConsumer<Instant, SweepResult> afterSweep = (began, swept) -> {};

    private final World world;
    private final Map<Integer, Sweep> instances = new HashMap<>();
    private Pulse pulse;
    private ReceiptReceiver receiver;

    Watchdog(World world) {
        this.world = world;
        this.store = world.table;
    }

    /** A scheduled sweep. Empty if it failed or was killed. */
    public Optional<SweepResult> sweep() {
        return sweep(WakeUp.forEverything(world.time.now()));
    }

    public Optional<SweepResult> sweep(WakeUp wakeUp) {
        String name = "sweep " + ++sweeps;
        var run = new Run(world, name, timeout);
        var deadlines = new SweepDeadlines("sweep", name, run.start.plus(run.skew), run.end.plus(run.skew));
        world.beforeSweep.run();
        return run.execute(() -> {
            SweepResult swept;
            try {
                swept = warmSweep().run(wakeUp, settings, deployed, deadlines);
            } catch (Unavailable e) {
                if (wakeUp.everything()) {
                    afterSweep.accept(run.start, null);
                }
                throw e;
            }
            afterSweep.accept(run.start, swept);
            if (swept.check() != null && wakeUp.everything()) {
                last = swept;
            }
            if (swept.status() == SweepResult.Status.LOCKED && !world.time.reached(wakeUp.horizon())) {
                send(List.of(new WakeUp.Delayed(wakeUp.again().wakeUp(), ofSeconds(15))));
            }
            send(wakeUp.followUps(swept.lookAgain(), clock().instant()));
            return swept;
        });
    }

    /** What the table has of Vault's log. Set it before the first sweep. */
    public VaultLog.@Nullable Arriving vaultLog;

    /** Returns the services that it woke. */
    public Set<ServiceId> pulse() {
        if (pulse == null) {
            pulse = new Pulse(
                    port(Store.class, store),
                    () -> vaultLog == null ? LogActivity.NONE : vaultLog.activity(),
                    Duration.ofSeconds(10),
                    sources(),
                    port(Waker.class, this::send),
                    Workers.SERIAL,
                    clock());
        }
        return new Run(world, "the pulse", timeout).execute(pulse::beat).orElse(Set.of());
    }

    private Sweep warmSweep() {
        return instances.computeIfAbsent(instance.getAsInt(), unused -> {
            var table = new Ports.Table(
                    port(Store.class, store), port(Receipts.class, world.table), port(EventStore.class, world.table));
            var ports = new Ports(
                    port(Fleet.class, world.ecs),
                    sources(),
                    table,
                    port(Restarter.class, world.ecs),
                    port(ReloadSender.class, world.ecs),
                    port(OrderTable.class, world.orders),
                    port(EventPublisher.class, this::publish),
                    Workers.SERIAL,
                    clock(),
                    vaultLog);
            return new Sweep(ports, new Planner(rules));
        });
    }

    private Sources sources() {
        return () -> port(Sources.Reader.class, world.vault);
    }

    private Clock clock() {
        return world.time.clock(() -> world.caller.skew);
    }

    private <T> T port(Class<T> type, T target) {
        return Run.through(world, type, target);
    }

    void post(String taskId, String body) {
        var message = new ReceiptReceiver.Message("m", Table.ROLE_ID + ":" + taskId, world.time.now(), body);
        receiptDelays.get().forEach(delay -> world.time.after(delay, () -> receive(message)));
    }

    private void receive(ReceiptReceiver.Message message) {
        if (receiver == null) {
            receiver = new ReceiptReceiver(port(Receipts.class, world.table));
        }
        Optional<ReceiptReceiver.Taken> taken =
                new Run(world, "the intake", timeout).execute(() -> receiver.take(List.of(message)));
        if (taken.isEmpty() || !taken.get().retry().isEmpty()) {
            world.time.after(ofSeconds(30), () -> receive(message));
        } else if (!taken.get().drifted().isEmpty()) {
            send(List.of(new WakeUp.Delayed(WakeUp.forTasks(taken.get().drifted(), world.time.now()), Duration.ZERO)));
        }
    }

    private void send(List<WakeUp.Delayed> messages) {
        if (wakeUps) {
            messages.forEach(message -> world.time.after(message.delay(), () -> sweep(message.wakeUp())));
        }
    }

    private List<Event> publish(List<Event> events) {
        events.forEach(event -> world.time.note(event.service(), event.type() + ": " + event.detail()));
        published.addAll(events);
        return List.of();
    }
}
