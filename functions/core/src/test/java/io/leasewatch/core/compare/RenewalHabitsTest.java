package io.leasewatch.core.compare;

import static io.leasewatch.core.fixture.LoggedService.DB;
import static io.leasewatch.core.fixture.LoggedService.at;
import static io.leasewatch.core.fixture.LoggedService.withAClient;
import static io.leasewatch.core.fixture.LoggedService.withAnAgent;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.fixture.LoggedService;
import io.leasewatch.core.fleet.ContainerKind.VaultUse;
import io.leasewatch.core.holding.ObservedService;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Answers;
import io.leasewatch.core.source.LeaseId;
import io.leasewatch.core.source.Question;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A renewal that comes after a look found the lease overdue shows how late its client renews. */
class RenewalHabitsTest {
    private static final long HOUR = 3600;
    private static final Question LEASE = new Question.OfLease(new LeaseId(DB + "/one"));

    private static Answer.Term term(long seen, long granted) {
        return Answer.Term.of(at(seen), at(0), at(granted), at(granted + HOUR), true, null, null);
    }

    private static Map<String, Long> learned(Map<String, Long> known, LoggedService service, long renewedAt) {
        ObservedService observed = service.login("t", 0, 720 * HOUR)
                .lease("t", 0, "one", HOUR)
                .serviceAt(10)
                .observed();
        // Its second grant ended at two hours, and it was overdue five minutes before.
        return RenewalHabits.learn(
                known,
                observed,
                Answers.of(Map.of(LEASE, term(7400, renewedAt)), Map.of())
                        .withOverdue(Map.of(LEASE, term(6900, HOUR))));
    }

    private static Long margin(Long known, long renewedAt) {
        return learned(known == null ? Map.of() : Map.of(DB, known), withAClient(VaultUse.OTHER), renewedAt)
                .get(DB);
    }

    @ParameterizedTest
    @CsvSource({"7110, 90", "6800,", "7300,"})
    void onlyARenewalBetweenThatLookAndTheEndCounts(long renewedAt, Long margin) {
        assertThat(margin(null, renewedAt)).isEqualTo(margin);
    }

    @ParameterizedTest
    @CsvSource({"88, 7110, 88", "92, 7110, 92", "87, 7110, 90", "0, 7199, 1"})
    void aKnownMarginIsKeptWithinTwoSeconds(long known, long renewedAt, long margin) {
        assertThat(margin(known, renewedAt)).isEqualTo(margin);
    }

    @Test
    void aPathThatIsNoLongerReadIsForgottenAndAnAgentShowsNothing() {
        assertThat(learned(Map.of(DB, 30L, "database/creds/old", 30L), withAnAgent(), 7110))
                .isEqualTo(Map.of(DB, 30L));
    }
}
