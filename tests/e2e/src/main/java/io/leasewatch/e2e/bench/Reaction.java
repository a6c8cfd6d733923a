package io.leasewatch.e2e.bench;

import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.app.AppTask;
import io.leasewatch.sandbox.ecs.Container;
import io.leasewatch.sandbox.ecs.Service;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Real tasks with the hook and a PostgreSQL lease, at default settings. Half lose their lease, and half get a new file. */
final class Reaction {
    /** As many as the default budget lets restart at once. */
    private static final int A_MINUTE = 5;

    private static final int SAMPLES = 2 * A_MINUTE;
    private static final int SETTLE_SECONDS = 10;
    private static final String FILE = "/secrets/db.env";

    private Reaction() {}

    static void measure(Sandbox sandbox, Figures figures) {
        var ours = new Deployed(sandbox, Map.of("Mode", "enforce", "EnableRunCommand", "true"));
        figures.progress("starting 20 services");
        List<Service> restarted = new ArrayList<>();
        List<Service> signalled = new ArrayList<>();
        for (int i = 0; i < SAMPLES; i++) {
            restarted.add(start(sandbox, ours, "restart-" + i, "restart"));
            signalled.add(start(sandbox, ours, "signal-" + i, "signal"));
        }
        Instant start = ours.start(2 * SAMPLES);

        figures.progress("revoking leases and restarting Agents for two minutes");
        List<Instant> moments = new ArrayList<>(Moments.within(start, Deployed.PERIOD.multipliedBy(2), SAMPLES));
        moments.set(A_MINUTE, start.plus(Deployed.PERIOD).plusSeconds(2)); // The worst case: just after a sweep.
        Map<Service, Instant> revoked = new HashMap<>();
        for (int i = 0; i < SAMPLES; i++) {
            Moments.await(moments.get(i));
            revoked.put(restarted.get(i), Instant.now());
            sandbox.vault().revokePrefix("database/creds/" + restarted.get(i).name());
            signalled.get(i).tasks().get(0).container(AppTask.AGENT).restart(); // It takes a new lease, and renders it.
        }

        Samples toRestart =
                Samples.of(revoked.entrySet(), each -> ours.secondsToRedeploy(each.getKey(), each.getValue()));
        figures.note("tasks with the hook, a revoked lease to UpdateService: %s", toRestart);
        figures.atMost("the slowest restart", toRestart.most(), Deployed.PERIOD.toSeconds() + 10.0, "s");
        Samples toSignal = Samples.of(signalled, Reaction::secondsToSignal);
        figures.note("tasks with the hook, a rendered file to the app's SIGHUP handler, by Run Command: %s", toSignal);
        figures.atMost("the slowest signal", toSignal.most(), SETTLE_SECONDS + 10, "s");
    }

    private static double secondsToSignal(Service service) {
        Container app = service.allTasks().get(0).container(AppTask.APP);
        Path mark = app.file("/tmp/signalled");
        Wait.gently("a signal to " + service, Duration.ofMinutes(3), () -> Files.exists(mark));
        return Samples.between(Traces.modified(app.file(FILE)), Traces.modified(mark));
    }

    private static Service start(Sandbox sandbox, Deployed ours, String name, String changeMode) {
        String credentials = sandbox.databaseRole(name, Duration.ofHours(1), Duration.ofDays(1));
        AppTask task = ours.hooked(name)
                .database(credentials)
                .reloadsFrom(FILE)
                .label("leasewatch.secret.db.vault", credentials)
                .label("leasewatch.secret.db.file", FILE)
                .label("leasewatch.change-mode", changeMode);
        return ours.cluster().service(name, task.register()).launchType("EC2").start();
    }
}
