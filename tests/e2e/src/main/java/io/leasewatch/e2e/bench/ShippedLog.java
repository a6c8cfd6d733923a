package io.leasewatch.e2e.bench;

import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.logs.Subscription;
import io.leasewatch.sandbox.stack.Stack;
import io.leasewatch.sandbox.vault.AuditLog;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Hands Vault's audit log to a stack's log function, each entry once. No log group stores it, which would be slow. */
final class ShippedLog {
    private static final String GROUP = "/vault/audit";
    static final Map<String, String> PARAMETERS = Map.of("VaultAuditLogGroup", GROUP);

    private final Sandbox sandbox;
    private final AuditLog device;
    private final Subscription subscription;
    private final Map<String, Instant> updatesArrived = new ConcurrentHashMap<>();
    private volatile Duration delay = Duration.ZERO;
    private long taken;

    ShippedLog(Sandbox sandbox, Stack stack) {
        this.sandbox = sandbox;
        device = sandbox.vault().countRequests();
        subscription = new Subscription(sandbox.aws(), stack, GROUP);
        ship();
    }

    /** Ships what is new, with a call of its own that stands for a fleet's steady use of Vault. */
    void ship() {
        sandbox.vault().read("sys/mounts");
        deliver(take(), 500);
    }

    /** From now on, ships twice a second what was written this long before. */
    void shipLate(Duration first) {
        delayBy(first);
        sandbox.processes().thread("late-shipper", () -> {
            Deque<Map.Entry<Instant, List<String>>> waiting = new ArrayDeque<>();
            while (Wait.pause(Duration.ofMillis(500))) {
                sandbox.vault().read("sys/mounts");
                waiting.add(Map.entry(Instant.now().plus(delay), take()));
                while (!waiting.isEmpty() && waiting.element().getKey().isBefore(Instant.now())) {
                    deliverNotingUpdates(waiting.remove().getValue());
                }
            }
        });
    }

    /** Changes how late {@link #shipLate} is. */
    void delayBy(Duration time) {
        delay = time;
    }

    /** When {@link #shipLate} handed over the entry of the path's last update. */
    Optional<Instant> arrivalOfUpdate(String path) {
        return Optional.ofNullable(updatesArrived.get(path));
    }

    private void deliverNotingUpdates(List<String> lines) {
        Instant now = Instant.now();
        lines.stream()
                .map(line -> Json.parse(line).path("request"))
                .filter(request -> request.path("operation").asText().equals("update"))
                .forEach(request -> updatesArrived.put(request.path("path").asText(), now));
        subscription.deliver(lines);
    }

    void deliver(List<String> lines, int batch) {
        for (int from = 0; from < lines.size(); from += batch) {
            subscription.deliver(lines.subList(from, Math.min(lines.size(), from + batch)));
        }
    }

    /** The new lines that pass the subscription's filter. */
    List<String> take() {
        try (InputStream file = Files.newInputStream(device.file())) {
            file.skipNBytes(taken);
            String text = new String(file.readAllBytes(), StandardCharsets.UTF_8);
            String whole = text.substring(0, text.lastIndexOf('\n') + 1);
            taken += whole.getBytes(StandardCharsets.UTF_8).length;
            return whole.lines().filter(subscription::passes).toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
