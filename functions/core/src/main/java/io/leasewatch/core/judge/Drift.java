package io.leasewatch.core.judge;

import io.leasewatch.core.receipt.Origin;
import io.leasewatch.core.receipt.Render;
import io.leasewatch.core.text.Times;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The file is not what the process loaded. If it only has a newer lease or certificate, the loaded one sets the time. */
final class Drift {
    private Drift() {}

    static Optional<Finding> find(Look look) {
        Render loaded = look.holding().loaded();
        Render rendered = look.holding().rendered();
        if (!look.holding().drifted() || loaded == null || rendered == null) {
            return Optional.empty();
        }
        String file = String.valueOf(look.secret().file());
        Instant changedAt = Times.min(rendered.at(), look.now());
        List<Optional<Expiry>> replaced = loaded.knownOrigins().stream()
                .filter(origin -> rendered.origins() != null && replaced(origin, rendered.origins()))
                .map(origin -> Optional.ofNullable(
                        Credentials.named(origin, look).read(look).expiry()))
                .toList();
        if (replaced.isEmpty() || replaced.contains(Optional.<Expiry>empty())) {
            String how = rendered.sameContent(loaded)
                    ? " changed, and changed back, since it was loaded"
                    : " was rendered again after it was loaded";
            var due = new Due(null, null, changedAt, null, false);
            return Optional.of(look.stale(Reason.RENDER_DRIFT, file + how, due));
        }
        // Nobody renews what the Agent has replaced, so its present expiry is its end.
        List<Expiry> ends = replaced.stream().map(Optional::orElseThrow).toList();
        var due = new Due(
                Times.earliest(ends, Expiry::at),
                Times.earliest(ends, end -> Expiry.actBy(end.issuedAt(), end.at(), look.lead())),
                changedAt,
                null,
                true);
        return Optional.of(look.stale(Reason.RENDER_DRIFT, file + " has a newer credential than the one loaded", due));
    }

    private static boolean replaced(Origin origin, List<Origin> rendered) {
        if (origin instanceof Origin.Lease lease) {
            return rendered.stream()
                    .noneMatch(other ->
                            other instanceof Origin.Lease now && now.id().equals(lease.id()));
        }
        return origin instanceof Origin.Certificate && !rendered.contains(origin);
    }
}
