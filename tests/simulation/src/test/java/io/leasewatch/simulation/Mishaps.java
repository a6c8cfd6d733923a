package io.leasewatch.simulation;

import static java.time.Duration.ofSeconds;

import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.wake.WakeUp;
import io.leasewatch.core.world.Delays;
import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.EcsTask;
import io.leasewatch.core.world.Fault;
import io.leasewatch.core.world.Secret;
import io.leasewatch.core.world.World;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** The changes that others make, and the faults of the outside calls. All are over by the end of the storm. */
final class Mishaps {
    private static final List<Fault> FAULTS =
            Stream.of(Fault.values()).filter(fault -> fault != Fault.NONE).toList();

    private static final List<String> CALLS = List.of(
            "Fleet.taskPage",
            "Fleet.tasks",
            "Fleet.services",
            "Fleet.protectedTasks",
            "Fleet.image",
            "Fleet.stoppingTasks",
            "Reader.ask",
            "Receipts.receiptStatuses",
            "VaultLog.about",
            "Store.contents",
            "Store.save",
            "Restarter",
            "ReloadSender",
            "OrderTable",
            "EventStore",
            "EventPublisher");

    /** One kind of call fails for minutes on end, while the others work. */
    private record Outage(String call, Fault fault, Instant from, Duration length) {}

    private final World world;
    private final Dice dice;
    private final List<EcsService> services;
    private final List<Secret> stored;
    private Outage outage;

    Mishaps(World world, Dice dice, List<EcsService> services) {
        this.world = world;
        this.dice = dice;
        this.services = services;
        this.stored = Fleets.SHARED.stream()
                .filter(secret -> services.stream().anyMatch(service -> service.spec.secrets.contains(secret)))
                .toList();
    }

    void storm(Duration length) {
        int seconds = (int) length.toSeconds();
        int changes = dice.between(2, 8);
        for (int i = 0; i < changes; i++) {
            world.time.after(dice.seconds(0, seconds * 2 / 3), this::change);
        }
        if (dice.percent(50)) {
            services.stream()
                    .filter(service -> service.spec.secrets.contains(Fleets.LOOPING))
                    .findFirst()
                    .ifPresent(unused -> renderLoop(length));
        }
        if (dice.percent(25)) {
            outage = new Outage(
                    dice.oneOf(CALLS),
                    dice.oneOf(List.of(Fault.ERROR, Fault.THROTTLED, Fault.STALL)),
                    world.time.now().plus(dice.seconds(0, seconds / 2)),
                    dice.seconds(120, 480));
        }
        if (dice.percent(25)) {
            slowDown(length);
        }
        int strays = dice.between(0, 3);
        for (int i = 0; i < strays; i++) {
            world.time.after(dice.seconds(0, seconds), world.watchdog::sweep);
        }
        int perThousand = dice.oneOf(List.of(0, 5, 20, 50));
        int overlaps = dice.oneOf(List.of(0, 0, 10));
        world.faults = call -> fault(call, perThousand, overlaps);
        world.watchdog.receiptDelays = this::receiptDelays;
        world.orders.delay = this::orderDelay;
        world.time.after(length, () -> {
            world.time.note("the storm", "ends");
            world.faults = call -> Fault.NONE;
            world.watchdog.receiptDelays = () -> List.of(ofSeconds(1));
            world.orders.delay = () -> ofSeconds(2);
            world.watchdog.wakeUps = false;
        });
    }

    /** One kind of call is slow, or hangs until its deadline, for minutes on end. A few others hang too. */
    private void slowDown(Duration storm) {
        String slow = dice.oneOf(CALLS);
        Duration delay = dice.percent(50) ? Delays.FOREVER : dice.seconds(1, 12);
        Duration from = dice.seconds(0, (int) storm.toSeconds() / 2);
        world.time.after(from, () -> {
            world.time.note(slow, "begins to take " + delay);
            world.delays.of = (call, arguments) -> {
                if (call.startsWith(slow)) {
                    return delay;
                }
                return dice.between(0, 199) == 0 ? Delays.FOREVER : Duration.ZERO;
            };
        });
        world.time.after(
                Times.min(storm, from.plus(dice.seconds(120, 480))),
                () -> world.delays.of = (call, arguments) -> Duration.ZERO);
    }

