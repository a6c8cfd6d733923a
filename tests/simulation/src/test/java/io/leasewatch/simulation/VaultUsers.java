package io.leasewatch.simulation;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;

import io.leasewatch.core.world.AuthRole;
import io.leasewatch.core.world.Secret;
import io.leasewatch.core.world.Spec;
import io.leasewatch.core.world.World;
import java.time.Duration;
import java.util.List;

/** Varies how services use Vault: their Agents and tokens, and their certificates and injected secrets. */
final class VaultUsers {
    static final Secret INJECTED = Secret.injected("c");

    /** A lease of this term outlasts a token that nobody renews. */
    private static final Duration LONG_LEASE = ofHours(8);

    private VaultUsers() {}

    static void vary(World world, Dice dice) {
        if (world.vault.maxTtl.compareTo(LONG_LEASE) > 0 && dice.percent(45)) {
            world.vault.leaseTtl = LONG_LEASE;
        }
        world.vault.certificateLife = dice.percent(60) ? ofMinutes(100) : ofDays(30);
        world.time.note(
                "Vault",
                "gives leases of " + world.vault.leaseTtl + " up to " + world.vault.maxTtl + " and certificates of "
                        + world.vault.certificateLife + (world.vault.tokens ? ", and shows" : ", and hides")
                        + " accessors");
    }

    /** @param wide whether the fleet is there for its waves, which a credential that is due would overrule */
    static void choose(World world, Spec spec, Dice dice, boolean wide) {
        boolean restarts = !spec.labels.containsKey("change-mode");
        if (spec.receipts) {
            spec.agent = Spec.Agent.RUNS;
            spec.agentContainer = dice.percent(50);
            spec.namesItsAgent = !spec.agentContainer || dice.percent(70);
        } else if (world.log.subscribed()) {
            onlyInTheLog(spec, dice, restarts, wide);
        }
        // Under a short lease, such a service would do nothing but restart.
        boolean lasts = !spec.secrets.contains(Secret.DB) || world.vault.leaseTtl.equals(LONG_LEASE);
        if (spec.agent != null && restarts && lasts && !spec.secrets.contains(Fleets.LOOPING) && dice.percent(30)) {
            spec.agent = Spec.Agent.RUNS_ONCE;
            spec.takesOrders = false;
        }
        if (world.log.subscribed() || dice.percent(60)) {
            spec.authRole = authRole(spec, dice);
        }
        if (spec.agent != null && !wide && dice.percent(10)) {
            spec.reads(Secret.TLS);
        }
        if (dice.percent(8)) {
            spec.reads(INJECTED);
        }
    }

    private static void onlyInTheLog(Spec spec, Dice dice, boolean restarts, boolean wide) {
        if (restarts && dice.percent(70)) {
            spec.agent = Spec.Agent.RUNS;
            spec.agentContainer = true;
            if (!wide && dice.percent(70)) {
                spec.reads(Secret.DB);
            }
        }
        spec.namesPaths = dice.percent(50);
    }

    private static AuthRole authRole(Spec spec, Dice dice) {
        Duration ttl = ofMinutes(dice.oneOf(spec.agent == Spec.Agent.RUNS_ONCE ? List.of(60, 90) : List.of(20, 60)));
        boolean endsEarly = spec.agent == Spec.Agent.RUNS && dice.percent(40);
        return new AuthRole(spec.id.name(), ttl, endsEarly ? ofMinutes(dice.oneOf(List.of(80, 150))) : ofDays(32));
    }

    static String describe(Spec spec) {
        return (spec.agent == null
                        ? ""
                        : ", an Agent that " + spec.agent + " and renders in " + spec.agentDelay.toSeconds() + "s")
                + (spec.agentContainer ? ", in a container" : "")
                + (spec.namesItsAgent ? ", by its sources" : "")
                + (spec.namesPaths ? "" : ", no paths named")
                + (spec.authRole == null
                        ? ""
                        : ", tokens of " + spec.authRole.ttl() + " up to " + spec.authRole.maxTtl());
    }
}
