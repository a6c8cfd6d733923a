package io.leasewatch.core.audit;

import static io.leasewatch.core.fixture.Fixtures.aLease;
import static io.leasewatch.core.fixture.Fixtures.aService;
import static io.leasewatch.core.fixture.Fixtures.anInjectedSecret;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.policy.Settings;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class OwnersTest {
    @Test
    void theTeamTagNamesTheOwnerOfWatchedAndUnwatchedTasks() {
        Report report = Audits.of(
                aService().named("a").holding(aLease()).ownTag("team", "payments"),
                aService().named("b").holding(aLease()).ownTag("team", " "),
                aService().named("c").holding(anInjectedSecret()).ownTag("team", "search"));

        assertThat(report.tasks()).extracting(TaskReport::owner).containsExactlyInAnyOrder("payments", null, "search");
        assertThat(report.unwatched()).extracting(Report.Unwatched::owner).containsExactly("search");
    }

    @Test
    void anotherTagCanNameTheOwner() {
        var settings = new Settings(List.of(), true, 5, Set.of(), List.of(), null).withOwnerTag("squad");

        Report report = Audits.of(
                settings,
                Set.of(),
                aService().holding(aLease()).ownTag("team", "payments").ownTag("squad", "cards"));

        assertThat(report.tasks()).extracting(TaskReport::owner).containsExactly("cards");
    }
}
