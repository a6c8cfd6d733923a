package io.leasewatch.e2e.kinds;

import static io.leasewatch.sandbox.app.AppTask.AGENT;
import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.leasewatch.core.audit.Report;
import io.leasewatch.core.audit.TaskReport;
import io.leasewatch.core.audit.TaskReport.FindingReport;
import io.leasewatch.e2e.Scenario;
import io.leasewatch.e2e.Watchdog;
import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.ecs.Task;
import io.leasewatch.sandbox.vault.Slapd;
import java.time.Instant;
import java.util.stream.Stream;

abstract class StaticRoleScenarios extends Scenarios {
    StaticRoleScenarios(Watchdog watchdog) {
        super(watchdog);
    }

    private Task startWith(String path) {
        return start(aTask().template("static-role", "/secrets/static.env").env(AGENT, "STATIC_PATH", path));
    }

    @Scenario
    void aRotationByHandIsDueNowWithOrWithoutTheHook() {
        String path = vault.engines().staticRole(sandbox.postgres(), name, ofDays(1));
        Task hooked = startWith(path);
        Auditor auditor = auditor();
        auditor.awaitFresh(hooked);
        letTheClocksMarginPass();
        Task bare = aBareTask("bare", path);
        assertThat(reasons(auditor.of(bare))).isEmpty();

        vault.engines().rotateStaticRole(name);

        Report report = auditor.report();
        assertThat(Auditor.of(hooked, report).plan())
                .isEqualTo(new TaskReport.PlanReport("redeploy", null, null, null, null, false, null));
        assertThat(Stream.of(hooked, bare).flatMap(task -> Auditor.of(task, report).findings().stream()))
                .allSatisfy(finding -> assertThat(finding.deadline()).isBeforeOrEqualTo(Instant.now()))
                .extracting(FindingReport::reason, FindingReport::evidence)
                .containsExactly(tuple("source-changed", "confirmed"), tuple("source-changed", "inferred"));
    }

    @Scenario
    void aTtlThatRunsOutWithNoRotationIsNothing() {
        String path = vault.engines().staticRole(sandbox.postgres(), name, ofDays(1));
        Task task = startWith(path);
        Auditor auditor = auditor();
        auditor.awaitFresh(task);

        vault.write(
                "database/static-roles/" + name,
                Json.object("username", name, "rotation_period", 5, "rotation_statements", "SELECT 1/0"));

        Wait.until("the TTL to run out", () -> vault.read(path).at("/data/ttl").asInt() <= 0);
        assertThat(reasons(auditor.of(task))).isEmpty();
        vault.delete("database/static-roles/" + name);
        assertThat(reasons(auditor.of(task))).containsExactly("source-deleted");
    }

    @Scenario
    void anLdapRotationIsDueNow() {
        try (Slapd directory = new Slapd(sandbox.processes())) {
            String path = directory.staticRole(vault, name);
            Task task = start(aTask().template("static-role", "/secrets/static.env")
                    .env(AGENT, "STATIC_PATH", path)
                    .login(loginThatMayRead(path, "service")));
            Auditor auditor = auditor();
            assertThat(source(auditor.awaitFresh(task)).kind()).isEqualTo("static-role");
            String held = Directories.read(task.volume("secrets").resolve("static.env"))
                    .split("DB_PASSWORD=", 2)[1]
                    .strip();
            assertThat(directory.accepts(name, held)).isTrue();

            vault.write("ldap/rotate-role/" + name, Json.object());

            assertThat(directory.accepts(name, held)).isFalse();
            TaskReport rotated = auditor.of(task);
            assertThat(reasons(rotated)).containsExactly("source-changed");
            assertThat(rotated.plan())
                    .isEqualTo(new TaskReport.PlanReport("redeploy", null, null, null, null, false, null));
        }
    }
}
