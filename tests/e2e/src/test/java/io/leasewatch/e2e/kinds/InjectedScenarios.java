package io.leasewatch.e2e.kinds;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.core.audit.TaskReport;
import io.leasewatch.core.audit.TaskReport.FindingReport;
import io.leasewatch.e2e.Scenario;
import io.leasewatch.e2e.Watchdog;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.ecs.Cluster;
import io.leasewatch.sandbox.ecs.Service;
import io.leasewatch.sandbox.ecs.ServiceSpec;
import io.leasewatch.sandbox.ecs.Task;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;

/** Secrets that ECS injects. Secrets Manager and Parameter Store are moto's. */
abstract class InjectedScenarios extends Scenarios {
    InjectedScenarios(Watchdog watchdog) {
        super(watchdog);
    }

    private JsonNode aws(String call, Object... fields) {
        return sandbox.aws().admin(call, Json.object(fields)).json();
    }

    private String putSecret(String arn) {
        return aws(
                        "secretsmanager:PutSecretValue",
                        "SecretId",
                        arn,
                        "SecretString",
                        "{\"key\": \"" + UUID.randomUUID() + "\"}",
                        "ClientRequestToken",
                        UUID.randomUUID().toString())
                .path("VersionId")
                .asText();
    }

    private void putParameter(String parameter) {
        aws(
                "ssm:PutParameter",
                "Name",
                parameter,
                "Value",
                UUID.randomUUID().toString(),
                "Type",
                "SecureString",
                "Overwrite",
                true);
    }

    private ServiceSpec injecting(Cluster in, String service, Map<String, String> secrets) {
        return aBareService(
                in,
                service,
                "secrets",
                secrets.entrySet().stream()
                        .map(secret -> Json.object("name", secret.getKey(), "valueFrom", secret.getValue()))
                        .toList());
    }

    private static Map<String, String> reasonsBySecret(TaskReport task) {
        return task.findings().stream().collect(Collectors.toMap(FindingReport::secret, FindingReport::reason));
    }

    /** It runs in the stack's own cluster, so that the functions' rights are checked, and a sweep could act. */
    @Scenario
    void everyFormIsJudgedWithNoLabelsNoVaultAndNoTableAndIsNotActedOn() {
        String secret = sandbox.secret(name + "/db", "{}");
        String version = putSecret(secret);
        putParameter(name);
        putParameter("/" + name + "/deep");
        String parameters = "arn:aws:ssm:us-east-1:123456789012:parameter/";
        Map<String, String> moving = Map.of(
                "ARN", secret,
                "PARTIAL_ARN", secret.substring(0, secret.lastIndexOf('-')),
                "JSON_KEY", secret + ":key::",
                "STAGE", secret + "::AWSCURRENT:",
                "PREVIOUS", secret + ":key:AWSPREVIOUS:",
                "REFERENCE", "/aws/reference/secretsmanager/" + name + "/db",
                "NAME", name,
                "PATH", "/" + name + "/deep",
                "NAME_ARN", parameters + name,
                "PATH_ARN", parameters + name + "/deep");
        Map<String, String> all = new HashMap<>(moving);
        all.putAll(Map.of("VERSION_ID", secret + ":key::" + version, "PARAMETER_VERSION", name + ":1"));
        letTheClocksMarginPass();
        Service service = injecting(watchdog.cluster(), name, all).start();
        Task task = service.tasks().get(0);
        Auditor auditor = new Auditor(sandbox, watchdog.stack().name());
        assertThat(auditor.of(task).findings()).isEmpty();

        putSecret(secret);
        putParameter(name);
        putParameter("/" + name + "/deep");

        Map<String, String> expected = new HashMap<>();
        moving.keySet().forEach(variable -> expected.put(variable, "source-changed"));
        // No date says when this stage moved, and nothing here remembers where it was.
        expected.put("PREVIOUS", "no-evidence");
        assertThat(reasonsBySecret(auditor.of(task))).isEqualTo(expected);
        JsonNode deployed = watchdog.audit(task);
        assertThat(deployed.path("findings").findValuesAsText("reason"))
                .containsExactlyInAnyOrderElementsOf(expected.values());
        assertThat(deployed.at("/plan/action").asText()).isEqualTo("none");
        assertThat(watchdog.stack().calls().counts())
                .containsKey("ssm:DescribeParameters")
                .doesNotContainKeys("ssm:GetParameter", "ssm:GetParameters");
    }

    @Scenario
    void whatMetadataCannotTellIsUnknownAndAnEditOfItIsNoChange() {
        String deleted = sandbox.secret(name + "-deleted", "one");
        String rolledBack = sandbox.secret(name + "-rolled-back", "{}");
        String edited = sandbox.secret(name + "-edited", "one");
        String good = putSecret(rolledBack);
        letTheClocksMarginPass();
        String bad = putSecret(rolledBack);
        putParameter(name);
        letTheClocksMarginPass();
        Task task = only(injecting(
                cluster,
                "api",
                Map.of(
                        "DELETED",
                        deleted,
                        "ROLLED_BACK",
                        rolledBack,
                        "EDITED",
                        edited,
                        "LABEL",
                        name + ":live",
                        "MISSING",
                        name + "-none")));

        aws("secretsmanager:DeleteSecret", "SecretId", deleted);
        aws(
                "secretsmanager:UpdateSecretVersionStage",
                "SecretId",
                rolledBack,
                "VersionStage",
                "AWSCURRENT",
                "MoveToVersionId",
                good,
                "RemoveFromVersionId",
                bad);
        // AWS dates a change of any kind, so the move too. moto dates only an update.
        for (String arn : List.of(edited, rolledBack)) {
            aws(
                    "secretsmanager:UpdateSecret",
                    "SecretId",
                    arn,
                    "Description",
                    "new",
                    "ClientRequestToken",
                    UUID.randomUUID().toString());
        }

        assertThat(reasonsBySecret(new Auditor(sandbox, name).of(task)))
                .isEqualTo(Map.of(
                        "DELETED",
                        "source-deleted",
                        "MISSING",
                        "source-deleted",
                        "LABEL",
                        "no-evidence",
                        "ROLLED_BACK",
                        "no-evidence"));
    }

    @Scenario
    void aRestartWaitsUntilTheSyncedCopyHasChanged() {
        String original = vault.engines().putKv2(name, Map.of("key", "one"));
        String copy = sandbox.secret(name, "one");
        letTheClocksMarginPass();
        Task task = only(injecting(cluster, "api", Map.of("API_KEY", copy))
                .tag("leasewatch.secret.API_KEY.vault", original)
                .tag("leasewatch.settle", "0"));
        Auditor auditor = auditor();
        assertThat(auditor.of(task).verdict()).isEqualTo("fresh");

        vault.engines().putKv2(name, Map.of("key", "two"));
        assertThat(auditor.of(task).plan().heldBy()).isEqualTo("awaiting-sync");

        putSecret(copy);
        TaskReport synced = auditor.await(task, entry -> entry.plan().heldBy() == null);
        assertThat(synced.plan().action()).isEqualTo("redeploy");
    }
}
