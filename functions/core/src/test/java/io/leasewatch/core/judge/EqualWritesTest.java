package io.leasewatch.core.judge;

import static io.leasewatch.core.fixture.Fixtures.aKvSecret;
import static io.leasewatch.core.fixture.Fixtures.aService;
import static io.leasewatch.core.fixture.Fixtures.aTask;
import static io.leasewatch.core.fixture.Fixtures.in;
import static io.leasewatch.core.fixture.Fixtures.seconds;
import static io.leasewatch.core.fixture.LoggedService.at;
import static io.leasewatch.core.fixture.LoggedService.withAnAgent;
import static io.leasewatch.core.fixture.LoggedService.withAnInitAgent;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.finding.Verdict;
import io.leasewatch.core.fixture.LoggedService;
import io.leasewatch.core.receipt.Load;
import io.leasewatch.core.receipt.OrderReport;
import io.leasewatch.core.receipt.Receipt;
import io.leasewatch.core.receipt.ReceiptStatus;
import io.leasewatch.core.receipt.Render;
import io.leasewatch.core.source.Credential;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** A KV write counts only if it changes something for the task, and a restart waits while evidence of that is on its way. */
class EqualWritesTest {
    private static LoggedService holdingX(LoggedService service) {
        return service.written(-100, "x").login("t", 1, 86_400).read("t", 2, "x");
    }

    private static Instant undecidedUntil(JudgedTask task) {
        assertThat(task.stale()).isTrue();
        return task.secrets().get(0).undecidedUntil();
    }

    @Test
    void theLogShowsWhetherTheDataIsTheSame() {
        LoggedService service = holdingX(withAnInitAgent());
        for (int write = 1; write <= 100; write++) {
            service.written(100 + write, "x");
        }
        assertThat(service.judgedAt(300).verdict()).isEqualTo(Verdict.FRESH);

        assertThat(undecidedUntil(service.written(400, "y").judgedAt(401))).isNull();
    }

    @Test
    void aRestartWaitsForTheWritesEntryOnlyWhileALogIsArriving() {
        LoggedService service = holdingX(withAnInitAgent()).written(100).written(130);
        assertThat(undecidedUntil(service.judgedAt(131)))
                .as("later writes don't lengthen the wait")
                .isEqualTo(at(280));

        service.arriving = false;
        assertThat(undecidedUntil(service.judgedAt(131))).isNull();
    }

    @Test
    void anAgentThatRendersOnRequestIsWaitedForThoughTheLogShowsOtherData() {
        for (boolean onRequest : List.of(true, false)) {
            LoggedService service = holdingX(withAnAgent()).written(100, "y");
            var render =
                    Render.of("d", at(2), List.of(new Credential.Kv2("secret/data/app", false, 1, at(-100))), null);
            var file = new Receipt.File("/secrets/app", render, new Load("-", render, false, false), List.of());
            service.tags.put("leasewatch.secret.app.file", file.path());
            service.receipt = new ReceiptStatus.Filed(
                    new Receipt(
                            1,
                            Duration.ofHours(1),
                            null,
                            null,
                            List.of(file),
                            null,
                            new OrderReport(Set.of(), onRequest, Duration.ZERO, List.of())),
                    at(100),
                    null);

            assertThat(undecidedUntil(service.judgedAt(101))).isEqualTo(onRequest ? at(460) : null);
        }
    }

    @Test
    void aRestartWaitsForARunningAgentAndNotForOneThatHasExited() {
        var written = aService().holding(aKvSecret().written(seconds(30)));

        assertThat(undecidedUntil(
                        written.of(aTask().withAnAgent()).judged().tasks().get(0)))
                .isEqualTo(in(seconds(330)));
        assertThat(undecidedUntil(written.of(aTask().withAnAgent().whoseContainerStopped("vault-agent"))
                        .judged()
                        .tasks()
                        .get(0)))
                .isNull();
        assertThat(undecidedUntil(written.of(aTask().withAnAgent())
                        .label("await-render", "false")
                        .judged()
                        .tasks()
                        .get(0)))
                .isNull();
    }

    @Test
    void oneTasksRenderSettlesItForThoseOfItsTaskDefinition() {
        JudgedService service = aService()
                .of(
                        aTask().withAnAgent()
                                .holding(aKvSecret().written(seconds(30)).renderedTheSame()),
                        aTask().withAnAgent().holding(aKvSecret().written(seconds(30))),
                        aTask().withAnAgent().ofRevision(2).holding(aKvSecret().written(seconds(30))))
                .judged();

        assertThat(service.tasks())
                .extracting(JudgedTask::verdict)
                .containsExactly(Verdict.FRESH, Verdict.FRESH, Verdict.STALE);
    }

    @Test
    void oneTasksChangedFileEndsTheWaitOfTheOthers() {
        JudgedService service = aService()
                .of(
                        aTask().withAnAgent()
                                .holding(aKvSecret().written(seconds(30)).renderedAgain(seconds(5))),
                        aTask().withAnAgent().holding(aKvSecret().written(seconds(30))))
                .judged();

        assertThat(service.tasks()).hasSize(2).allMatch(task -> undecidedUntil(task) == null);
    }

    @Test
    void anAgentWithNoHookIsWaitedForOnlyWhileItsNextReadCanArrive() {
        LoggedService service = withAnAgent()
                .login("t", 1, 86_400)
                .written(-9, "a")
                .read("t", 2, "a")
                .written(590);
        assertThat(service.judgedAt(600).secrets().get(0).undecidedUntil()).isEqualTo(at(590 + 360));

        service.arriving = false;

        assertThat(service.judgedAt(600).secrets().get(0).undecidedUntil()).isNull();
    }
}
