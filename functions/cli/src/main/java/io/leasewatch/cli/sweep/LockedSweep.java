package io.leasewatch.cli.sweep;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import io.leasewatch.cli.terminal.Terminal;
import io.leasewatch.cli.terminal.Text;
import io.leasewatch.core.Unavailable;
import io.leasewatch.core.act.SweepDeadlines;
import io.leasewatch.core.plan.Planner;
import io.leasewatch.core.plan.rule.SafetyRules;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.sweep.Ports;
import io.leasewatch.core.sweep.Sweep;
import io.leasewatch.core.sweep.SweepResult;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.wake.WakeUp;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Waits its turn for the lock, sweeps once, and leaves no lock behind on Ctrl-C. */
final class LockedSweep {
    private static final Duration RETRY = Duration.ofSeconds(1);

    private final InterruptibleStore store;

    private final Sweep sweep;
    private final Terminal terminal;
    private final CountDownLatch finished = new CountDownLatch(1);

    LockedSweep(Ports ports, Terminal terminal) {
        this.terminal = terminal;
        this.store = new InterruptibleStore(ports.table().store());

        var table =
                new Ports.Table(store, ports.table().receipts(), ports.table().eventStore());
        this.sweep = new Sweep(
                new Ports(
                        ports.fleet(),
                        ports.sources(),
                        table,
                        ports.restarter(),
                        ports.sender(),
                        ports.orders(),
                        ports.publisher(),
                        ports.workers(),
                        ports.clock(),
                        ports.vaultLog()),
                new Planner(SafetyRules.inOrder()));
    }

    /** The status is {@code LOCKED} if the lock was still held after the wait. */
    SweepResult run(Settings settings, String by, Duration timeout, Duration wait) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> interrupted(timeout)));
        Instant giveUp = Instant.now().plus(wait);
        RetryPolicy<SweepResult> whileLocked = RetryPolicy.<SweepResult>builder()
                .handleIf((swept, error) -> error == null
                        && swept.status() == SweepResult.Status.LOCKED
                        && Instant.now().isBefore(giveUp))
                .withDelay(RETRY)
                .withMaxAttempts(-1)
                .onRetryScheduled(retry -> {
                    if (retry.getAttemptCount() == 1) {
                        terminal.remark(
                                "Another sweep holds the lock. Waiting up to " + Times.format(wait) + " for it.");
                    }
                })
                .build();
        try {
            return Failsafe.with(whileLocked).get(() -> {
                Instant now = Instant.now();
                var deadlines = new SweepDeadlines(by, UUID.randomUUID().toString(), now, now.plus(timeout));
                return terminal.during(
                        () -> Text.count(sweep.progress().tasks(), "task") + " read",
                        () -> sweep.run(WakeUp.forEverything(now), settings, false, deadlines));
            });
        } catch (FailsafeException interrupted) {
            throw new Unavailable("the sweep was interrupted");
        } finally {
            finished.countDown();
        }
    }

    private void interrupted(Duration timeout) {
        if (finished.getCount() == 0) {
            return;
        }
        try {
            if (store.abandon()) {
                terminal.remark("Interrupted. Nothing was done, and this sweep holds no lock.");
                return;
            }
            terminal.remark(
                    "Interrupted. Finishing the restarts and reloads that have begun, and starting no more; see: leasewatch history");
            if (!finished.await(timeout.toSeconds(), TimeUnit.SECONDS)) {
                terminal.remark(
                        "The sweep did not finish. Its lock expires by itself, and the next sweep checks what was done.");
            }
        } catch (Unavailable e) {
            terminal.remark("Interrupted. The lock could not be freed, and expires within " + Times.format(timeout)
                    + ": " + e.why());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
