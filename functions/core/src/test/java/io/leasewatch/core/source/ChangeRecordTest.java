package io.leasewatch.core.source;

import static io.leasewatch.core.fixture.Fixtures.NOW;
import static io.leasewatch.core.fixture.Fixtures.ago;
import static io.leasewatch.core.fixture.Fixtures.days;
import static io.leasewatch.core.fixture.Fixtures.hours;
import static io.leasewatch.core.fixture.Fixtures.minutes;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.api.Test;

class ChangeRecordTest {
    private static Answer.Current undated(String version, String key) {
        return new Answer.Current("kv/app", version, key, null, null, false, false);
    }

    private static Answer.Current dated(String version, Instant changedAt, Instant touchedAt, boolean doubtful) {
        return new Answer.Current("/key", version, "", changedAt, touchedAt, doubtful, false);
    }

    @Test
    void nothingIsKnownOfAnUndatedSourceBeforeTheFirstLook() {
        assertThat(ChangeRecord.after(null, undated("a", "k"), NOW))
                .isEqualTo(new ChangeRecord(undated("a", "k"), NOW, null, null, NOW));
    }

    @Test
    void anUndatedChangeLiesBetweenTheLastTwoLooks() {
        ChangeRecord first = ChangeRecord.after(null, undated("a", "k"), ago(hours(1)));
        ChangeRecord second = ChangeRecord.after(first, undated("a", "k"), ago(minutes(1)));

        assertThat(ChangeRecord.after(second, undated("b", "k"), NOW))
                .isEqualTo(new ChangeRecord(undated("b", "k"), NOW, ago(minutes(1)), NOW, null));
    }

    @Test
    void aNewKeyIsNoChange() {
        ChangeRecord first = ChangeRecord.after(null, undated("a", "old"), ago(hours(1)));

        assertThat(ChangeRecord.after(first, undated("b", "new"), NOW).changedBy())
                .isNull();
    }

    @Test
    void aDatedSourceThatIsUntouchedNeedsNoWrite() {
        var current = dated("a", ago(days(1)), ago(days(1)), false);
        ChangeRecord first = ChangeRecord.after(null, current, ago(hours(1)));

        assertThat(ChangeRecord.after(first, current, NOW)).isSameAs(first);
    }

    @Test
    void anEditOfMetadataIsNoChange() {
        ChangeRecord first = ChangeRecord.after(null, dated("a", ago(days(1)), ago(days(1)), false), ago(hours(1)));

        ChangeRecord edited = ChangeRecord.after(first, dated("a", ago(days(1)), ago(minutes(1)), true), NOW);

        assertThat(edited.changedBy()).isEqualTo(ago(days(1)));
        assertThat(edited.unknownBefore()).isNull();
    }

    @Test
    void aFirstLookCannotTellAnEditFromARollback() {
        assertThat(ChangeRecord.after(null, dated("a", ago(days(1)), ago(minutes(1)), true), NOW)
                        .unknownBefore())
                .isEqualTo(ago(minutes(1)));
    }

    @Test
    void aRollbackIsDatedByItsEditOrElseByTheLook() {
        ChangeRecord first = ChangeRecord.after(null, dated("b", ago(days(1)), ago(days(1)), false), ago(hours(1)));

        assertThat(ChangeRecord.after(first, dated("a", ago(days(9)), ago(minutes(1)), true), NOW)
                        .changedBy())
                .isEqualTo(ago(minutes(1)));
        assertThat(ChangeRecord.after(first, dated("a", ago(days(9)), ago(days(1)), true), NOW)
                        .changedBy())
                .isEqualTo(NOW);
    }
}
