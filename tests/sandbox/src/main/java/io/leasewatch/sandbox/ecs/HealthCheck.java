package io.leasewatch.sandbox.ecs;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.process.Child;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * A container's health check. Failures count at its own interval, but until the first success it is also tried in
 * between, so that a test need not wait out an interval for each container to start.
 */
final class HealthCheck {
    private static final Duration EAGER = Duration.ofMillis(300);

    private final Container container;
    private final JsonNode check;
    private final Duration interval;
    private final Instant startPeriodEnds;
    private Instant nextTry = Instant.now();
    private Instant nextCounted;
    private String status = "UNKNOWN";
    private int failures;

    HealthCheck(Container container) {
        this.container = container;
        check = container.definition().path("healthCheck");
        interval = Duration.ofSeconds(check.path("interval").asInt(30));
        startPeriodEnds = nextTry.plusSeconds(check.path("startPeriod").asInt());
        nextCounted = nextTry.plus(interval);
    }

    /** Runs the check if it is due, and gives the container's health. */
    String poll() {
        Instant now = Instant.now();
        if (now.isBefore(nextTry)) {
            return status;
        }
        boolean starting = status.equals("UNKNOWN");
        if (passes()) {
            status = "HEALTHY";
            failures = 0;
        } else if (!starting || (now.isAfter(startPeriodEnds) && now.isAfter(nextCounted))) {
            nextCounted = now.plus(interval);
            status = ++failures >= check.path("retries").asInt(3) ? "UNHEALTHY" : status;
        }
        nextTry = Instant.now().plus(status.equals("UNKNOWN") ? EAGER : interval);
        return status;
    }

    private boolean passes() {
        List<String> words = Json.strings(check.path("command"));
        List<String> rest = words.subList(1, words.size());
        List<String> command =
                words.get(0).equals("CMD-SHELL") ? List.of("/bin/sh", "-c", String.join(" ", rest)) : rest;
        try (Child probe =
                container.started().exec(command).logTo(Path.of("/dev/null")).start()) {
            return probe.exitsWithin(Duration.ofSeconds(check.path("timeout").asInt(5))) && probe.awaitExit() == 0;
        } catch (IllegalStateException justExited) {
            return false;
        }
    }
}
