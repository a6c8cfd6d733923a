package io.leasewatch.core.holding;

import io.leasewatch.core.policy.SecretPolicy;
import java.util.Optional;

/** Where no load is noted, the process is assumed to have loaded the first version of the file. */
record FirstRender(ReportedFiles files) implements EvidenceSource {

    @Override
    public Optional<Holding> about(SecretPolicy secret) {
        return files.of(secret)
                .flatMap(reported -> Optional.ofNullable(reported.file().first())
                        .map(first -> reported.after(first, Evidence.INFERRED)));
    }
}
