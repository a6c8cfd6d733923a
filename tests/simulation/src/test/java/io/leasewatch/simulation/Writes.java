package io.leasewatch.simulation;

import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.Secret;
import io.leasewatch.core.world.Value;
import io.leasewatch.core.world.World;
import java.time.Duration;
import java.util.List;

/** Writes that change nothing for any task, and writes of an injected secret, which change something only once they are synced. */
final class Writes {
    private Writes() {}

    static void storm(World world, Dice dice, List<EcsService> services, Duration length) {
        int seconds = (int) length.toSeconds();
        for (Secret secret : Fleets.SHARED) {
            if (anyReads(services, secret) && dice.percent(35)) {
                boolean sameData = dice.percent(70);
                for (int i = dice.between(1, 4); i > 0; i--) {
                    world.time.after(dice.seconds(0, seconds * 2 / 3), () -> rewrite(world, secret, sameData));
                }
            }
        }
        if (anyReads(services, VaultUsers.INJECTED) && dice.percent(70)) {
            Duration written = dice.seconds(0, seconds / 2);
            world.time.after(written, () -> world.vault.write(VaultUsers.INJECTED));
            world.time.after(written.plus(dice.seconds(1, 300)), () -> world.vault.sync(VaultUsers.INJECTED));
        }
    }

    /** Nobody pushes a value again that is deleted, or that is breaking apps. */
    private static void rewrite(World world, Secret secret, boolean sameData) {
        Value current = world.vault.current(secret);
        if (world.vault.unreadableSince(secret) == null && !world.lateFailures.harmful(current)) {
            world.vault.rewrite(secret, sameData);
        }
    }

    private static boolean anyReads(List<EcsService> services, Secret secret) {
        return services.stream().anyMatch(service -> service.spec.secrets.contains(secret));
    }
}
