package io.leasewatch.core.holding;

import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.receipt.Load;
import io.leasewatch.core.receipt.Receipt;
import io.leasewatch.core.receipt.ReceiptStatus;
import io.leasewatch.core.receipt.Render;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The files of a task's receipt, which several kinds of evidence refer to. */
record ReportedFiles(ReceiptStatus receiptStatus, Instant taskCreatedAt) {
    /** Empty if the secret has no file, or if no receipt lists it. */
    Optional<ReportedFile> of(SecretPolicy secret) {
        if (secret.file() == null || !(receiptStatus instanceof ReceiptStatus.Filed filed)) {
            return Optional.empty();
        }
        return filed.receipt()
                .file(secret.file())
                .map(file -> new ReportedFile(file, loadsBy(secret.container(), file), taskCreatedAt));
    }

    /** A load that names no container counts only for a container that has noted none of its own. */
    private static List<Load> loadsBy(String container, Receipt.File file) {
        List<Load> named = file.loads().stream()
                .filter(load -> load.by().equals(container))
                .toList();
        return named.isEmpty() ? file.loads().stream().filter(Load::anonymous).toList() : named;
    }

    /** One file, with the loads that one container has noted of it. */
    record ReportedFile(Receipt.File file, List<Load> loads, Instant taskCreatedAt) {
        Set<String> loadIdentities() {
            return loads.stream().map(Load::identity).collect(Collectors.toUnmodifiableSet());
        }

        boolean inEnvironment() {
            return loads.stream().anyMatch(Load::env);
        }

        /** What the process holds if this was its last load. */
        Holding after(Load load, Evidence evidence) {
            Render rendered = file.rendered();
            boolean same = rendered != null && rendered.sameContent(load.render()) && rendered.origins() != null;
            Render loaded = same ? Objects.requireNonNull(rendered) : load.render();
            return new Holding(
                    evidence,
                    loaded,
                    rendered,
                    file.driftedFrom(load),
                    taskCreatedAt,
                    file.first(),
                    loadIdentities(),
                    List.of(),
                    inEnvironment(),
                    null);
        }
    }
}
