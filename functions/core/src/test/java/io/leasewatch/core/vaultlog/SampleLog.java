package io.leasewatch.core.vaultlog;

import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.fleet.Task;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * A log that Vault 2.0.1's audit device wrote. It begins at 17:27:08, and the tasks log in from 17:27:12. At 17:27:18
 * {@code secret/app} is written again with the same data and then with other data, {@code secret/early} is written
 * again with the same data, and task B logs in again and takes a second lease.
 */
public final class SampleLog {
    public static final String ACCOUNT = "123456789012";
    /** Role {@code app}. It reads one secret of each kind, and makes requests that only look like reads. */
    public static final String A = "a".repeat(32);
    /** Role {@code my-app}. The role {@code app} uses its id too, at the mount {@code aws-my}, which gives the same name. */
    public static final String B = "b".repeat(32);
    /** Role {@code app}. It has a lease wrapped. */
    public static final String C = "c".repeat(32);
    /** Role {@code app}. It makes a child token that is named after task A, and takes a lease with that. */
    public static final String D = "d".repeat(32);

    public static final Instant CREATED = Instant.parse("2026-12-25T17:27:10Z");
    public static final Instant STARTED = Instant.parse("2026-12-25T17:27:15Z");

    private SampleLog() {}

    public static List<String> lines() {
        try (InputStream input = SampleLog.class.getResourceAsStream("/vault-log/audit.jsonl")) {
            return new String(input.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static LogReducer reduce(List<String> lines) {
        var reducer = new LogReducer("");
        lines.forEach(reducer::add);
        return reducer;
    }

    public static Task task(String id, Instant createdAt, Instant startedAt) {
        return new Task(
                "arn:aws:ecs:us-east-1:" + ACCOUNT + ":task/prod/" + id,
                new ServiceId("prod", "api"),
                "arn:aws:ecs:us-east-1:" + ACCOUNT + ":task-definition/api:1",
                Task.Status.RUNNING,
                Task.Health.HEALTHY,
                createdAt,
                startedAt,
                null,
                null,
                false,
                List.of(),
                Task.Addresses.NONE,
                null,
                Map.of());
    }

    public static String role(String name) {
        return "arn:aws:iam::" + ACCOUNT + ":role/team/" + name;
    }
}
