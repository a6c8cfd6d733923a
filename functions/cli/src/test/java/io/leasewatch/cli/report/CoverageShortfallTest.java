package io.leasewatch.cli.report;

import static io.leasewatch.cli.report.Reports.fresh;
import static io.leasewatch.cli.report.Reports.holding;
import static io.leasewatch.cli.report.Reports.secret;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.audit.Report;
import io.leasewatch.core.audit.TaskReport;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

class CoverageShortfallTest {
    private static final TaskReport.SecretReport CHECKED = secret("db", "secret/db", "fresh", "source", false);
    private static final TaskReport.SecretReport INJECTED = secret("KEY", "ssm:key", "fresh", "time", true);

    @Test
    void whatHasNothingToDoWithVaultIsNoShortfall() {
        Report report = Reports.of(
                List.of(holding(fresh("api", "a1"), CHECKED, INJECTED)),
                List.of(Reports.unwatched("static", "s1", false)),
                List.of());

        assertThat(CoverageShortfall.of(report)).isEmpty();
    }

    @Test
    void namesAVaultUserThatIsNotWatchedOrIsWatchedOnlyForOtherSecrets() {
        Report report = Reports.of(
                List.of(holding(fresh("api", "a1"), INJECTED)),
                List.of(Reports.unwatched("legacy", "l1", true)),
                List.of());

        assertThat(CoverageShortfall.of(report))
                .containsExactly(
                        "Uses Vault, and is not watched: prod/legacy",
                        "Uses Vault, and none of its watched secrets is from Vault: prod/api");
    }

    @ParameterizedTest
    @NullSource
    @ValueSource(strings = {"file", "time", "none"})
    void namesAVaultSecretThatWasNotCheckedAgainstVault(String depth) {
        Report report =
                Reports.of(holding(fresh("api", "a1"), CHECKED, secret("tls", "pki/issue/api", "fresh", depth, false)));

        assertThat(CoverageShortfall.of(report))
                .singleElement()
                .asString()
                .contains("tls of prod/api")
                .doesNotContain("db");
    }

    @Test
    void namesALeaseWhoseTokensEndIsNotKnown() {
        var lease = new TaskReport.SecretReport(
                "db",
                "app",
                "fresh",
                "confirmed",
                null,
                null,
                null,
                CHECKED.sources(),
                "source",
                List.of(),
                false,
                false,
                true);

        assertThat(CoverageShortfall.of(Reports.of(holding(fresh("api", "a1"), lease))))
                .singleElement()
                .asString()
                .contains("token's end is not known", "db of prod/api");
    }
}
