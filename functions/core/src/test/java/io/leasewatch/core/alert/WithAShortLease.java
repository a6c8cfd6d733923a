package io.leasewatch.core.alert;

import static java.time.Duration.ofDays;

import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.InAWorld;
import java.util.List;

/** A world whose database leases end within days. */
abstract class WithAShortLease extends InAWorld {
    EcsService withALease(String... labels) {
        world.vault.maxTtl = ofDays(3);
        var api = start(service("api").reads(DB).labelled(labels));
        api.tags.put("team", "payments");
        return api;
    }

    void observeOnly() {
        world.watchdog.settings = new Settings(List.of(), false, 5, world.watchdog.settings.routes(), List.of(), null);
    }
}
