package io.leasewatch.e2e.bench;

import io.leasewatch.e2e.PackagedCli;
import io.leasewatch.e2e.UntouchedServices;
import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.ecs.Service;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Reads 1 GB and 10 GB of Vault's audit log with the packaged CLI, in a 256 MB heap. The log is made from the entries
 * that real Vault wrote for one task, with 10,000 task ids in turn, and a new lease and time for each round.
 */
final class LogScale {
    private static final long GB = 1_000_000_000L;
    private static final int TASKS = 10_000;
    private static final double LONGEST_PEER_SECONDS = 300;

    private final Sandbox sandbox;
    private final String taskId;
    private final String round;

    private LogScale(Sandbox sandbox, UntouchedServices services) {
        this.sandbox = sandbox;
        String config = services.vault().engines().putKv2("app", Map.of("user", "app", "password", "not-a-real-one"));
        String lease = services.vault()
                .engines()
                .databaseRole(sandbox.postgres(), "app", Duration.ofHours(1), Duration.ofHours(8));
        Service service = services.watchdog()
                .cluster()
                .service(
                        "app",
                        services.agentTask("app")
                                .templateText(
                                        "{{ with secret \"%s\" }}x{{ end }}{{ with secret \"%s\" }}x{{ end }}"
                                                .formatted(config, lease),
                                        "/secrets/app")
                                .app("busybox:1.0.0", "sleep", "3600")
                                .register())
                .start();
        taskId = service.tasks().get(0).id();
        round = Directories.read(services.log())
                .lines()
                .filter(line -> line.contains(taskId))
                .collect(Collectors.joining("\n", "", "\n"));
        services.shipper().close();
    }

    static void measure(Sandbox sandbox, Figures figures) {
        try (var services = new UntouchedServices(sandbox, "log")) {
            new LogScale(sandbox, services).measure(figures);
        }
    }

    private void measure(Figures figures) {
        Path file = sandbox.processes().directory("log").resolve("audit.log");
        try {
            figures.progress("writing 1 GB");
            write(file);
            double peerSeconds = compare(figures, file, 1, true);
            compare(figures, file, 10, peerSeconds * 10 <= LONGEST_PEER_SECONDS);
        } finally {
            Directories.delete(file);
        }
    }

    /** Gives jq's wall time, or 0 if it was not run. Both programs read the file, this many times over, from a pipe. */
    private double compare(Figures figures, Path file, int gigabytes, boolean withPeer) {
        figures.progress("reading " + gigabytes + " GB");
        String feed = "for _ in $(seq " + gigabytes + "); do cat \"$LOG\"; done | ";
        figures.other()
                .ifPresent(other -> figures.note(
                        "%s, %d GB: %.1f s",
                        other, gigabytes, audit(other, feed, file).wall()));
        Timing ours = audit(Build.current(), feed, file);
        double rate = gigabytes * 1000 / ours.wall();
        String figure = String.format(
                Locale.ROOT,
                "%d GB in a 256 MB heap: %.1f s, %.0f MB/s; %.1f s of CPU",
                gigabytes,
                ours.wall(),
                rate,
                ours.cpu());
        if (!withPeer) {
            figures.judge(rate >= 100, figure, "100 MB/s; jq was not run, since it would take over five minutes");
            return 0;
        }
        Timing peer = time(feed, "jq -c .type", Map.of("LOG", file.toString()));
        figures.judge(rate >= 100 || ours.wall() <= peer.wall(), figure, "100 MB/s, or as fast as jq");
        figures.note(
                "jq -c .type: %.1f s, %.0f MB/s; %.1f s of CPU",
                peer.wall(), gigabytes * 1000 / peer.wall(), peer.cpu());
        return peer.wall();
    }

    private Timing audit(Build build, String feed, Path file) {
        Path program = build.root().resolve(PackagedCli.PROGRAM);
        Timing timing = time(
                feed,
                "\"$CLI\" audit --vault-log - --format json",
                Map.of("LOG", file.toString(), "CLI", program.toString()));
        if (!timing.stderr().contains("Vault's log: ")) {
            throw new IllegalStateException("The audit did not read the log: " + timing.stderr());
        }
        return timing;
    }

    private Timing time(String feed, String command, Map<String, String> environment) {
        Timing timing = Timing.of(sandbox, feed, command + " >/dev/null", environment);
        if (!timing.finished()) {
            throw new IllegalStateException(command + " failed (for jq: apt install jq): " + timing.stderr());
        }
        return timing;
    }

    private void write(Path file) {
        Matcher lease =
                Pattern.compile("\"lease_id\":\"database/creds/app/(\\w+)").matcher(round);
        if (!lease.find()) {
            throw new IllegalStateException("Vault's log has no lease for the task");
        }
        Pattern time = Pattern.compile("(?<=\"time\":\")[^\"]+");
        Instant start = Instant.now().minus(Duration.ofDays(1));
        try (OutputStream out = Files.newOutputStream(file)) {
            for (long i = 0, size = 0; size < GB; i++) {
                byte[] bytes = time.matcher(round)
                        .replaceAll(start.plusSeconds(i).toString())
                        .replace(taskId, "%032x".formatted(i % TASKS))
                        .replace(lease.group(1), "%024d".formatted(i))
                        .getBytes(StandardCharsets.UTF_8);
                out.write(bytes);
                size += bytes.length;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
