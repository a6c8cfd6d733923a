package io.leasewatch.core.audit;

import static io.leasewatch.core.fixture.Fixtures.aCertificate;
import static io.leasewatch.core.fixture.Fixtures.aFile;
import static io.leasewatch.core.fixture.Fixtures.aKvSecret;
import static io.leasewatch.core.fixture.Fixtures.aLease;
import static io.leasewatch.core.fixture.Fixtures.aService;
import static io.leasewatch.core.fixture.Fixtures.aStaticRole;
import static io.leasewatch.core.fixture.Fixtures.aTask;
import static io.leasewatch.core.fixture.Fixtures.anInjectedSecret;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.fixture.SecretFixture;
import io.leasewatch.core.fixture.ServiceFixture;
import io.leasewatch.core.receipt.Load;
import io.leasewatch.core.receipt.Receipt;
import io.leasewatch.core.receipt.Render;
import io.leasewatch.core.receipt.RenderDetails;
import io.leasewatch.core.receipt.Unleased;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** How deep each check went, and how many tasks were checked. */
class CoverageTest {

    private static TaskReport.SecretReport secret(ServiceFixture service) {
        return Audits.of(service).tasks().get(0).secrets().get(0);
    }

    private static String depthOf(SecretFixture<?> secret) {
        return secret(aService().holding(secret)).depth();
    }

    @Test
    void whatATaskNamesIsCheckedAgainstItsSource() {
        assertThat(List.of(
                        aLease(), aLease().revoked(), aKvSecret().labelledWithItsPath(), aStaticRole(), aCertificate()))
                .allSatisfy(secret -> assertThat(depthOf(secret)).isEqualTo("source"));
    }

    @Test
    void whatOnlyALabelOrEcsNamesIsInferredFromTimes() {
        assertThat(List.of(
                        aKvSecret().withoutTheHook(),
                        aStaticRole().withoutTheHook(),
                        anInjectedSecret(),
                        aFile(aLease(), aKvSecret()).option("vault", "secret/data/app")))
                .extracting(CoverageTest::depthOf)
                .containsExactly("time", "time", "time", "source");
    }

    @Test
    void aSourceThatDidNotAnswerLeavesTheFileOrNothing() {
        assertThat(depthOf(aFile())).isEqualTo("file");
        assertThat(depthOf(aFile(aLease(), aKvSecret().unreachable()))).isEqualTo("file");
        assertThat(depthOf(aKvSecret().withoutTheHook().unreachable())).isEqualTo("none");
        assertThat(secret(aService().holding(aLease()).of(aTask().withoutAReceipt()))
                        .depth())
                .isEqualTo("none");
    }

    @Test
    void aPartWithNoLeaseMakesTheWholeFileShallower() {
        var task = aTask().reporting(file -> {
            Render was = file.rendered();
            var render = new Render(
                    was.digest(),
                    was.at(),
                    was.origins(),
                    null,
                    List.of(new Unleased("aws/static-creds/app")),
                    List.of(),
                    false,
                    RenderDetails.NONE);
            return new Receipt.File(file.path(), render, new Load("-", render, false, false), List.of());
        });

        TaskReport.SecretReport secret = secret(aService().holding(aLease()).of(task.withAnAgent()));

        assertThat(secret.verdict()).isEqualTo("fresh");
        assertThat(secret.depth()).isEqualTo("file");
        assertThat(secret.unchecked())
                .anyMatch(limit -> limit.contains("no lease"))
                .anyMatch(limit -> limit.contains("first render"));
    }

    @Test
    void onlyAConfirmedKvVersionLeavesNothingUnchecked() {
        assertThat(secret(aService().holding(aKvSecret())).unchecked()).isEmpty();
        assertThat(List.of(
                        aLease(),
                        aStaticRole(),
                        aCertificate(),
                        aFile(),
                        anInjectedSecret(),
                        aKvSecret().unwrapped()))
                .allSatisfy(each ->
                        assertThat(secret(aService().holding(each)).unchecked()).isNotEmpty());
    }

    @Test
    void countsEachTaskOnce() {
        Report report = Audits.of(
                aService().named("watched").holding(aLease(), aFile()).ofTasks(3),
                aService().named("injected").holding(anInjectedSecret()).ofTasks(2),
                aService().named("plain"));

        assertThat(report.coverage()).isEqualTo(new Coverage(3, 3, 2, new Coverage.Depths(3, 3, 2, 0), Map.of()));
        assertThat(report.coverage().tasks()).isEqualTo(6);
        assertThat(Pages.page(report, null, 1).coverage()).isEqualTo(report.coverage());
    }

    @Test
    void aServiceThatEcsWouldNotDescribeLeavesTheOthersComplete() {
        var services = Audits.observe(
                        aService().named("a").wanting(2),
                        aService().named("m").undescribed(),
                        aService().named("z").wanting(2))
                .services();

        assertThat(services).extracting(service -> service.complete()).containsExactly(true, false, true);
    }

    @Test
    void saysThatACertificateThatNamesNoLeaseMayEndWithItsToken() {
        assertThat(secret(aService().holding(aCertificate())).unchecked())
                .anyMatch(limit -> limit.contains("ends with its token"));
    }

    @Test
    void saysThatAnUnstoredCertificatesRevocationIsNotKnown() {
        assertThat(secret(aService().holding(aCertificate().notStored())).unchecked())
                .anyMatch(limit -> limit.contains("no_store"));
        assertThat(secret(aService().holding(aCertificate())).unchecked())
                .noneMatch(limit -> limit.contains("no_store"));
    }
}
