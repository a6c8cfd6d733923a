package io.leasewatch.core.audit;

import static io.leasewatch.core.fixture.Fixtures.aKvSecret;
import static io.leasewatch.core.fixture.Fixtures.aLease;
import static io.leasewatch.core.fixture.Fixtures.aService;
import static io.leasewatch.core.fixture.Fixtures.aTask;
import static io.leasewatch.core.fixture.Fixtures.anInjectedSecret;
import static io.leasewatch.core.fixture.Fixtures.minutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.fixture.ServiceFixture;
import io.leasewatch.core.source.Answer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What an audit says of containers and files other than the ones that the labels are about. */
class OtherContainersTest {

    private static final Map<String, String> KEY = Map.of("API_KEY", "/prod/api-key");

    private static TaskReport only(ServiceFixture service) {
        return Audits.of(service).tasks().get(0);
    }

    /** Leaves out the warning that every fixture gets, since its images are in no ECR registry. */
    private static List<String> warnings(ServiceFixture service) {
        return only(service).warnings().stream()
                .filter(warning -> !warning.contains("would ship new code"))
                .toList();
    }

    @Test
    void warnsOfFilesThatATagHasTakenOutOfTheWatch() {
        var everyFile = aService()
                .holding(aLease(), aKvSecret())
                .label("secret.db.file", null)
                .label("secret.app.file", null)
                .label("settle", "1s");
        assertThat(warnings(everyFile)).isEmpty();

        assertThat(warnings(everyFile.tag("secret.app.vault", "secret/data/app")))
                .singleElement()
                .asString()
                .contains("/secrets/db", "not watched");
        assertThat(warnings(everyFile.tag("secret.app.file", "/secrets/app")))
                .singleElement()
                .asString()
                .contains("/secrets/db")
                .doesNotContain("/secrets/app");
        assertThat(warnings(everyFile.tag("secret.db.file", "/secrets/db").tag("secret.db.ignore", "true")))
                .isEmpty();
    }

    @Test
    void warnsOfAnIgnoreThatNamesNothing() {
        assertThat(warnings(aService().holding(aLease()).label("secret.DD_API_KYE.ignore", "true")))
                .singleElement()
                .asString()
                .contains("leasewatch.secret.dd_api_kye.ignore");
    }

    @Test
    void warnsOfAnAgentThatHasCrashed() {
        var task = aTask().withAnAgent().whoseContainerStopped("vault-agent");

        assertThat(warnings(aService().holding(aLease()).of(task)))
                .singleElement()
                .asString()
                .contains("vault-agent", "has stopped");
    }

    @Test
    void doesNotJudgeWhatAFinishedContainerWasGiven() {
        var task = aTask().withSidecar("migrate", Map.of(), KEY);
        var service = aService()
                .holding(aLease(), anInjectedSecret().written(minutes(1)))
                .of(task);
        assertThat(only(service).secrets())
                .extracting(TaskReport.SecretReport::container)
                .contains("migrate");

        task.whoseContainerStopped("migrate");

        assertThat(only(service).secrets())
                .extracting(TaskReport.SecretReport::container)
                .containsOnly("app");
    }

    @Test
    void stillReportsAnIgnoredSecretWithoutWhichNoTaskCouldStart() {
        var service = aService().label("secret.API_KEY.ignore", "true");
        var key = anInjectedSecret().written(minutes(1));
        service.holding(aLease().revoked(), key);
        assertThat(only(service).findings())
                .extracting(TaskReport.FindingReport::secret)
                .containsExactly("db");

        key.unreachable();
        assertThat(only(service).plan().heldBy()).isNull();

        key.answered(Answer.Absent.ofPath());
        assertThat(only(service).plan().heldBy()).isEqualTo("source-unavailable");
    }

    @Test
    void pointsOutASidecarsSecretUntilTheStackIgnoresIt() {
        var service = aService()
                .holding(aLease(), anInjectedSecret().named("OWN"))
                .of(aTask().withSidecar("datadog-agent", Map.of(), KEY));
        assertThat(only(service).secrets())
                .filteredOn(TaskReport.SecretReport::sidecar)
                .extracting(TaskReport.SecretReport::name)
                .containsExactly("API_KEY");
    }

    @Test
    void aTaskWhoseOnlySecretWentToAFinishedContainerIsNotFresh() {
        var task = aTask().withSidecar("migrate", Map.of(), KEY).whoseContainerStopped("migrate");
        var answers = aService().named("other").holding(anInjectedSecret());

        assertThat(Audits.of(aService().of(task), answers).tasks())
                .extracting(TaskReport::service)
                .containsExactly("other");
        assertThat(Audits.of(aService().label("settle", "1s").of(task), answers)
                        .tasks()
                        .get(0)
                        .findings())
                .extracting(TaskReport.FindingReport::reason)
                .containsExactly("no-evidence");
    }
}
