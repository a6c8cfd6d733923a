package io.leasewatch.core.holding;

import io.leasewatch.core.receipt.Load;
import io.leasewatch.core.receipt.Render;
import io.leasewatch.core.source.Credential;
import io.leasewatch.core.vaultlog.LogCoverage;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one process holds of one secret, by the best evidence there is.
 *
 * @param loaded the version of the file that the process loaded; absent if no receipt lists the file. If the file still
 *     has that content, this is the current render, because the same content may by now come from a newer version
 * @param drifted whether the process may hold something other than the file's content
 * @param since the earliest time at which the process can have read the secret
 * @param first the file's first render
 * @param loads the identities of the loads that the task has reported for this container
 * @param fetched what the process holds by Vault's log, if that is the evidence
 * @param inEnvironment whether the hook says that the file became the process's environment variables
 * @param coverage whether Vault's log shows all that the task took of this secret; absent unless the log is the evidence
 */
public record Holding(
        Evidence evidence,
        @Nullable Render loaded,
        @Nullable Render rendered,
        boolean drifted,
        Instant since,
        @Nullable Load first,
        Set<String> loads,
        List<HeldCredential> fetched,
        boolean inEnvironment,
        @Nullable LogCoverage coverage) {

    /** For evidence that is only a time. */
    static Holding withoutFile(Evidence evidence, Instant since) {
        return new Holding(evidence, null, null, false, since, null, Set.of(), List.of(), false, null);
    }

    static Holding byLog(Instant since, List<HeldCredential> fetched, LogCoverage coverage) {
        return new Holding(Evidence.INFERRED, null, null, false, since, null, Set.of(), fetched, false, coverage);
    }

    /** The leases, versions and certificates that the process holds, as far as the evidence names them. */
    public List<Credential> held() {
        return loaded != null
                ? loaded.knownOrigins()
                : fetched.stream().map(HeldCredential::credential).toList();
    }

    /** When the loaded content was rendered, or else the earliest time at which it can have been read. */
    public Instant datesFrom() {
        return loaded == null ? since : loaded.at();
    }

    /**
     * When the Agent wrote this content over an earlier one; absent for the first render. A load is dated by when the app read the
     * file, so the first content counts only if the file has changed back to it.
     */
    public @Nullable Instant rewrittenAt(@Nullable Render render) {
        if (render == null
                || first == null
                || !render.at().isAfter(first.render().at())) {
            return null;
        }
        boolean changedBack = first.changed() && rendered != null && rendered.sameContent(render);
        return changedBack || !first.render().sameContent(render) ? render.at() : null;
    }

    /** The origins of what the process holds, followed by those of the file as it is now. */
    public Stream<Credential> origins() {
        return rendered == null ? held().stream() : Stream.concat(held().stream(), rendered.knownOrigins().stream());
    }
}
