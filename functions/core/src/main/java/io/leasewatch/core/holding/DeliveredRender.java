package io.leasewatch.core.holding;

import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.receipt.Delivery;
import io.leasewatch.core.receipt.Load;
import io.leasewatch.core.receipt.Render;
import java.util.List;
import java.util.Optional;

/**
 * A signal or script that succeeded counts as a load of the file, until the task reports a later load. It does not
 * count if the app must {@code confirm} its reloads, or if the file became its environment variables.
 */
record DeliveredRender(ReportedFiles files, List<Delivery> deliveries) implements EvidenceSource {

    @Override
    public Optional<Holding> about(SecretPolicy secret) {
        if (secret.options().timing().confirm() != null) {
            return Optional.empty();
        }
        return deliveries.stream()
                .filter(sent -> sent.sameSecret(secret.container(), secret.name()))
                .findFirst()
                .flatMap(sent -> files.of(secret).flatMap(reported -> after(sent, reported)));
    }

    private static Optional<Holding> after(Delivery sent, ReportedFiles.ReportedFile reported) {
        Render delivered = sent.render();
        if (delivered == null
                || reported.inEnvironment()
                || !sent.supersedes().containsAll(reported.loadIdentities())) {
            return Optional.empty();
        }
        Render rendered = reported.file().rendered();
        boolean changedSince = rendered != null && rendered.at().isAfter(delivered.at());
        return Optional.of(
                reported.after(new Load(sent.container(), delivered, changedSince, false), Evidence.DELIVERED));
    }
}
