package io.leasewatch.e2e.bench;

import io.leasewatch.e2e.Watchdog;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.app.AppTask;
import io.leasewatch.sandbox.ecs.Service;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Thirty secrets, each written once at a random moment, and each read by a Nomad task and by a one-task service that
 * takes orders. All is at its defaults, and the stack does not get Vault's log.
 */
final class OrderedReloads {
    private static final int WRITES = 30;
    private static final Duration CYCLE = Duration.ofSeconds(270);
    private static final String FILE = "/secrets/kv2.env";
    private static final String APP =
            "trap 'cp " + FILE + " /tmp/loaded' HUP; trap exit TERM; while :; do sleep 1800 & wait; done";

    private enum Kind {
        SIGNAL,
        RESTART,
        EQUAL_DATA
    }

    private record Write(Kind kind, Service service, Instant at) {
        Path loaded() {
            return service.allTasks().get(0).container(AppTask.APP).file("/tmp/loaded");
        }
    }

    private OrderedReloads() {}

    static void measure(Sandbox sandbox, Figures figures) {
        var ours = new Deployed(sandbox, Build.current(), Watchdog.ENFORCE);
        var nomad = new Nomad(sandbox);
        figures.progress("starting 30 services and 30 Nomad jobs");
        List<Service> services = new ArrayList<>();
        for (int i = 0; i < WRITES; i++) {
            String name = "secret-" + i;
            put(sandbox, name, "old");
            services.add(service(ours, name, kind(i)));
            nomad.run(name, 1, Agents.kv2Template(name), "restart");
        }
        ours.start(WRITES);
        figures.progress("waiting until each reporter has learned how often to poll");
        Moments.await(Instant.now().plusSeconds(100));

        figures.progress("writing for 270 s, then waiting for Nomad");
        List<Write> writes = new ArrayList<>();
        for (Instant moment : Moments.within(Instant.now(), CYCLE, WRITES)) {
            Moments.await(moment);
            var write = new Write(kind(writes.size()), services.get(writes.size()), Instant.now());
            put(sandbox, write.service().name(), write.kind() == Kind.EQUAL_DATA ? "old" : "new");
            writes.add(write);
        }
        List<Write> changes =
                writes.stream().filter(write -> write.kind() != Kind.EQUAL_DATA).toList();
        Wait.gently(
                "Nomad, and each signal",
                Duration.ofMinutes(6),
                () -> changes.stream()
                        .allMatch(write ->
                                Files.exists(nomad.startMark(write.service().name(), "new"))
                                        && (write.kind() != Kind.SIGNAL || Traces.holds(write.loaded(), "new"))));

        Samples byNomad = Samples.of(
                changes, write -> since(write, nomad.startMark(write.service().name(), "new")));
        Samples bySignal = Samples.of(of(Kind.SIGNAL, writes), write -> since(write, write.loaded()));
        Samples byRestart =
                Samples.of(of(Kind.RESTART, writes), write -> ours.secondsToRedeploy(write.service(), write.at()));
        figures.note("Nomad, to the new process: %s", byNomad);
        figures.note("by signal, until the app has the new value: %s", bySignal);
        figures.note("by restart, to UpdateService: %s", byRestart);
        figures.atLeast("Nomad's median over that by signal", byNomad.median() / bySignal.median(), 6, "times");
        figures.atMost("the median to the restart call", byRestart.median(), 20, "s");
        long needless = of(Kind.EQUAL_DATA, writes).stream()
                .filter(write -> Traces.redeployed(ours.stack(), write.service(), write.at())
                        .isPresent())
                .count();
        figures.atMost("restarts for equal data", (double) needless, 0, "");
    }

    private static Kind kind(int index) {
        return Kind.values()[index % Kind.values().length];
    }

    private static List<Write> of(Kind kind, List<Write> writes) {
        return writes.stream().filter(write -> write.kind() == kind).toList();
    }

    private static double since(Write write, Path file) {
        return Samples.between(write.at(), Traces.modified(file));
    }

    private static Service service(Deployed ours, String secret, Kind kind) {
        AppTask task = ours.hooked(secret)
                .takesOrders(ours.stack())
                .app("busybox:1.0.0", "sh", "-c", APP)
                .template("kv2", FILE)
                .env(AppTask.AGENT, "KV2_PATH", "secret/data/" + secret)
                .label("leasewatch.change-mode", kind == Kind.SIGNAL ? "signal" : "restart");
        return ours.cluster().service(secret, task.register()).start();
    }

    private static void put(Sandbox sandbox, String name, String value) {
        sandbox.vault().engines().putKv2(name, Map.of("PW", value));
    }
}
