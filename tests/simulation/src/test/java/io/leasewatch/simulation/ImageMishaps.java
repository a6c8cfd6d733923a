package io.leasewatch.simulation;

import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.Fault;
import io.leasewatch.core.world.Registry;
import io.leasewatch.core.world.Spec;
import io.leasewatch.core.world.World;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;

/** Tags that move, digests that are deleted for a while, and an ECR that is throttled meanwhile. Most owners then deploy. */
final class ImageMishaps {
    private ImageMishaps() {}

    /** Puts some services' images in ECR. */
    static void chooseImage(Spec spec, Dice dice) {
        if (dice.percent(35)) {
            spec.image = Registry.ECR + spec.id.name() + (dice.percent(30) ? ":latest" : ":prod");
            spec.versionConsistency = dice.percent(85);
        }
    }

    static void storm(World world, Dice dice, List<EcsService> services, Duration length) {
        int half = (int) length.toSeconds() / 2;
        for (EcsService service : services) {
            if (!service.spec.image.endsWith(":1.0.0") && dice.percent(30)) {
                world.time.after(dice.seconds(0, half), () -> moveTag(world, dice, service, dice.seconds(120, half)));
            }
        }
    }

    private static void moveTag(World world, Dice dice, EcsService service, Duration length) {
        Registry registry = world.ecs.registry;
        String untagged = registry.push(service.spec.image);
        if (service.spec.image.startsWith(Registry.ECR) && dice.percent(50)) {
            registry.delete(untagged);
            world.time.after(length, () -> registry.restore(untagged));
        }
        if (dice.percent(30)) {
            Instant end = world.time.now().plus(length);
            Function<String, Fault> others = world.faults;
            world.faults = call ->
                    call.equals("Fleet.image") && !world.time.reached(end) ? Fault.THROTTLED : others.apply(call);
        }
        if (dice.percent(80)) {
            world.time.after(length, () -> {
                if (!service.deleted()) {
                    service.deploy();
                }
            });
        }
    }
}
