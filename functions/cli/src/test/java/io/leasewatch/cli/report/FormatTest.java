package io.leasewatch.cli.report;

import static io.leasewatch.cli.report.Reports.expiring;
import static io.leasewatch.cli.report.Reports.fresh;
import static io.leasewatch.cli.report.Reports.paused;
import static io.leasewatch.cli.report.Reports.printed;
import static io.leasewatch.cli.report.Reports.unwatched;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.audit.Report;
import io.leasewatch.core.audit.TaskReport;
import io.leasewatch.core.scan.Gap;
import io.leasewatch.core.text.Json;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FormatTest {
    private static final Report FLEET = Reports.of(
            List.of(
                    fresh("web", "w1"),
                    fresh("web", "w2"),
                    paused("jobs", "j1"),
                    expiring("api", "a1", 4),
                    expiring("api", "a2", 5),
                    fresh("api", "a3")),
            List.of(unwatched("legacy", "l1", true), unwatched("static", "s1", false)),
            List.of(new Gap("test", "AWS denies ecs:ListTasks")));

    @Test
    void theTableGroupsByServiceWithTheMostUrgentFirst() {
        assertThat(printed(Format.TABLE, FLEET)).isEqualTo("""
                SERVICE    VERDICT  TASKS  SECRET  DEPTH   REASON          FAILS   NEXT
                prod/api   stale    2      db      source  lease-expiring  in 4m   redeploy
                    the lease is at its ceiling
                    tasks a1, a2
                           fresh    1      db      source
                prod/jobs  stale    1      db      source  lease-expiring  in 30m  not restarted: paused until 14:00 UTC
                    the lease is at its ceiling
                    paused by ann: migration (safety rule paused); leasewatch resume jobs
                    task j1
                prod/web   fresh    2      db      source

                USES VAULT, NOT WATCHED  TASKS  TO WATCH IT
                prod/legacy              1      tag the service with leasewatch.secret.NAME.vault=VAULT_PATH
                    with Vault's log (--vault-log), or the hook, the one tag leasewatch.change-mode=restart is enough

                Not read in test: AWS denies ecs:ListTasks
                6 secrets: 6 checked with Vault
                3 stale, 0 unknown, 3 fresh; 2 tasks not watched  (123456789012 us-east-1, 2026-03-01T12:00:00Z)
                """);
    }

    @Test
    void aWarningThatMostServicesHaveIsSaidOnceAndHidesNoOther() {
        String table = printed(
                Format.TABLE,
                Reports.of(IntStream.range(0, 8)
                        .mapToObj(i -> Reports.warned(
                                fresh("app" + i, "t" + i),
                                i == 7 ? "its Agent has stopped" : "this tag is not checked: app" + i + ":main"))
                        .toArray(TaskReport[]::new)));

        assertThat(table)
                .containsOnlyOnce("this tag is not checked")
                .contains("Warning for 7 of 8 services, such as prod/app0", "warning: its Agent has stopped");
    }

    @Test
    void observeModeIsNotCalledAPause() {
        Report report = Reports.of(Reports.observed("api", "a1"));

        assertThat(printed(Format.TABLE, report))
                .contains("not restarted: observe mode", "Mode=enforce")
                .doesNotContain("paused");
        assertThat(printed(screen -> new Explanation(report, screen).print(false)))
                .contains("not restarted: the stack is in observe mode", "Mode=enforce")
                .doesNotContain("paused");
    }

    @Test
    void explainSaysWhichKindOfRestartAFreshTaskWouldGet() {
        assertThat(printed(screen -> new Explanation(Reports.of(fresh("api", "a1")), screen).print(false)))
                .contains("  Restart   by surge, since CodeDeploy and external controllers take no forced deployment");
    }

    @Test
    void anEmptyTableSaysHowToWatchSomething() {
        assertThat(printed(Format.TABLE, Reports.of()))
                .contains("Nothing is watched", "leasewatch.change-mode=restart", "also needs Vault's log");
    }

    @Test
    void theTableDoesNotRepeatAHoldAsAWarning() {
        TaskReport held = paused("jobs", "j1");
        String warning = "it won't be restarted: " + held.plan().why() + "; "
                + held.plan().advice();

        assertThat(printed(Format.TABLE, Reports.of(Reports.warned(held, warning), fresh("web", "w1"))))
                .containsOnlyOnce("paused by ann");
        assertThat(printed(Format.TABLE, Reports.of(Reports.warned(held, "another"), fresh("web", "w1"))))
                .contains("warning: another");
    }

    @Test
    void theJsonReadsBackAsTheSameReport() throws Exception {
        assertThat(Json.MAPPER.readValue(printed(Format.JSON, FLEET), Report.class))
                .isEqualTo(FLEET);
    }

    @Test
    void theCsvAccountsForEveryTaskAndEveryGap() throws Exception {
        var rows = CSVFormat.RFC4180
                .builder()
                .setHeader()
                .get()
                .parse(new StringReader(printed(Format.CSV, FLEET)))
                .getRecords();

        assertThat(rows)
                .extracting(row -> row.get("verdict"))
                .containsExactly(
                        "stale", "stale", "stale", "fresh", "fresh", "fresh", "unwatched", "unwatched", "unread");
        assertThat(rows.get(2).toMap())
                .containsEntry("task_arn", Reports.arn("j1"))
                .containsEntry("deadline", "2026-03-01T12:30:00Z")
                .containsEntry("held_by", "paused")
                .containsEntry("source", "database/creds/jobs")
                .containsEntry("rendered", "#bbbb33334444")
                .containsEntry("loaded", "#aaaa11112222");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r\n=1", "  =1", "a;=1", "a\n=1", "\"=1", "\uFF1D1"})
    void noCsvCellCanBeginAFormula(String text) throws Exception {
        String csv = printed(Format.CSV, Reports.filledWith(text));

        assertThat(csv.lines()).hasSize(4);
        assertThat(CSVFormat.RFC4180.parse(new StringReader(csv)).stream()
                        .flatMap(CSVRecord::stream)
                        .flatMap(cell -> Stream.of(cell.split(";"))))
                .noneMatch(cell -> cell.matches("(?s)[\\s\"]*[-=+@\uFF1D].*"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"\033[2J", "\033]0;title\007", "\u009b31m", "\u202Egnp", "a\bb", "a\0b", "a\u2028b"})
    void noFormatPassesOnWhatATerminalObeys(String text) {
        Report report = Reports.filledWith(text);
        List<String> outputs = new ArrayList<>(Stream.of(Format.values())
                .map(format -> printed(format, report))
                .toList());
        Stream.of(Grouping.values())
                .forEach(by -> outputs.add(printed(screen -> Format.writeTable(report, by, screen))));
        outputs.add(printed(screen -> Format.writeSummary(report, screen)));
        outputs.add(printed(screen -> new Explanation(report, screen).print(true)));

        assertThat(outputs)
                .allSatisfy(output -> assertThat(output).doesNotContainPattern("[\\p{Cc}\\p{Cf}\\p{Zl}&&[^\\r\\n]]"));
    }

    @Test
    void aLineBreakInALabelCannotForgeARow() {
        assertThat(printed(Format.TABLE, Reports.filledWith("x\nforged")).lines())
                .noneMatch(line -> line.startsWith("forged"));
    }

    @Test
    void thePageHoldsTheReportAsDataAndNeverAsMarkup() throws Exception {
        Report report = Reports.filledWith("</script><!--<img src=x onerror=alert(1)>{{at}}");

        String page = printed(Format.HTML, report);

        assertThat(page).doesNotContain("<img", "<!--");
        assertThat(Json.MAPPER.treeToValue(
                        Json.MAPPER
                                .readTree(between(page, "type=\"application/json\">", "</script>"))
                                .path("report"),
                        Report.class))
                .isEqualTo(report);
    }

    @Test
    void thePageLoadsNothingAndItsPolicyAdmitsItsOwnScriptAndStyle() throws Exception {
        String page = printed(Format.HTML, FLEET);
        String policy = between(page, "Content-Security-Policy\" content=\"", "\"")
                .replace("&#39;", "'")
                .replace("&#x3D;", "=");

        assertThat(page).doesNotContain("http:", "https:", " src=", " href=", "innerHTML");
        assertThat(policy).startsWith("default-src 'none'");
        for (String kind : List.of("script", "style")) {
            byte[] content = between(page, "<" + kind + ">", "</" + kind + ">").getBytes(StandardCharsets.UTF_8);
            assertThat(policy)
                    .contains(kind + "-src 'sha256-"
                            + Base64.getEncoder()
                                    .encodeToString(
                                            MessageDigest.getInstance("SHA-256").digest(content)) + "'");
        }
    }

    @Test
    void anExplanationGivesTheEvidenceTheHoldAndTheCommandThatLiftsIt() {
        Report report = Reports.of(paused("jobs", "j1"), paused("jobs", "j2"));

        assertThat(printed(screen -> new Explanation(report, screen).print(false)))
                .containsSubsequence(
                        "prod/jobs: 2 stale",
                        "Task j1 is stale",
                        "Likewise  task j2",
                        "database/creds/jobs: valid",
                        "rendered  /secrets/db.env: bbbb33334444",
                        "loaded    aaaa11112222",
                        "lease-expiring (db)",
                        "2026-03-01T12:30:00Z (in 30m)",
                        "not restarted: paused until 14:00 UTC",
                        "paused by ann",
                        "leasewatch resume jobs")
                .doesNotContain("Task j2");
        assertThat(printed(screen -> new Explanation(report, screen).print(true)))
                .contains("Task j2");
    }

    private static String between(String text, String start, String end) {
        int from = text.indexOf(start) + start.length();
        return text.substring(from, text.indexOf(end, from));
    }
}
