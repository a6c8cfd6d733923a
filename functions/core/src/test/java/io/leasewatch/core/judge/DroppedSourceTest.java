package io.leasewatch.core.judge;

import static io.leasewatch.core.fixture.Fixtures.NOW;
import static io.leasewatch.core.fixture.Fixtures.aKvSecret;
import static io.leasewatch.core.fixture.Fixtures.aService;
import static io.leasewatch.core.fixture.Fixtures.aTask;
import static io.leasewatch.core.fixture.Fixtures.ago;
import static io.leasewatch.core.fixture.Fixtures.days;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.receipt.Receipt;
import io.leasewatch.core.receipt.Render;
import io.leasewatch.core.source.Credential;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A source that the template no longer reads is not needed by a new task. */
class DroppedSourceTest {
    @ParameterizedTest
    @CsvSource({"secret/data/app, true", "secret/data/other, false"})
    void itsDeletionHoldsARestartOnlyWhileTheFileIsStillMadeFromIt(String nowRead, boolean holds) {
        var render = Render.of("b".repeat(64), NOW, List.of(new Credential.Kv2(nowRead, false, 1, ago(days(1)))), null);
        var service = aService()
                .holding(aKvSecret().deleted())
                .of(aTask().reporting(file -> new Receipt.File(file.path(), render, file.first(), file.loads())));

        assertThat(service.judged().findings())
                .filteredOn(finding -> finding.reason() == Reason.SOURCE_DELETED)
                .extracting(Finding::holdsRestart)
                .containsExactly(holds);
    }
}
