package io.leasewatch.core.audit;

import static io.leasewatch.core.fixture.Fixtures.NOW;
import static io.leasewatch.core.fixture.Fixtures.aCertificate;
import static io.leasewatch.core.fixture.Fixtures.aLease;
import static io.leasewatch.core.fixture.Fixtures.aService;
import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.fixture.ServiceFixture;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ForecastTest {
    private static ServiceFixture endingIn(int days, String name, String mode) {
        return aService()
                .named(name)
                .holding(aCertificate().expiringIn(ofDays(days)))
                .label("change-mode", mode);
    }

    private final Report report = Audits.of(
            endingIn(9, "later", "noop"),
            endingIn(3, "sooner", "noop"),
            endingIn(15, "distant", "noop"),
            endingIn(2, "restarted", "restart"),
            endingIn(5, "alone", "restart").standalone());

    @Test
    void itListsWhatFailsWithinFourteenDaysAndWontBeFixedSoonestFirst() {
        assertThat(report.forecast())
                .extracting(ForecastReport::failsAt)
                .containsExactly(NOW.plus(ofDays(3)), NOW.plus(ofDays(5)), NOW.plus(ofDays(9)));
        assertThat(report.forecast().get(0).command()).contains("--service=sooner --force-new-deployment");
        assertThat(report.forecast().get(1).why()).contains("standalone");
        assertThat(report.forecast().get(1).command()).isNull();
    }

    @Test
    void itIsWholeWhenTheReportComesInPages() {
        List<Report> pages = new ArrayList<>(List.of(Pages.page(report, null, 1)));
        while (pages.get(pages.size() - 1).next() != null) {
            pages.add(Pages.page(report, pages.get(pages.size() - 1).next(), 1));
        }

        assertThat(pages).hasSize(5);
        assertThat(Pages.join(pages).forecast()).isEqualTo(report.forecast());
    }

    @Test
    void aStaleTaskThatIsLeftAloneHasTheCommandThatRestartsIt() {
        Report stale = Audits.of(aService().holding(aLease().revoked()).label("change-mode", "noop"));

        assertThat(stale.tasks().get(0).plan().command()).endsWith("--force-new-deployment");
    }
}
