package io.leasewatch.core.judge;

import static io.leasewatch.core.finding.Reason.RENDER_DRIFT;
import static io.leasewatch.core.finding.Reason.SOURCE_CHANGED;
import static io.leasewatch.core.fixture.Fixtures.aFile;
import static io.leasewatch.core.fixture.Fixtures.aKvSecret;
import static io.leasewatch.core.fixture.Fixtures.aService;
import static io.leasewatch.core.fixture.Fixtures.aTask;
import static io.leasewatch.core.fixture.Fixtures.minutes;
import static io.leasewatch.core.judge.Judging.reasonsOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.fixture.SecretFixture;
import io.leasewatch.core.fixture.ServiceFixture;
import io.leasewatch.core.fixture.TaskFixture;
import io.leasewatch.core.receipt.Load;
import io.leasewatch.core.receipt.Receipt;
import org.junit.jupiter.api.Test;

/** When a signal that was delivered shows nothing of what the process holds. */
class ReloadEvidenceTest {

    private static ServiceFixture signalled(SecretFixture<?> secret, TaskFixture task) {
        return aService().holding(secret).label("change-mode", "signal").of(task);
    }

    private static TaskFixture loadingIntoItsEnvironment() {
        return aTask().reporting(file -> new Receipt.File(
                file.path(),
                file.rendered(),
                file.first(),
                file.loads().stream()
                        .map(load -> new Load(load.by(), load.render(), load.changed(), true))
                        .toList()));
    }

    @Test
    void aSignalIsNoLoadOfAFileThatBecameTheEnvironment() {
        var file = aFile().renderedAgain(minutes(2)).signalled(minutes(1));

        assertThat(reasonsOf(signalled(file, loadingIntoItsEnvironment()))).containsExactly(RENDER_DRIFT);
    }

    @Test
    void aSignalIsNoLoadWhereTheAppMustConfirmIt() {
        var file = aFile().renderedAgain(minutes(2)).signalled(minutes(1)).option("confirm", "30s");

        assertThat(reasonsOf(signalled(file, aTask()))).containsExactly(RENDER_DRIFT);
    }

    @Test
    void withNoReceiptASignalThatMayHaveComeBeforeTheAgentsRenderIsNoLoad() {
        var early = aKvSecret().withoutTheHook().written(minutes(10)).signalled(minutes(9));
        var late = aKvSecret().withoutTheHook().written(minutes(10)).signalled(minutes(3));

        assertThat(reasonsOf(signalled(early, aTask().withAnAgent()))).containsExactly(SOURCE_CHANGED);
        assertThat(reasonsOf(signalled(late, aTask().withAnAgent()))).isEmpty();
        assertThat(reasonsOf(signalled(early, aTask())))
                .as("the app reads Vault itself")
                .isEmpty();
    }
}
