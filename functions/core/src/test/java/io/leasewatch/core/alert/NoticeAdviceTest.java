package io.leasewatch.core.alert;

import static io.leasewatch.core.state.Control.Kind.PAUSE;
import static io.leasewatch.core.state.Event.Type.AT_RISK;
import static io.leasewatch.core.state.Event.Type.NOTICE;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.plan.SafetyRule;
import io.leasewatch.core.plan.rule.SafetyRules;
import io.leasewatch.core.state.Advice;
import io.leasewatch.core.state.Event;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a notice or a page tells its owner to do. */
class NoticeAdviceTest extends WithAShortLease {

    @ParameterizedTest
    @CsvSource({
        "nothing, true",
        "latest, false",
        "deleted, false",
        "deploying, false",
        "CodeDeploy, false",
        "no floor, false"
    })
    void aPageInObserveModeGivesTheRedeployOnlyWhereThatIsSafe(String obstacle, boolean safe) {
        observeOnly();
        var api = start(service("api").reads(DB, CONFIG).with(spec -> {
            spec.image = obstacle.equals("latest") ? "app:latest" : spec.image;
            spec.healthCheck = false;
            spec.codeDeploy = obstacle.equals("CodeDeploy");
            spec.minimumPercent = obstacle.equals("no floor") ? 0 : 100;
        }));
        api.task(0).revoke();
        switch (obstacle) {
            case "deleted" -> world.vault.delete(CONFIG);
            case "deploying" -> api.deploy();
            default -> {}
        }

        sweep();

        Event.Escalation page = events(AT_RISK).get(0).subject().escalation();
        assertThat(page.advice())
                .startsWith(safe ? "restart it yourself" : "it needs a restart, but")
                .doesNotContain("enforce");
        assertThat(page.fix()).isEqualTo(safe ? Advice.redeploy(api.spec.id) : null);
    }

    @Test
    void theRunbookHasAnEntryForEveryPageAndNotice() throws IOException {
        String runbook = Files.readString(Path.of(System.getProperty("leasewatch.root"), "docs/runbook.md"));

        assertThat(Stream.concat(
                        SafetyRules.inOrder().stream().map(SafetyRule::name),
                        Stream.of(
                                "observe-mode",
                                "noop",
                                "not-issued",
                                "not-opted-in",
                                "restarted-often",
                                "stranded-surge")))
                .allMatch(name -> runbook.contains("<a id=\"" + name + "\"></a>"));
    }

    @Test
    void underCodeDeployTheAdviceIsADeploymentAndSaysWhatThatShips() {
        observeOnly();
        world.vault.maxTtl = ofDays(3);
        start(service("api").reads(DB).with(spec -> spec.codeDeploy = true));

        sweep();

        Event.Subject notice = events(NOTICE).get(0).subject();
        assertThat(notice.escalation().advice())
                .contains("a deployment", "pulls each tag again")
                .doesNotContain("leasewatch.restart");
        assertThat(notice.observeMode()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anUntaggedServiceIsToldOfTheTagAndAgainWhenItsLeaseDies(boolean enforcing) {
        if (!enforcing) {
            observeOnly();
        }
        var api = start(service("api").reads(DB).with(spec -> spec.labelsItsSecrets = false));
        sweep();

        api.task(0).revoke();
        watch(ofMinutes(2));

        assertThat(details(NOTICE))
                .containsExactly(
                        "the lease from database/creds/app will end",
                        "the lease from database/creds/app no longer works");
        String advice = events(NOTICE).get(0).subject().escalation().advice();
        assertThat(advice).startsWith("tag the service leasewatch.change-mode=restart");
        assertThat(advice.contains("enforce mode")).isEqualTo(!enforcing);
    }

    @Test
    void aStandaloneTaskIsToldToBeStartedAgain() {
        start(service("family:job").tasks(1).reads(DB).with(spec -> spec.labelsItsSecrets = false));

        sweep();

        assertThat(events(NOTICE))
                .extracting(notice -> notice.subject().escalation().advice())
                .containsExactly("start the task again before then");
    }

    @Test
    void theAuditGivesTheCommandThatEndsAHold() {
        var api = withALease();
        world.order(PAUSE, api, ofHours(2));
        api.task(0).revoke();

        sweep();

        assertThat(Fixes.command(
                        plan(api), plan(api).reviewed().judged().staleTasks().get(0)))
                .startsWith("leasewatch resume prod/api");
    }
}
