package io.leasewatch.e2e.bench;

import io.leasewatch.e2e.Watchdog;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.app.AppTask;
import io.leasewatch.sandbox.ecs.Service;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Forty secrets, each written once at a random moment, and each read by a Nomad task, by Vault Agent and by a service that
 * leasewatch watches. All three are at their defaults. A peer's clock stops when it has rendered the file, before it acts.
 */
final class DefaultPeers {
    private static final int WRITES = 40;

    /** The peers read again after 85 to 95% of five minutes. The writes are spread over one such cycle. */
    private static final Duration CYCLE = Duration.ofSeconds(270);

    private record Write(String secret, Instant at, int index, Path byNomad, Path byAgent) {}

    private DefaultPeers() {}

    static void measure(Sandbox sandbox, Figures figures) {
        List<String> secrets =
                IntStream.range(0, WRITES).mapToObj(i -> "secret-" + i).toList();
        secrets.forEach(name -> put(sandbox, name, "old"));
        List<Deployed> stacks = figures.builds().stream()
                .map(build -> new Deployed(sandbox, build, Watchdog.ENFORCE))
                .toList();
        var nomad = new Nomad(sandbox);
        Deployed.letSecretsAge();
        figures.progress("starting 40 services, 40 Nomad jobs and Vault Agent");
        Map<Deployed, List<Service>> services = new LinkedHashMap<>();
        for (Deployed ours : stacks) {
            services.put(
                    ours,
                    IntStream.range(0, WRITES)
                            .mapToObj(i -> service(ours, secrets.get(i), hooked(i)))
                            .toList());
            ours.start(WRITES);
        }
        secrets.forEach(name -> nomad.run(name, 1, Agents.kv2Template(name), "restart"));
        Wait.gently(
                "Nomad's tasks",
                Duration.ofMinutes(3),
                () -> secrets.stream().allMatch(name -> nomad.files(name).size() == 1));
        List<Path> byAgent = new Agents(sandbox).start(secrets, Json.object());

        figures.progress("waiting until each reporter has learned how often to poll");
        Moments.await(Instant.now().plusSeconds(100));

        figures.progress("writing for 270 s, then waiting for the peers");
        List<Write> writes = new ArrayList<>();
        for (Instant moment : Moments.within(Instant.now(), CYCLE, WRITES)) {
            int i = writes.size();
            Path byNomad = nomad.files(secrets.get(i)).get(0);
            Moments.await(moment);
            writes.add(new Write(secrets.get(i), Instant.now(), i, byNomad, byAgent.get(i)));
            put(sandbox, secrets.get(i), "new");
        }
        Wait.gently(
                "the peers",
                Duration.ofMinutes(6),
                () -> writes.stream()
                        .allMatch(write -> Files.exists(nomad.startMark(write.secret(), "new"))
                                && Traces.holds(write.byAgent(), "new")));
        report(writes, services, nomad, figures);
    }

    private static void report(
            List<Write> writes, Map<Deployed, List<Service>> services, Nomad nomad, Figures figures) {
        Samples byNomad = until(writes, Write::byNomad);
        Samples byAgent = until(writes, Write::byAgent);
        figures.note("Nomad, to the rendered file: %s", byNomad);
        figures.note("Nomad, to the new process: %s", until(writes, write -> nomad.startMark(write.secret(), "new")));
        figures.note("Vault Agent, to the rendered file: %s", byAgent);
        double peer = Math.min(byNomad.median(), byAgent.median());
        services.forEach((ours, its) -> report(writes, ours, its, peer, figures));
    }

    private static void report(
            List<Write> writes, Deployed ours, List<Service> services, double peer, Figures figures) {
        for (boolean hooked : List.of(true, false)) {
            String kind = hooked ? "with the hook" : "without the hook";
            Samples times = Samples.of(
                    writes.stream()
                            .filter(write -> hooked(write.index()) == hooked)
                            .toList(),
                    write -> ours.secondsToRedeploy(services.get(write.index()), write.at()));
            figures.note("%s, tasks %s, to UpdateService: %s", ours.build(), kind, times);
            if (ours.build().isCurrent()) {
                figures.atLeast("the better peer's median over ours, " + kind, peer / times.median(), 8, "times");
            }
        }
        figures.note(
                "%s: %d redeployments for %d writes",
                ours.build(), ours.stack().calls().to("ecs:UpdateService").count(), WRITES);
    }

    private static Samples until(List<Write> writes, Function<Write, Path> file) {
        return Samples.of(writes, write -> Samples.between(write.at(), Traces.modified(file.apply(write))));
    }

    private static boolean hooked(int index) {
        return index % 2 == 0;
    }

    private static Service service(Deployed ours, String secret, boolean hooked) {
        String path = "secret/data/" + secret;
        if (!hooked) {
            return ours.unhooked(secret, path, 1);
        }
        return ours.cluster()
                .service(
                        secret,
                        (ours.build().isCurrent() ? ours.hooked(secret).takesOrders(ours.stack()) : ours.hooked(secret))
                                .template("kv2", "/secrets/kv2.env")
                                .env(AppTask.AGENT, "KV2_PATH", path)
                                .envFile("/secrets/kv2.env")
                                .label("leasewatch.secret.kv.vault", path)
                                .label("leasewatch.secret.kv.file", "/secrets/kv2.env")
                                .label("leasewatch.secret.kv.env", "true")
                                .register())
                .start();
    }

    private static void put(Sandbox sandbox, String name, String value) {
        sandbox.vault().engines().putKv2(name, Map.of("PW", value));
    }
}