    /** The few calls that change something get more than their share. */
    private Fault fault(String call, int perThousand, int overlaps) {
        if (dice.between(0, 999) < overlaps) {
            ServiceId other = dice.oneOf(services).spec.id;
            world.time.after(
                    Duration.ZERO,
                    () -> world.watchdog.sweep(WakeUp.forServices(List.of(other), world.time.now())
                            .get(0)
                            .wakeUp()));
        }
        if (outage != null
                && call.startsWith(outage.call())
                && world.time.reached(outage.from())
                && !world.time.reached(outage.from().plus(outage.length()))) {
            return outage.fault();
        }
        boolean writes = call.startsWith("Restarter")
                || call.equals("ReloadSender.send")
                || call.equals("OrderTable.order")
                || call.equals("Store.save");
        return dice.between(0, 999) < perThousand * (writes ? 6 : 1) ? dice.oneOf(FAULTS) : Fault.NONE;
    }

    private void renderLoop(Duration length) {
        Duration period = dice.seconds(20, 150);
        for (Duration at = period; at.compareTo(length) < 0; at = at.plus(period)) {
            world.time.after(at, () -> {
                world.vault.write(Fleets.LOOPING);
                services.stream()
                        .flatMap(service -> service.tasks().stream())
                        .forEach(task -> task.files.stream()
                                .filter(file -> file.secret.equals(Fleets.LOOPING))
                                .forEach(task::render));
            });
        }
    }

    /** Some orders are lost, and some are seen only near their expiry or after it. */
    private Duration orderDelay() {
        return dice.percent(10) ? null : dice.percent(20) ? dice.seconds(30, 200) : dice.seconds(1, 4);
    }

    private List<Duration> receiptDelays() {
        Duration delay = dice.percent(15) ? dice.seconds(5, 200) : dice.seconds(0, 2);
        return dice.percent(15) ? List.of(delay, dice.seconds(0, 300)) : List.of(delay);
    }

    private void change() {
        EcsService service = dice.oneOf(services);
        int kind = dice.between(0, 99);
        if (kind < 42 && !stored.isEmpty()) {
            changeSource(dice.oneOf(stored));
        } else if (service.deleted() || service.tasks().isEmpty()) {
            world.order(Control.Kind.RESET, service, null);
        } else if (kind < 72) {
            changeTask(dice.oneOf(service.tasks()));
        } else if (kind < 78) {
            services.forEach(each -> each.tasks().forEach(EcsTask::revoke));
        } else if (kind < 85) {
            service.deploy();
        } else if (kind < 90) {
            service.scale(dice.between(0, 4));
        } else if (kind < 92) {
            service.delete();
        } else if (kind < 96) {
            world.order(Control.Kind.PAUSE, dice.percent(50) ? service : null, dice.seconds(60, 400));
        } else {
            world.vault.seal();
            world.time.after(dice.seconds(30, 240), world.vault::unseal);
        }
    }

    private void changeSource(Secret secret) {
        int kind = dice.between(0, 9);
        if (kind < 5) {
            world.vault.write(secret);
            return;
        }
        if (kind < 7) {
            world.lateFailures.write(secret, dice.seconds(30, 400), dice.percent(40));
            world.time.after(dice.seconds(280, 900), () -> world.vault.write(secret));
            return;
        }
        if (kind < 9) {
            world.vault.writeBad(secret);
        } else {
            world.vault.delete(secret);
        }
        world.time.after(dice.seconds(60, 280), () -> world.vault.write(secret));
    }

    private void changeTask(EcsTask task) {
        int kind = dice.between(0, 9);
        if (kind < 4) {
            task.restartAgent();
        } else if (kind < 7) {
            task.revoke();
        } else if (kind < 8) {
            task.loseHost();
        } else {
            world.time.note(task, "gets scale-in protection");
            task.scaleInProtected = true;
        }
    }
}
