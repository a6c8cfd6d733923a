package io.leasewatch.core.leak;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.leasewatch.core.compare.CredentialCheck;
import io.leasewatch.core.compare.SecretPath;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.receipt.Load;
import io.leasewatch.core.receipt.ReceiptStatus;
import io.leasewatch.core.receipt.Render;
import io.leasewatch.core.source.Credential;
import io.leasewatch.core.vaultlog.LoggedTask;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A lease or a certificate that one task took. It is stored by its field names.
 *
 * @param stopped whether the task is known to have stopped
 * @param lease the digest of a lease's id, from which the id can't be worked out
 * @param serial a certificate's, with colons
 * @param endsAt a certificate's end
 * @param takenAt the earliest time at which the task can have taken it
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Issued(
        String cluster,
        String taskArn,
        boolean stopped,
        String source,
        @Nullable String lease,
        @Nullable String serial,
        @Nullable Instant endsAt,
        Instant takenAt) {

    /** All that the task's receipt and Vault's log show it took from the path, whether or not it still uses them. */
    static List<Issued> to(ObservedTask observed, SecretPath path) {
        Task task = observed.task();
        Stream<Issued> reported = renders(observed)
                .flatMap(render -> render.knownOrigins().stream())
                .flatMap(credential -> of(credential, task, path));
        LoggedTask log = observed.log();
        Stream<Issued> logged = log == null
                ? Stream.empty()
                : log.paths().stream()
                        .flatMap(reads -> reads.distinct().stream())
                        .flatMap(read -> read.credentials().stream())
                        .flatMap(credential -> of(credential, task, path));
        return Stream.concat(reported, logged).distinct().toList();
    }

    private static Stream<Render> renders(ObservedTask task) {
        if (!(task.receiptStatus() instanceof ReceiptStatus.Filed filed)) {
            return Stream.empty();
        }
        return filed.receipt().files().stream()
                .flatMap(file -> Stream.concat(
                        Stream.ofNullable(file.rendered()),
                        Stream.concat(Stream.ofNullable(file.first()), file.loads().stream())
                                .map(Load::render)));
    }

    private static Stream<Issued> of(Credential credential, Task task, SecretPath path) {
        String cluster = task.service().cluster();
        String source = credential.path();
        if (credential instanceof Credential.Lease lease && path.covers(CredentialCheck.Kind.LEASE, source)) {
            return Stream.of(new Issued(
                    cluster, task.arn(), task.stopped(), source, lease.id().digest(), null, null, task.createdAt()));
        }
        if (credential instanceof Credential.Certificate certificate
                && !certificate.serial().isEmpty()
                && path.covers(CredentialCheck.Kind.CERTIFICATE, source)) {
            return Stream.of(new Issued(
                    cluster,
                    task.arn(),
                    task.stopped(),
                    source,
                    null,
                    withColons(certificate.serial()),
                    certificate.notAfter(),
                    task.createdAt()));
        }
        return Stream.empty();
    }

    /** Vault takes a serial with colons or hyphens. */
    public static String withColons(String serial) {
        return serial.replace('-', ':').toLowerCase(Locale.ROOT);
    }

    public Issued afterItsTaskStopped() {
        return new Issued(cluster, taskArn, true, source, lease, serial, endsAt, takenAt);
    }

    /** What tells it from every other lease and certificate. */
    String key() {
        return String.valueOf(lease != null ? lease : serial);
    }
}
