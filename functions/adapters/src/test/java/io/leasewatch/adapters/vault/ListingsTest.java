package io.leasewatch.adapters.vault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.LeaseId;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.source.Sources;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ListingsTest {
    private static final String ROLE = "database/creds/app";
    private static final String FOLDER = "sys/leases/lookup/" + ROLE;

    @AutoClose
    private final StubVault vault = new StubVault();

    private final Sources sources = vault.sources();

    @Test
    void aListGivesWholeIdsAndAnEmptyFolderNone() {
        vault.holds(FOLDER, "{'keys': ['a', 'b']}").answers(FOLDER, 404, "{'errors': []}");

        assertThat(sources.open().leasesFrom(ROLE))
                .contains(Set.of(new LeaseId(ROLE + "/a"), new LeaseId(ROLE + "/b")));
        assertThat(sources.open().leasesFrom(ROLE)).contains(Set.of());
    }

    @Test
    void aDeniedRoleIsNotTriedAtEachSweepAndHidesNoOther() {
        vault.holds(FOLDER + "2", "{'keys': ['a']}");

        assertThat(sources.open().leasesFrom(ROLE)).isEmpty();
        assertThat(sources.open().leasesFrom(ROLE)).isEmpty();

        assertThat(sources.open().leasesFrom(ROLE + "2")).isPresent();
        assertThat(vault.asked).containsOnlyOnce(FOLDER);
    }

    @Test
    void listsThatFailDoNotStopTheLookups() {
        vault.answers(FOLDER, 503, "{}").answers("sys/leases/lookup", 400, "{'errors': ['invalid lease']}");
        Sources.Reader reader = sources.open();

        for (int i = 0; i < 6; i++) {
            assertThatThrownBy(() -> reader.leasesFrom(ROLE)).isInstanceOf(Unavailable.class);
        }

        assertThat(reader.ask(new Question.OfLease(new LeaseId(ROLE + "/a")))).isEqualTo(Answer.Absent.ofPath());
    }

    @Test
    void aListThatFailsAtOnceIsNotTriedAtEachPulse() {
        vault.answers(FOLDER, 500, "{'errors': ['internal error']}");

        assertThatThrownBy(() -> sources.open().leasesFrom(ROLE)).isInstanceOf(Unavailable.class);
        assertThat(sources.open().leasesFrom(ROLE)).isEmpty();
        assertThat(vault.asked).containsOnlyOnce(FOLDER);
    }

    @Test
    void aListThatIsTooSlowIsNotTriedAtEachSweep() {
        vault.answers(FOLDER, 503, "{'errors': ['context deadline exceeded']}");
        InstantSource fiveSecondsACall = () -> Instant.EPOCH.plusSeconds(5L * vault.asked.size());
        var listings =
                new Listings(vault.connections().vault().orElseThrow(), fiveSecondsACall.withZone(ZoneOffset.UTC));

        assertThatThrownBy(() -> listings.from(ROLE)).isInstanceOf(Unavailable.class);

        assertThat(listings.from(ROLE)).isEmpty();
        assertThat(vault.asked).containsOnlyOnce(FOLDER);
    }
}
