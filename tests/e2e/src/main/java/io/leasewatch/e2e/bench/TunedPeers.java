package io.leasewatch.e2e.bench;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.e2e.Watchdog;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.ecs.Service;
import io.leasewatch.sandbox.vault.AuditLog;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * 100 Nomad tasks, 100 Vault Agents and 100 watched tasks on one secret, with the peers polling as often as the pulse.
 * Nomad has no setting for how often KV v2 is read, so its copy of the secret is in KV v1, whose {@code ttl} key sets that.
 */
final class TunedPeers {
    private static final int TASKS = 100;
    private static final int WRITES = 4;
    private static final String SECRET = "shared";
    private static final Duration INTERVAL = Duration.ofSeconds(10);

    /** What 100 Agents at their default interval, about 270 s, read in a minute. */
    private static final double DEFAULT_AGENTS = TASKS * 60 / 270.0;

    private TunedPeers() {}

    static void measure(Sandbox sandbox, Figures figures) {
        figures.inTurn(sandbox, (own, build) -> measure(own, build, figures));
    }

    private static void measure(Sandbox sandbox, Build build, Figures figures) {
        figures.note("%s:", build);
        put(sandbox, "first");
        var ours = new Deployed(sandbox, build, Watchdog.ENFORCE);
        var nomad = new Nomad(sandbox);
        figures.progress("starting 100 Nomad tasks and 100 Vault Agents");
        // With restarts, 100 processes starting at once would slow all three on a small machine.
        nomad.run(SECRET, TASKS, "PW={{ with secret \"kv/" + SECRET + "\" }}{{ .Data.PW }}{{ end }}", "noop");
        Wait.gently(
                "Nomad's tasks",
                Duration.ofMinutes(5),
                () -> nomad.files(SECRET).size() == TASKS);
        List<Path> byNomad = nomad.files(SECRET);
        var agents = new Agents(sandbox);
        JsonNode tuned = Json.object("static_secret_render_interval", INTERVAL.toSeconds() + "s");
        List<Path> byAgent = Stream.generate(
                        () -> agents.start(List.of(SECRET), tuned).get(0))
                .limit(TASKS)
                .toList();
        Service service = ours.unhooked(SECRET, "secret/data/" + SECRET, TASKS);
        Instant started = ours.start(TASKS);

        figures.progress("counting reads for a minute");
        Moments.await(started.plusSeconds(5));
        countReads(sandbox, build, figures);

        List<Double> ofNomad = new ArrayList<>();
        List<Double> ofAgent = new ArrayList<>();
        List<Double> ofOurs = new ArrayList<>();
        for (int i = 0; i < WRITES; i++) {
            Moments.await(Moments.within(Instant.now(), INTERVAL, 1).get(0));
            String value = "value-" + i;
            Instant at = Instant.now();
            put(sandbox, value);
            ofOurs.add(ours.secondsToRedeploy(service, at));
            ofNomad.addAll(renders(byNomad, value, at));
            ofAgent.addAll(renders(byAgent, value, at));
            int done = i + 1;
            Wait.gently(
                    "the restart to be verified",
                    Duration.ofMinutes(3),
                    () -> ours.stack().events().stream()
                                    .filter(event -> event.detailType().equals("action-verified"))
                                    .count()
                            >= done);
        }
        figures.note("Nomad, to each rendered file: %s", new Samples(ofNomad));
        figures.note("Vault Agent, to each rendered file: %s", new Samples(ofAgent));
        figures.note(
                "leasewatch, tasks without the hook, to UpdateService, with the 10 s of settling: %s",
                new Samples(ofOurs));
    }

    private static void countReads(Sandbox sandbox, Build build, Figures figures) {
        Map<String, Long> requests;
        try (AuditLog log = sandbox.vault().countRequests()) {
            Moments.await(Instant.now().plus(Deployed.PERIOD));
            requests = new HashMap<>(log.byCaller(""));
        }
        long nomad = Objects.requireNonNull(requests.remove("nomad"), requests::toString);
        long agent = Objects.requireNonNull(requests.remove(Agents.ROLE), requests::toString);
        long ours = requests.values().stream().mapToLong(Long::longValue).sum();
        figures.note(
                "requests in a quiet minute: Nomad %d, Vault Agent %d, all others (leasewatch) %d", nomad, agent, ours);
        figures.atLeast(
                build, "the better peer's Vault reads over ours", (double) Math.min(nomad, agent) / ours, 20, "times");
        figures.note(
                "if each of our tasks also runs an Agent at its default, %.0f more (computed): %.1f times fewer",
                DEFAULT_AGENTS, Math.min(nomad, agent) / (ours + DEFAULT_AGENTS));
    }

    private static List<Double> renders(List<Path> files, String value, Instant written) {
        Wait.gently(
                "a peer's renders",
                Duration.ofMinutes(2),
                () -> files.stream().allMatch(file -> Traces.holds(file, value)));
        return files.stream()
                .map(file -> Samples.between(written, Traces.modified(file)))
                .toList();
    }

    private static void put(Sandbox sandbox, String value) {
        sandbox.vault().engines().putKv2(SECRET, Map.of("PW", value));
        sandbox.vault().engines().putKv1(SECRET, Map.of("PW", value, "ttl", INTERVAL.toSeconds() + "s"));
    }
}
