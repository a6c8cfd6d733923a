package io.leasewatch.core.judge;

import static io.leasewatch.core.fixture.LoggedService.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.finding.Verdict;
import io.leasewatch.core.fixture.LoggedService;
import io.leasewatch.core.fleet.ContainerKind.VaultUse;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Question;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Spring asks for a path for each profile, and starts without those that do not exist. */
class MissedSecretsTest {
    private static final String APP = "secret/data/app";
    private static final String NOT_FOUND = "\"data\":{\"http_raw_body\":\"hmac-sha256:1\",\"http_status_code\":404}";

    private final LoggedService service = LoggedService.withAClient(VaultUse.SPRING_CLOUD_VAULT)
            .login("t", 5, 86_400)
            .lease("t", 6, "a", 86_400);

    @Test
    void aSecretThatDoesNotExistIsNeitherShownNorAskedAbout() {
        JudgedTask task = service.missed("t", 7, APP).judgedAt(600);

        assertThat(task.verdict()).isEqualTo(Verdict.FRESH);
        assertThat(task.secrets()).hasSize(1);
    }

    @Test
    void theTaskIsStaleOnceItIsWritten() {
        JudgedTask task = service.missed("t", 7, APP).written(500, "new").judgedAt(600);

        assertThat(task.findings()).singleElement().satisfies(finding -> {
            assertThat(finding.reason()).isEqualTo(Reason.SOURCE_CHANGED);
            assertThat(finding.change().source()).isEqualTo("secret/app");
            assertThat(finding.detail()).contains("did not exist when the task asked for it");
        });
    }

    @Test
    void anotherTasksReadShowsAWriteWhoseEntryWasLost() {
        service.missed("t", 7, APP).written(500).read("", 550, "new");

        assertThat(service.judgedAt(600).verdict()).isEqualTo(Verdict.STALE);
    }

    @Test
    void aTaskThatHasReadItSinceIsFresh() {
        service.missed("t", 7, APP).written(500, "new").read("t", 550, "new");

        assertThat(service.judgedAt(600).verdict()).isEqualTo(Verdict.FRESH);
    }

    @Test
    void aPathThatTheAppLooksUpLongAfterItsStartIsOneThatItLooksUpWhenItNeedsIt() {
        service.missed("t", 400, APP).written(500, "new");

        assertThat(service.judgedAt(600).verdict()).isEqualTo(Verdict.FRESH);
    }

    @Test
    void aSecretThatWasDeletedBeforeTheTaskAskedIsNotShown() {
        service.written(-500, "old").entry("t", 7, "read", APP, "kv", "{}", NOT_FOUND);

        assertThat(service.judgedAt(600).secrets()).hasSize(1);
    }

    @Test
    void theTaskIsStaleOnceADeletedSecretIsUndeleted() {
        service.written(-500, "old")
                .entry("t", 7, "read", APP, "kv", "{}", NOT_FOUND)
                .answeredWithNothing("", 500, "update", "secret/undelete/app");

        assertThat(service.judgedAt(600).verdict()).isEqualTo(Verdict.STALE);
    }

    @Test
    void aSecretThatIsGoneAgainHoldsNoRestart() {
        service.missed("t", 7, APP).written(500, "new");
        var deleted = new Answer.Kv2.Version(1, at(500), at(500), at(550), false);

        for (Answer gone : List.of(Answer.Absent.ofPath(), new Answer.Kv2("secret/app", 1, List.of(deleted), null))) {
            service.answers.put(new Question.AtPath(APP), gone);

            assertThat(service.judgedAt(600).findings()).isEmpty();
        }
    }

    @Test
    void theTaskIsUnknownWhileVaultCannotSay() {
        service.missed("t", 7, APP).written(500, "new");
        service.answers.put(new Question.AtPath(APP), new Answer.Unreachable("sealed", false, false));

        assertThat(service.judgedAt(600).findings())
                .extracting(Finding::reason)
                .containsExactly(Reason.SOURCE_UNREACHABLE);
    }

    @Test
    void aSecretInAMountWithNoVersionsCountsToo() {
        service.missed("t", 7, "kv/app").answeredWithNothing("", 500, "create", "kv/app");
        service.answers.put(
                new Question.AtPath("kv/app"), new Answer.Current("kv/app", "1", "key", null, null, false, false));

        assertThat(service.judgedAt(600).findings()).extracting(Finding::reason).containsExactly(Reason.SOURCE_CHANGED);
    }

    @Test
    void anAppThatAsksForManyMissingPathsStaysCoveredAndItsFirstOnesCount() {
        service.missed("t", 7, APP).written(500, "new");
        for (int i = 0; i < 200; i++) {
            service.missed("t", 8, "secret/data/a-tenant/" + i);
        }

        assertThat(service.judgedAt(600).findings()).extracting(Finding::reason).containsExactly(Reason.SOURCE_CHANGED);
    }
}
