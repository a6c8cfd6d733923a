package io.leasewatch.simulation;

import io.leasewatch.core.world.World;
import java.time.Duration;
import java.util.List;

/** Gives some fleets Vault's log. Its entries come late and twice, and in some are lost or cut short, until the storm ends. */
final class LogMishaps {
    private LogMishaps() {}

    static void begin(World world, Dice dice) {
        if (!dice.percent(45)) {
            return;
        }
        int late = dice.oneOf(List.of(0, 10, 40));
        int lost = dice.oneOf(List.of(0, 0, 3, 10));
        int cut = dice.oneOf(List.of(0, 0, 0, 5));
        world.log.subscribe();
        world.log.busy = dice.percent(50);
        world.time.note("Vault's log", "is " + (world.log.busy ? "busy" : "quiet"));
        world.log.cuts = () -> dice.percent(cut);
        world.log.delays = () -> {
            if (dice.percent(lost)) {
                return List.of();
            }
            Duration delay = dice.percent(late) ? dice.seconds(5, 240) : dice.seconds(1, 4);
            return dice.percent(10) ? List.of(delay, delay.plus(dice.seconds(0, 300))) : List.of(delay);
        };
    }

    static void endAfter(World world, Duration storm) {
        world.time.after(storm, () -> {
            world.log.cuts = () -> false;
            world.log.delays = () -> List.of(Duration.ofSeconds(2));
        });
    }
}
