package io.leasewatch.simulation;

import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.Secret;
import io.leasewatch.core.world.Spec;
import io.leasewatch.core.world.World;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Makes a random fleet. */
final class Fleets {
    static final List<Secret> SHARED = List.of(Secret.kv("a"), Secret.kv("b"));

    /** A file with no known source, which an Agent may render over and over. */
    static final Secret LOOPING = Secret.consul("routes");

    /** A misspelt label, which might have forbidden a restart. */
    static final String MISSPELT = "windwo";

    private Fleets() {}

    static List<EcsService> start(World world, Dice dice, Consumer<Spec> sabotage) {
        List<EcsService> services = new ArrayList<>();
        // Only a wide fleet has a third wave.
        boolean wide = dice.percent(8);
        int count = wide ? dice.between(5, 6) : dice.between(2, 4);
        for (int i = 0; i < count; i++) {
            Spec spec = world.service((dice.percent(25) ? "edge/" : "prod/") + "s" + i);
            secrets(spec, dice, wide);
            deployment(spec, dice);
            remedy(spec, dice);
            VaultUsers.choose(world, spec, dice, wide);
            sabotage.accept(spec);
            world.time.note(spec.id, describe(spec) + VaultUsers.describe(spec));
            EcsService service = spec.start();
            if (!spec.namesPaths && !spec.labels.containsKey("change-mode")) {
                service.tags.put("leasewatch.change-mode", "restart");
            }
            services.add(service);
            world.time.pass(dice.seconds(0, wide ? 400 : 900));
        }
        return services;
    }

    private static void secrets(Spec spec, Dice dice, boolean wide) {
        spec.receipts = dice.percent(75);
        boolean lease = spec.receipts && dice.percent(wide ? 10 : 55);
        if (lease) {
            spec.reads(Secret.DB);
        }
        if (!lease || dice.percent(50)) {
            spec.reads(wide ? SHARED.get(0) : dice.oneOf(SHARED));
        }

        spec.agentDelay = dice.seconds(1, 290);
        spec.staleAtBirth = spec.receipts && dice.percent(4);
        // With no source to compare with, nobody could tell that such a file is stale at birth.
        if (spec.receipts && !spec.staleAtBirth && dice.percent(8)) {
            spec.reads(LOOPING);
        }
    }

    private static void deployment(Spec spec, Dice dice) {
        spec.tasks = dice.between(1, 4);
        spec.healthCheck = dice.percent(75);
        spec.boot = spec.healthCheck && dice.percent(20) ? dice.seconds(120, 600) : dice.seconds(5, 35);
        spec.circuitBreaker = dice.oneOf(List.of(Spec.CircuitBreaker.values()));
        spec.daemon = dice.percent(12);
        spec.minimumPercent = spec.daemon || dice.percent(5) ? 0 : dice.percent(25) ? 50 : 100;
        spec.maximumPercent = spec.daemon || dice.percent(4) ? 100 : dice.percent(15) ? 150 : 200;
        spec.codeDeploy = !spec.daemon && dice.percent(10);
        spec.image = spec.id.name() + (dice.percent(20) ? dice.oneOf(List.of(":latest", ":main")) : ":1.0.0");
        ImageMishaps.chooseImage(spec, dice);
    }

    private static void remedy(Spec spec, Dice dice) {
        spec.takesOrders = spec.receipts && dice.percent(50);
        if (dice.percent(35)) {
            spec.labelled("change-mode=" + (dice.percent(50) ? "signal" : "script"), "change-script=reload");
            spec.onEc2 = dice.percent(50);
            spec.exec = dice.percent(90);
            spec.confirms = dice.percent(40);
            spec.reaction = dice.percent(70) ? Spec.Reaction.RELOADS : dice.oneOf(reactions(spec));
            label(spec, dice, 20, "on-failure=alert");
            if (spec.receipts && dice.percent(20)) {
                ignoresSignals(spec, dice);
            }
            if (spec.takesOrders && dice.percent(25)) {
                spec.labelled("change-mode=http", "change-url=:8080/reload");
            }
        }
        label(spec, dice, 5, "restart=surge");
        label(spec, dice, 5, "restart=redeploy");
        label(spec, dice, 30, "restart=stop");
        label(spec, dice, 20, "max-unavailable=2");
        label(spec, dice, 35, "group=g");
        label(spec, dice, 15, "rollout-timeout=5m");
        label(spec, dice, 10, "when=changed");
        label(spec, dice, 3, MISSPELT + "=Sun 01:00-02:00");
    }

    /** A reporter that takes orders sees that no file was opened. Any other such app needs the confirm label. */
    private static void ignoresSignals(Spec spec, Dice dice) {
        if (spec.takesOrders && dice.percent(50)) {
            spec.reaction = Spec.Reaction.IGNORES;
            return;
        }
        spec.confirms = true;
        spec.labelled("confirm=" + dice.oneOf(List.of("30s", "2m")));
        spec.reaction =
                dice.oneOf(List.of(Spec.Reaction.IGNORES, Spec.Reaction.IGNORES_ONCE, Spec.Reaction.KEEPS_THE_OLD));
    }

    /** Only a health check can tell that an app has sickened. */
    private static List<Spec.Reaction> reactions(Spec spec) {
        return List.of(
                Spec.Reaction.FAILS,
                Spec.Reaction.HANGS,
                Spec.Reaction.DIES,
                spec.healthCheck ? Spec.Reaction.SICKENS : Spec.Reaction.DIES);
    }

    private static void label(Spec spec, Dice dice, int percent, String pair) {
        if (dice.percent(percent)) {
            spec.labelled(pair);
        }
    }

    private static String describe(Spec spec) {
        return spec.tasks + " tasks of " + spec.image + " at " + spec.minimumPercent + "-" + spec.maximumPercent
                + "%, reading " + spec.secrets
                + ", " + spec.labels + ", up in " + spec.boot.toSeconds() + "s, " + spec.reaction
                + (spec.receipts ? "" : ", no receipts")
                + (spec.healthCheck ? "" : ", no health check")
                + (spec.versionConsistency ? "" : ", no version consistency") + (spec.confirms ? ", confirms" : "")
                + (spec.takesOrders ? ", takes orders" : "")
                + (spec.daemon ? ", daemon" : "")
                + (spec.codeDeploy ? ", CodeDeploy" : "")
                + (spec.onEc2 ? ", EC2" : "")
                + (spec.staleAtBirth ? ", stale at birth" : "");
    }
}
