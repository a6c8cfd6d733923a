package io.leasewatch.e2e.kinds;

import static io.leasewatch.sandbox.app.AppTask.APP;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.cli.report.CoverageShortfall;
import io.leasewatch.core.audit.TaskReport;
import io.leasewatch.e2e.Scenario;
import io.leasewatch.e2e.Watchdog;
import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.app.VaultClientApp;
import io.leasewatch.sandbox.ecs.Task;
import io.leasewatch.sandbox.process.Finished;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;

/** With one tag, a lease is judged by its token too, whether the hook or Vault's log is the evidence. */
abstract class TokenEndScenarios extends OneTagScenarios {
    TokenEndScenarios(Watchdog watchdog, Path log) {
        super(watchdog, log);
    }

    private String aLeaseOfEightHours() {
        String path = sandbox.databaseRole(name, ofHours(8), ofDays(9));
        return "{{ with secret \"%s\" }}{{ .Data.username }} {{ .Data.password }}{{ end }}".formatted(path);
    }

    private boolean logsIn(Task task) {
        String[] login = Directories.read(task.volume("secrets").resolve("app")).split(" ", 2);
        return sandbox.postgres().accepts(login[0], login[1]);
    }

    @Scenario
    void byTheHookAnInitAgentsLeaseIsDueBeforeItsTokenEndsAndARunningAgentsIsNot() {
        tokensLast(ofSeconds(30));
        String template = aLeaseOfEightHours();
        Task running = startTagged("running", adopted(cached(untouched(template))));
        Task init = startTagged("init", adopted(once(untouched(template))));

        assertOnlyTheInitAgentsLeaseEnds(init, running, auditor());
    }

    @Scenario
    void byTheLogAnInitAgentsLeaseIsDueBeforeItsTokenEndsAndARunningAgentsIsNot() {
        tokensLast(ofSeconds(30));
        String template = aLeaseOfEightHours();
        Task running = startTagged("running", untouched(template));
        Task init = startTagged("init", once(untouched(template)));

        assertOnlyTheInitAgentsLeaseEnds(init, running, auditor().withLog(log));
    }

    /** The running Agent logged in first, so it has outlived its first grant by the end. */
    private void assertOnlyTheInitAgentsLeaseEnds(Task init, Task running, Auditor auditor) {
        TaskReport due = auditor.await(init, "lease-expiring");
        assertThat(due).matches(OneTagScenarios::restartsNow);
        assertThat(due.findings().get(0).detail()).startsWith("the token of the lease");

        Wait.until("PostgreSQL to refuse the login", ofSeconds(1), () -> {
            assertThat(auditor.of(running).findings()).isEmpty();
            return !logsIn(init);
        });
        assertThat(due.findings().get(0).deadline())
                .isBetween(init.createdAt().plusSeconds(29), Instant.now().plusSeconds(2));
        assertThat(logsIn(running)).isTrue();
        assertThat(auditor.of(running).warnings()).noneMatch(warning -> warning.contains("unseen"));
    }

    @Scenario
    void anInitAgentWithACacheIsCoveredUntilItsTokenEndsHoweverItLogsIn() {
        tokensLast(ofHours(1));
        String template = aLeaseOfEightHours();
        Task byAws = startTagged("aws", adopted(cached(once(untouched(template)))));
        Task byAppRole = startTagged(
                "approle",
                adopted(cached(
                        once(withoutLogin(template).login(vault.auth().agentRole(name, ofHours(1), ofDays(9)))))));
        Auditor auditor = auditor();

        for (Task task : List.of(byAws, byAppRole)) {
            TaskReport fresh = auditor.awaitFresh(task);
            assertThat(source(fresh).expiresAt())
                    .isBetween(
                            task.createdAt().plus(ofMinutes(59)),
                            task.startedAt().orElseThrow().plus(ofMinutes(61)));
            assertThat(source(fresh).state()).endsWith("when its token ends");
            assertThat(fresh.warnings()).noneMatch(warning -> warning.contains("unseen"));
        }
        assertThat(CoverageShortfall.of(auditor.report())).isEmpty();
    }

    @Scenario
    void aLeaseWhoseTokenNothingShowsFailsRequireCoverage() {
        String renews =
                vault.auth().policy(name + "-app", "path \"auth/token/renew-self\" { capabilities = [\"update\"] }");
        var role = vault.auth()
                .appRole(
                        name,
                        Json.object(
                                "token_policies",
                                vault.auth().appPolicy() + "," + renews,
                                "token_no_default_policy",
                                true));
        Task task = startTagged(
                "api", adopted(once(withoutLogin(aLeaseOfEightHours()).login(role))));

        assertThat(auditor().awaitFresh(task).warnings())
                .as("with --follow-token alone, this Agent would render nothing")
                .anyMatch(warning -> warning.contains("can end it unseen")
                        && warning.contains("auth/token/lookup-self")
                        && !warning.contains("cache"));

        Finished audit =
                watchdog.cli("audit", "--cluster", name, "--require-coverage").run();
        assertThat(audit.exitCode()).as(audit.toString()).isEqualTo(3);
        assertThat(audit.stderr()).contains("Holds a lease whose token's end is not known");
    }

    @Scenario
    void twoLeasesTakenAtStartUpAreBothHeldAndNeitherIsAReplacement() {
        tokensLast(ofHours(1));
        String path = sandbox.databaseRole(name, ofHours(8), ofDays(9));
        Task task = only(tagged("api", VaultClientApp.register(sandbox, name, vault, name, path)));
        String list = "sys/leases/lookup/" + path + "?list=true";
        String first = vault.read(list).at("/data/keys/0").asText();
        task.container(APP)
                .exec("python", "-IS", "/app/vault-client.py", "true")
                .run()
                .orThrow();
        Auditor auditor = auditor().withLog(log);

        TaskReport both = auditor.of(task);
        assertThat(both.findings()).isEmpty();
        assertThat(both.secrets().get(0).sources())
                .isNotEmpty()
                .allMatch(each -> each.state().endsWith("when its token ends"));

        String second = Json.strings(vault.read(list).at("/data/keys")).stream()
                .filter(id -> !id.equals(first))
                .findFirst()
                .orElseThrow();
        vault.write("sys/leases/revoke", Json.object("lease_id", path + "/" + second));
        assertThat(auditor.await(task, "lease-gone")).matches(OneTagScenarios::restartsNow);
    }
}
