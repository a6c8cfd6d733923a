package io.leasewatch.core.world;

import java.time.Duration;

/** Whatever logs in to Vault for one task: its Agent, or else its app. */
final class VaultClient {
    private final World world;
    private final EcsTask task;
    private final Spec spec;

    /** Absent until the first read, and for a service with no auth role. */
    private Value token;

    VaultClient(World world, EcsTask task) {
        this.world = world;
        this.task = task;
        this.spec = task.service.spec;
    }

    Value read(Secret secret) {
        if (secret.kind() == Secret.Kind.INJECTED) {
            return world.vault.newest(secret);
        }
        if (token == null && spec.authRole != null) {
            logIn();
        }
        Value value =
                spec.staleAtBirth && !secret.minted() ? world.vault.first(secret) : world.vault.read(secret, token);
        if (secret.minted() && spec.agent == Spec.Agent.RUNS_ONCE) {
            value.abandonedAt = world.time.now();
        }
        world.log.read(task, token, secret, value);
        return value;
    }

    /** It renews its token no more, and logs in again for its next read. */
    void forgetToken() {
        if (token != null) {
            token.abandonedAt = world.time.now();
            token = null;
        }
    }

    private void logIn() {
        Value issued = world.vault.logIn(spec.authRole);
        token = issued;
        world.log.login(task, issued);
        if (spec.agent == Spec.Agent.RUNS_ONCE) {
            issued.abandonedAt = world.time.now();
            return;
        }
        if (world.log.subscribed()) {
            logRenewals(issued);
        }
        if (spec.agent == Spec.Agent.RUNS) {
            Duration untilNearItsEnd =
                    spec.authRole.maxTtl().minus(spec.authRole.ttl().dividedBy(4));
            world.time.after(untilNearItsEnd, () -> {
                if (task.running() && issued.equals(token)) {
                    world.time.note(task, "has a token near its max_ttl");
                    task.restartAgent();
                }
            });
        }
    }

    private void logRenewals(Value issued) {
        world.time.after(issued.renewalPeriod(), () -> {
            if (task.running() && issued.equals(token) && !issued.dead(world.time.now())) {
                world.log.renewal(task, issued);
                logRenewals(issued);
            }
        });
    }
}
