package io.leasewatch.core.holding;

import io.leasewatch.core.policy.SecretPolicy;
import java.util.Optional;

/** A load that the process noted through the hook. Of several processes, one with old content decides. */
record NotedLoad(ReportedFiles files) implements EvidenceSource {

    @Override
    public Optional<Holding> about(SecretPolicy secret) {
        return files.of(secret)
                .flatMap(reported -> reported.loads().stream()
                        .filter(reported.file()::driftedFrom)
                        .findFirst()
                        .or(() -> reported.loads().stream().findFirst())
                        .map(load -> reported.after(load, Evidence.CONFIRMED)));
    }
}
