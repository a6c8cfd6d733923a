package io.leasewatch.e2e.kinds;

import static io.leasewatch.sandbox.app.AppTask.AGENT;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.audit.Report;
import io.leasewatch.core.audit.TaskReport;
import io.leasewatch.e2e.Scenario;
import io.leasewatch.e2e.Watchdog;
import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.app.AppTask;
import io.leasewatch.sandbox.ecs.Task;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** With one tag, a KV write restarts a task only if it may have changed what the task holds. */
abstract class KvWriteScenarios extends OneTagScenarios {
    KvWriteScenarios(Watchdog watchdog, Path log) {
        super(watchdog, log);
    }

    private String put(Map<String, ?> data) {
        vault.write("secret/data/" + name, Json.object("data", data));
        return "secret/data/" + name;
    }

    private AppTask usingOneKeyOf(Map<String, ?> data) {
        tokensLast(ofHours(1));
        return untouched(field(put(data), "data.USED"));
    }

    @Scenario
    void byTheHookOneTasksRenderShowsThatAWriteChangedNothingForAll() {
        AppTask template =
                adopted(usingOneKeyOf(Map.of("USED", "one", "OTHER", "one")).renderInterval(ofSeconds(1)));
        List<Task> tasks = tagged("api", template.register()).count(2).start().tasks();
        Task quick = tasks.get(0);
        Task slow = tasks.get(1);
        Auditor auditor = auditor();
        tasks.forEach(auditor::awaitFresh);
        tasks.forEach(task -> task.container(AGENT).suspend());

        put(Map.of("USED", "one", "OTHER", "one"));
        TaskReport waiting =
                auditor.await(slow, entry -> !"settling".equals(entry.plan().heldBy()));
        assertThat(waiting.plan().heldBy()).isEqualTo("awaiting-render");
        assertThat(waiting.plan().until())
                .as("the wait is bounded")
                .isBefore(Instant.now().plus(ofMinutes(2)));
        quick.container(AGENT).resume();
        tasks.forEach(auditor::awaitFresh);

        put(Map.of("USED", "one", "OTHER", "two"));
        tasks.forEach(task -> auditor.await(task, entry -> {
            assertThat(entry).matches(each -> !restartsNow(each));
            return entry.findings().isEmpty();
        }));

        put(Map.of("USED", "two", "OTHER", "two"));
        Instant written = Instant.now();
        auditor.await(slow, OneTagScenarios::restartsNow);
        assertThat(Instant.now())
                .as("sooner than the wait for its own Agent ends")
                .isBefore(written.plus(ofMinutes(1)));
    }

    @Scenario
    void anAgentThatHasExitedIsNotWaitedForButTheLogStillShowsAnEqualWrite() {
        Task task = startTagged("api", adopted(once(usingOneKeyOf(Map.of("USED", "one")))));
        Auditor byHook = auditor();
        byHook.awaitFresh(task);

        put(Map.of("USED", "one"));

        assertThat(byHook.withLog(log).of(task).findings()).isEmpty();
        assertThat(byHook.await(task, entry -> !"settling".equals(entry.plan().heldBy())))
                .matches(OneTagScenarios::restartsNow);
    }

    /** The log has a number hashed in a write, and in clear in a read. */
    @Scenario
    void byTheLogAWriteOfTheSameDataChangesNothingAndAnyOtherDoes() {
        Map<String, ?> data =
                Map.of("USED", "one", "PORT", 5432, "MORE", Map.of("on", true, "hosts", List.of("a", "b")));
        Task task = startTagged("api", usingOneKeyOf(data));
        Auditor auditor = auditor().withLog(log);

        for (int i = 0; i < 3; i++) {
            put(data);
            assertThat(auditor.of(task).verdict()).isEqualTo("fresh");
        }

        put(Map.of("USED", "two"));
        assertThat(reasons(auditor.await(task, OneTagScenarios::restartsNow))).containsExactly("source-changed");
    }

    @Scenario
    void aReadThatAShipperCutLeavesItsTaskUnknown() {
        Map<String, String> large = IntStream.range(0, 100)
                .boxed()
                .collect(Collectors.toMap(i -> i == 0 ? "USED" : "KEY_" + i, i -> "one"));
        tokensLast(ofHours(1));
        String small = vault.engines().putKv2(name + "-small", Map.of("KEY", "one"));
        Task task = startTagged("api", untouched(field(put(large), "data.USED") + field(small, "data.KEY")));
        assertThat(auditor().withLog(log).of(task).verdict()).isEqualTo("fresh");
        put(Map.of("USED", "two"));

        Path cut = Directories.write(
                sandbox.processes().directory(name).resolve("cut.log"),
                Directories.read(log)
                        .lines()
                        .map(line -> line.substring(0, Math.min(line.length(), 8192)) + "\n")
                        .collect(Collectors.joining()));

        assertThat(reasons(auditor().withLog(log).of(task))).containsExactly("source-changed");
        Report report = auditor().withLog(cut).report();
        assertThat(Auditor.of(task, report).verdict()).isEqualTo("unknown");
        assertThat(Auditor.of(task, report).findings())
                .anyMatch(finding -> finding.detail().contains("cut short"));
        assertThat(report.exitCode()).isEqualTo(3);
    }
}
