package io.leasewatch.core.audit;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.call.Workers;
import io.leasewatch.core.compare.CredentialCheck;
import io.leasewatch.core.compare.SecretPath;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.leak.HoldersReport;
import io.leasewatch.core.leak.Issued;
import io.leasewatch.core.leak.LogTakers;
import io.leasewatch.core.leak.Reconciliation;
import io.leasewatch.core.leak.Source;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.LeaseId;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.source.Sources;
import io.leasewatch.core.text.Words;
import io.leasewatch.core.vaultlog.LoggedRead;
import io.leasewatch.core.vaultlog.Read;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks Vault which leases and certificates from a path, issued before a time, still work. */
public final class LiveCredentials {
    private static final int LOOKUPS_AT_ONCE = 8;
    private static final String LEASE = Words.of(CredentialCheck.Kind.LEASE);
    private static final String CERTIFICATE = Words.of(CredentialCheck.Kind.CERTIFICATE);

    private final Sources.Reader vault;
    private final Workers workers;
    private final HoldersReport report;
    private final Instant before;
    private final @Nullable LogTakers log;
    private final Queue<Reconciliation.Live> older = new ConcurrentLinkedQueue<>();
    private final List<String> checked = new ArrayList<>();
    private final List<String> unchecked = new ArrayList<>();

    private LiveCredentials(
            Sources.Reader vault, Workers workers, HoldersReport report, Instant before, @Nullable LogTakers log) {
        this.vault = vault;
        this.workers = workers;
        this.report = report;
        this.before = before;
        this.log = log;
    }

    /** Empty if the path has only values that tasks share, of which Vault keeps no list of readers. */
    public static Optional<Reconciliation.Listing> list(
            Sources vault, Workers workers, HoldersReport report, Instant before, @Nullable LogTakers log) {
        SecretPath path = SecretPath.parse(report.path());
        Set<String> kinds = report.sources().stream().map(Source::kind).collect(Collectors.toSet());
        boolean leases = kinds.contains(LEASE) || kinds.isEmpty();
        boolean certificates = kinds.contains(CERTIFICATE);
        if (path.arn() || path.version() > 0 || !(leases || certificates)) {
            return Optional.empty();
        }
        var live = new LiveCredentials(vault.open(), workers, report, before, log);
        if (live.vault.vaultIdentity().isEmpty()) {
            live.unchecked.add(
                    live.vault.ask(Question.VAULT_ITSELF) instanceof Answer.Unreachable down
                            ? down.why()
                            : "Vault does not answer");
        } else {
            if (leases) {
                live.listLeases(path.path());
            }
            if (certificates) {
                live.listCertificates(path.path());
            }
        }
        return Optional.of(new Reconciliation.Listing(List.copyOf(live.older), live.checked, live.unchecked));
    }

    private void listLeases(String typed) {
        // Vault files a lease under the path that issued it, and the shipped policy lists only MOUNT/creds.
        Set<String> folders = new TreeSet<>(
                List.of(typed.contains("/") ? typed.replaceFirst("/roles?(/|$)", "/creds$1") : typed + "/creds"));
        report.sources().stream()
                .filter(source -> source.kind().equals(LEASE))
                .map(Source::source)
                .forEach(folders::add);
        Set<LeaseId> leases = new HashSet<>();
        for (String folder : folders) {
            if (checked.stream().noneMatch(above -> folder.startsWith(above + "/"))) {
                try {
                    leases.addAll(under(folder));
                    checked.add(folder);
                } catch (Unavailable e) {
                    unchecked.add(e.why());
                }
            }
        }
        Map<LeaseId, LoggedRead> takers = new HashMap<>();
        reads().filter(logged -> logged.read().lease() != null)
                .forEach(logged -> takers.put(logged.read().lease(), logged));
        workers.each(leases, LOOKUPS_AT_ONCE, lease -> {
            Answer answer = vault.ask(new Question.OfLease(lease));
            Instant issuedAt = answer instanceof Answer.Term term ? term.issuedAt() : null;
            if (!(answer instanceof Answer.Absent) && (issuedAt == null || issuedAt.isBefore(before))) {
                older.add(new Reconciliation.Live(lease.path(), lease, null, issuedAt, takers.get(lease)));
            }
        });
    }

    private List<LeaseId> under(String folder) {
        return vault
                .leasesFrom(folder)
                .orElseThrow(() -> new Unavailable(
                        "Vault did not list the leases of %s; your token needs list and sudo on sys/leases/lookup/%1$s/*, and the list at most 100,000 leases"
                                .formatted(folder)))
                .stream()
                .flatMap(key -> key.value().endsWith("/") ? under(key.path()).stream() : Stream.of(key))
                .toList();
    }

    /** Vault lists certificates by mount and not by role, so only its log can name all of a role's. */
    private void listCertificates(String typed) {
        Map<String, Reconciliation.Live> known = new LinkedHashMap<>();
        Set<List<Object>> reported = new HashSet<>();
        for (Issued issued : report.issued()) {
            Instant endsAt = issued.endsAt();
            if (endsAt != null
                    && endsAt.isAfter(report.generatedAt())
                    && issued.takenAt().isBefore(before)) {
                known.put(
                        issued.serial(),
                        new Reconciliation.Live(issued.source(), null, issued.serial(), issued.takenAt(), null));
                reported.add(List.of(Task.idOf(issued.taskArn()), endsAt));
            }
        }
        reads().filter(logged -> logged.read().kind() == Read.Kind.CERTIFICATE).forEach(logged -> {
            Read read = logged.read();
            Instant endsAt = Objects.requireNonNull(read.stamp());
            String serial = read.serial() == null ? null : Issued.withColons(read.serial());
            var live = new Reconciliation.Live(read.path(), null, serial, read.at(), logged);
            if (!read.at().isBefore(before) || !endsAt.isAfter(report.generatedAt())) {
                known.remove(serial);
            } else if (serial != null) {
                known.put(serial, live);
            } else if (logged.task() == null
                    || !reported.contains(List.of(logged.task().taskId(), endsAt))) {
                older.add(live);
            }
        });
        workers.each(known.values(), LOOKUPS_AT_ONCE, live -> {
            Answer answer = vault.ask(new Question.OfCertificate(live.source(), Objects.requireNonNull(live.serial())));
            if (!(answer instanceof Answer.Revocation revocation && revocation.revokedAt() != null)) {
                older.add(live);
            }
        });
        if (log == null) {
            unchecked.add(
                    "only Vault's log names every certificate of " + typed + "; add --vault-log or --vault-log-group");
        } else {
            checked.add(typed);
        }
    }

    private Stream<LoggedRead> reads() {
        return log == null ? Stream.empty() : log.reads().stream();
    }
}
