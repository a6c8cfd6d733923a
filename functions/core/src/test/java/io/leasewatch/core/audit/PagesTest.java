package io.leasewatch.core.audit;

import static io.leasewatch.core.fixture.Fixtures.aLease;
import static io.leasewatch.core.fixture.Fixtures.aService;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.fixture.LeaseFixture;
import io.leasewatch.core.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class PagesTest {
    private static final int MOST_BYTES = 5000;

    private static Report fleet(LeaseFixture lease) {
        return Audits.of(
                aService().named("a").holding(aLease()).ofTasks(7),
                aService().named("b").ofTasks(9),
                aService().named("c").holding(lease).ofTasks(6));
    }

    private static List<Report> pages(Supplier<Report> look, long mostBytes) {
        List<Report> pages = new ArrayList<>();
        String after = null;
        do {
            pages.add(Pages.page(look.get(), after, mostBytes));
            after = pages.get(pages.size() - 1).next();
        } while (after != null);
        return pages;
    }

    @Test
    void aReportThatFitsIsOnePage() {
        assertThat(pages(() -> fleet(aLease()), 1_000_000)).containsExactly(fleet(aLease()));
    }

    @Test
    void everyPageFitsAndTogetherTheyAreTheReport() {
        Report whole = fleet(aLease().revoked());

        List<Report> pages = pages(() -> whole, MOST_BYTES);

        assertThat(pages)
                .hasSizeGreaterThan(2)
                .allSatisfy(page -> assertThat(Json.write(page)).hasSizeLessThan(MOST_BYTES));
        assertThat(Pages.join(pages)).isEqualTo(whole);
    }

    @Test
    void aVerdictThatChangesBetweenPagesLosesNoTaskAndRepeatsNone() {
        var looks = new AtomicInteger();

        Report joined = Pages.join(
                pages(() -> fleet(looks.getAndIncrement() == 0 ? aLease() : aLease().revoked()), MOST_BYTES));

        assertThat(joined.tasks()).extracting(TaskReport::taskArn).hasSize(13).doesNotHaveDuplicates();
        assertThat(joined.summary()).isEqualTo(new Report.Summary(7, 6, 0, 0));
    }

    @Test
    void aTaskLargerThanAPageGoesAlone() {
        assertThat(pages(() -> fleet(aLease()), 1)).hasSize(22);
    }
}
