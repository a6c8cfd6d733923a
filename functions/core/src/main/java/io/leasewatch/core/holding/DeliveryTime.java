package io.leasewatch.core.holding;

import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.receipt.Delivery;
import io.leasewatch.core.text.Times;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * For a secret with no file, the time of the last signal or script that succeeded. An app that reads Vault itself is
 * assumed to have read it then. An app with an Agent read a file, which can be up to {@code render-timeout} behind
 * Vault.
 */
record DeliveryTime(List<Delivery> deliveries, Instant taskCreatedAt, boolean hasAgent) implements EvidenceSource {

    @Override
    public Optional<Holding> about(SecretPolicy secret) {
        return deliveries.stream()
                .filter(sent -> secret.file() == null && sent.sameSecret(secret.container(), secret.name()))
                .findFirst()
                .map(sent -> Holding.withoutFile(Evidence.DELIVERED, readAfter(sent, secret)));
    }

    private Instant readAfter(Delivery sent, SecretPolicy secret) {
        return hasAgent
                ? Times.max(
                        taskCreatedAt, sent.at().minus(secret.options().timing().renderTimeout()))
                : sent.at();
    }
}
