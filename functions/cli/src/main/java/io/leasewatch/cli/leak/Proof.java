package io.leasewatch.cli.leak;

import io.leasewatch.adapters.vault.VaultSources;
import io.leasewatch.cli.account.Places;
import io.leasewatch.cli.terminal.Terminal;
import io.leasewatch.core.UserError;
import io.leasewatch.core.audit.LiveCredentials;
import io.leasewatch.core.leak.HoldersReport;
import io.leasewatch.core.leak.LogTakers;
import io.leasewatch.core.leak.Reconciliation;
import io.leasewatch.core.source.Sources;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A search for holders, completed with what only this machine can see: Vault's log, and Vault's own list of leases.
 *
 * @param revocable the leases and certificates whose tasks are known to have stopped
 */
record Proof(HoldersReport report, List<Reconciliation.Live> revocable) {
    static Proof of(HoldersReport found, @Nullable LogTakers log, Places places, Terminal terminal) {
        HoldersReport report = log == null ? found : found.alsoPossible(log.outside(found));
        Instant before = report.before();
        Optional<Reconciliation.Sorted> sorted = before == null
                ? Optional.empty()
                : terminal.during(
                        () -> "Comparing with Vault's leases",
                        () -> LiveCredentials.list(
                                        () -> open(places), places.own().workers(), report, before, log)
                                .map(listing -> Reconciliation.sort(listing, report, log != null)));
        return new Proof(
                report.with(sorted.map(Reconciliation.Sorted::counts).orElse(null)),
                sorted.map(Reconciliation.Sorted::revocable).orElse(List.of()));
    }

    /** With a stack, this machine's settings for Vault may be incomplete. That must not hide what the stack found. */
    private static Sources.Reader open(Places places) {
        try {
            return places.own().vaultSources().open();
        } catch (UserError e) {
            return VaultSources.unconfigured(String.valueOf(e.getMessage()));
        }
    }
}
