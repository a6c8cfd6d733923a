package io.leasewatch.simulation;

import static java.time.Duration.ofSeconds;

import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.wake.WakeUp;
import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.EcsTask;
import io.leasewatch.core.world.Fault;
import io.leasewatch.core.world.Secret;
import io.leasewatch.core.world.World;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** The changes that others make, and the faults of the outside calls. All are over by the end of the storm. */
final class Mishaps {
    private static final List<Fault> FAULTS =
            Stream.of(Fault.values()).filter(fault -> fault != Fault.NONE).toList();

    private final World world;
    private final Dice dice;
    private final List<EcsService> services;
    private final List<Secret> stored;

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
        int strays = dice.between(0, 3);
        for (int i = 0; i < strays; i++) {
            world.time.after(dice.seconds(0, seconds), world.watchdog::sweep);
        }
        int perThousand = dice.oneOf(List.of(0, 5, 20, 50));
        int overlaps = dice.oneOf(List.of(0, 0, 10));
        world.faults = call -> fault(call, perThousand, overlaps);
        world.watchdog.receiptDelays = this::receiptDelays;
        world.time.after(length, () -> {
            world.time.note("the storm", "ends");
            world.faults = call -> Fault.NONE;
            world.watchdog.receiptDelays = () -> List.of(ofSeconds(1));
            world.watchdog.wakeUps = false;
        });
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
        boolean writes = call.startsWith("Restarter") || call.equals("Courier.send") || call.equals("Store.save");
        return dice.between(0, 999) < perThousand * (writes ? 6 : 1) ? dice.oneOf(FAULTS) : Fault.NONE;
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
        if (kind < 7) {
            world.vault.write(secret);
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
            task.crash("its host fails");
        } else {
            world.time.note(task, "gets scale-in protection");
            task.scaleInProtected = true;
        }
    }
}
