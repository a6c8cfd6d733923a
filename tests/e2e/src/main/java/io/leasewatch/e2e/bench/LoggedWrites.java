package io.leasewatch.e2e.bench;

import io.leasewatch.e2e.Watchdog;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.app.AppTask;
import io.leasewatch.sandbox.ecs.Service;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Forty secrets, each written once at a random moment, in a stack that gets Vault's log. Half of the writes have the same data as
 * before. Half of the services have the hook and take no orders, so the log is the first evidence for all of them.
 */
final class LoggedWrites {
    private static final int WRITES = 40;
    private static final String ROLE = "hooked";
    private static final Duration SETTLE = Duration.ofSeconds(10);

    private static final Duration SPAN = Duration.ofMinutes(2);

    /** Sooner than {@code settle}; later; and so late that the pulse does not rely on the log. Each holds for a third of the writes. */
    private static final List<Duration> DELAYS =
            List.of(Duration.ofSeconds(3), Duration.ofSeconds(20), Duration.ofSeconds(40));

    private record Write(Service service, Instant at, boolean same, Duration delay) {}

    private LoggedWrites() {}

    static void measure(Sandbox sandbox, Figures figures) {
        Map<String, String> parameters = new HashMap<>(ShippedLog.PARAMETERS);
        parameters.putAll(Watchdog.ENFORCE);
        // No restart may wait for a slot. The replacement of a task that is only a record never logs in, so it keeps
        // its slot.
        parameters.put("Budget", String.valueOf(WRITES));
        var ours = new Deployed(sandbox, Build.current(), parameters);
        var log = new ShippedLog(sandbox, ours.stack());
        log.shipLate(DELAYS.get(0));
        figures.progress("starting 40 services");
        List<Service> services = start(sandbox, ours);
        ours.start(WRITES);

        figures.progress("writing for " + SPAN.toSeconds() + " s");
        List<Write> writes = new ArrayList<>();
        for (Instant moment : Moments.within(Instant.now(), SPAN, WRITES)) {
            int i = writes.size();
            Moments.await(moment);
            var write = new Write(services.get(i), Instant.now(), i % 2 == 0, DELAYS.get(i * DELAYS.size() / WRITES));
            log.delayBy(write.delay());
            put(sandbox, write.service().name(), write.same() ? "old" : "new");
            writes.add(write);
        }

        for (Duration delay : DELAYS) {
            Samples times = Samples.of(
                    writes.stream()
                            .filter(write -> !write.same() && write.delay().equals(delay))
                            .toList(),
                    write -> ours.secondsToRedeploy(write.service(), write.at())
                            - Math.max(Samples.seconds(SETTLE), Samples.between(write.at(), arrival(log, write))));
            figures.note(
                    "with the log %d s late, from the later of settle and the entry's arrival to UpdateService: %s",
                    delay.toSeconds(), times);
            figures.atMost("the slowest of those", times.most(), 5, "s");
        }
        List<Write> same = writes.stream().filter(Write::same).toList();
        same.forEach(write -> arrival(log, write));
        // A task that is fresh after its write can't be restarted for it later.
        same.forEach(
                write -> ours.awaitFreshOrStopped(write.service().allTasks().get(0)));
        long needless = same.stream()
                .filter(write -> Traces.redeployed(ours.stack(), write.service(), Instant.EPOCH)
                        .isPresent())
                .count();
        figures.atMost("restarts for " + same.size() + " writes of the same data", (double) needless, 0, "");
    }

    private static Instant arrival(ShippedLog log, Write write) {
        String path = "secret/data/" + write.service().name();
        Wait.gently(
                "the entry for " + path,
                Duration.ofMinutes(2),
                () -> log.arrivalOfUpdate(path).isPresent());
        return log.arrivalOfUpdate(path).orElseThrow();
    }

    private static List<Service> start(Sandbox sandbox, Deployed ours) {
        var auth = sandbox.vault().auth();
        auth.awsRole(
                sandbox.aws(),
                ROLE,
                List.of(sandbox.aws().place().roleArn(ours.build().name() + "-app-*")),
                Json.object("token_policies", auth.appPolicy(), "token_ttl", "24h"));
        var unhooked = new LoggedTasks(sandbox);
        return IntStream.range(0, WRITES)
                .mapToObj(i -> {
                    String name = "app-" + i;
                    put(sandbox, name, "old");
                    if (i % 4 < 2) {
                        AppTask task = ours.hooked(name)
                                .loginByAws(ROLE)
                                .template("kv2", "/secrets/kv2.env")
                                .env(AppTask.AGENT, "KV2_PATH", "secret/data/" + name);
                        return ours.cluster()
                                .service(name, task.register())
                                .tag("leasewatch.change-mode", "restart")
                                .start();
                    }
                    sandbox.databaseRole(name, Duration.ofDays(1), Duration.ofDays(1));
                    Service service = ours.cluster()
                            .service(name, unhooked.define(name))
                            .bare()
                            .start();
                    unhooked.start(service.tasks().get(0));
                    return service;
                })
                .toList();
    }

    private static void put(Sandbox sandbox, String name, String value) {
        sandbox.vault().engines().putKv2(name, Map.of("PW", value));
    }
}
