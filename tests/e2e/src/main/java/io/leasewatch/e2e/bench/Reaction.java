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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Real tasks with the hook and a PostgreSQL lease, at default settings and with {@code policy-list.hcl}. Some lose their lease, and some get a new file. */
final class Reaction {
    /** As many as the default budget lets restart at once. */
    private static final int A_MINUTE = 5;

    private static final int MINUTES = 4;
    private static final int SAMPLES = MINUTES * A_MINUTE;
    private static final int SIGNALS = 10;
    private static final int SETTLE_SECONDS = 10;
    private static final String FILE = "/secrets/db.env";

    private Reaction() {}

    static void measure(Sandbox sandbox, Figures figures) {
        measure(sandbox, figures, false);
    }

    /** The same in a stack that gets Vault's log, and so lists leases only after the log has shown a revocation. */
    static void measureWithLateLog(Sandbox sandbox, Figures figures) {
        measure(sandbox, figures, true);
    }

    private static void measure(Sandbox sandbox, Figures figures, boolean logged) {
        Map<Deployed, List<Service>> restarted = new LinkedHashMap<>();
        List<Service> signalled = new ArrayList<>();
        for (Build build : figures.builds()) {
            figures.progress("starting the services of " + build);
            Map<String, String> parameters = new HashMap<>(logged ? ShippedLog.PARAMETERS : Map.of());
            parameters.putAll(Map.of("Mode", "enforce", "EnableRunCommand", "true"));
            var ours = new Deployed(sandbox, build, parameters);
            if (logged) {
                new ShippedLog(sandbox, ours.stack()).shipLate(Duration.ofSeconds(3));
            }
            restarted.put(ours, start(sandbox, ours, SAMPLES, "restart"));
            List<Service> more = start(sandbox, ours, build.isCurrent() ? SIGNALS : 0, "signal");
            signalled.addAll(more);
            ours.start(SAMPLES + more.size());
        }

        figures.progress("revoking leases and restarting Agents for four minutes");
        List<Instant> revoked = new ArrayList<>();
        for (Instant moment : Moments.within(Instant.now(), Deployed.PERIOD.multipliedBy(MINUTES), SAMPLES)) {
            int i = revoked.size();
            Moments.await(moment);
            revoked.add(Instant.now());
            restarted
                    .values()
                    .forEach(services -> sandbox.vault()
                            .revokePrefix("database/creds/" + services.get(i).name()));
            if (i < SIGNALS) {
                // It takes a new lease, and renders it.
                signalled.get(i).tasks().get(0).container(AppTask.AGENT).restart();
            }
        }

        restarted.forEach((ours, services) -> {
            Samples toRestart = new Samples(IntStream.range(0, SAMPLES)
                    .mapToObj(i -> ours.secondsToRedeploy(services.get(i), revoked.get(i)))
                    .toList());
            figures.note("%s, a revoked lease to UpdateService: %s", ours.build(), toRestart);
            figures.atMost(ours.build(), "the median restart", toRestart.median(), 10, "s");
            figures.atMost(
                    ours.build(), "the slowest restart", toRestart.most(), Deployed.PERIOD.toSeconds() + 10.0, "s");
        });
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

    private static List<Service> start(Sandbox sandbox, Deployed ours, int count, String changeMode) {
        return IntStream.range(0, count)
                .mapToObj(i -> start(sandbox, ours, ours.build().name() + "-" + changeMode + "-" + i, changeMode))
                .toList();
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
