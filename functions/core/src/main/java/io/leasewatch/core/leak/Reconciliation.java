package io.leasewatch.core.leak;

import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.source.LeaseId;
import io.leasewatch.core.vaultlog.LoggedRead;
import io.leasewatch.core.vaultlog.TaskKey;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The older leases and certificates that Vault still has, sorted by what is known of whoever took them.
 *
 * @param checked the paths whose leases or certificates are all counted here
 * @param unchecked what could not be listed, and why
 * @param held how many a holder has
 * @param safe how many were taken by a task that is known to have stopped
 * @param unaccounted the rest, which are still leaked, and may be in use
 */
public record Reconciliation(
        List<String> checked, List<String> unchecked, int held, int safe, List<Unaccounted> unaccounted) {
    /**
     * A lease or a certificate that still works. Exactly one of the lease and the serial is present, unless the log hides the serial.
     *
     * @param issuedAt absent if Vault did not say
     */
    public record Live(
            String source,
            @Nullable LeaseId lease,
            @Nullable String serial,
            @Nullable Instant issuedAt,
            @Nullable LoggedRead logged) {
        String key() {
            return lease != null ? lease.digest() : Objects.requireNonNullElse(serial, "");
        }
    }

    /** @param takenBy what is known of who took it, in words */
    public record Unaccounted(
            String kind,
            String source,
            @Nullable String serial,
            @Nullable Instant issuedAt,
            String takenBy) {}

    /** What Vault has under the path from before the time. */
    public record Listing(List<Live> older, List<String> checked, List<String> unchecked) {}

    /** @param revocable the safe ones, whose ids must go nowhere but the operator's file */
    public record Sorted(Reconciliation counts, List<Live> revocable) {}

    public static Sorted sort(Listing listing, HoldersReport report, boolean withLog) {
        Map<String, List<Issued>> byKey = report.issued().stream().collect(Collectors.groupingBy(Issued::key));
        Map<String, List<Issued>> byTask =
                report.issued().stream().collect(Collectors.groupingBy(issued -> Task.idOf(issued.taskArn())));
        Set<String> holders =
                report.holders().stream().map(HoldersReport.Holder::taskArn).collect(Collectors.toSet());
        int held = 0;
        List<Live> safe = new ArrayList<>();
        List<Unaccounted> unaccounted = new ArrayList<>();
        for (Live live : listing.older()) {
            List<Issued> takers = new ArrayList<>(byKey.getOrDefault(live.key(), List.of()));
            TaskKey logged = live.logged() == null ? null : live.logged().task();
            if (logged != null) {
                byTask.getOrDefault(logged.taskId(), List.of()).stream()
                        .filter(issued -> issued.taskArn().contains(":" + logged.account() + ":"))
                        .forEach(takers::add);
            }
            if (takers.stream().anyMatch(taker -> holders.contains(taker.taskArn()))) {
                held++;
            } else if (!takers.isEmpty()
                    && takers.stream().allMatch(Issued::stopped)
                    && live.issuedAt() != null
                    && !live.key().isEmpty()) {
                safe.add(live);
            } else {
                unaccounted.add(new Unaccounted(
                        live.lease() != null ? "lease" : "certificate",
                        live.source(),
                        live.serial(),
                        live.issuedAt(),
                        takenBy(live, takers, withLog)));
            }
        }
        unaccounted.sort(Comparator.comparing(Unaccounted::source)
                .thenComparing(each -> Objects.requireNonNullElse(each.issuedAt(), Instant.MIN)));
        return new Sorted(
                new Reconciliation(listing.checked(), listing.unchecked(), held, safe.size(), unaccounted), safe);
    }

    private static String takenBy(Live live, List<Issued> takers, boolean withLog) {
        if (live.issuedAt() == null) {
            return "Vault did not answer about it; try again";
        }
        Optional<Issued> running =
                takers.stream().filter(taker -> !taker.stopped()).findFirst();
        if (running.isPresent()) {
            return "task %s, which still runs and has a newer one; restart it, or let this one expire"
                    .formatted(Task.idOf(running.get().taskArn()));
        }
        LoggedRead logged = live.logged();
        if (logged == null) {
            return withLog
                    ? "not in Vault's log; give older logs"
                    : "not known; --vault-log or --vault-log-group would show it";
        }
        if (live.key().isEmpty()) {
            return logged.by()
                    + "; the log hides its serial, as the mount lacks audit_non_hmac_response_keys=serial_number";
        }
        return logged.task() == null
                ? logged.by() + ", which is no ECS task's AWS login"
                : "%s, a task of the account %s that runs where this did not look, or stopped over an hour ago"
                        .formatted(logged.by(), logged.account());
    }
}
