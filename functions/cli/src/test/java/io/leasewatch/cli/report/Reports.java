package io.leasewatch.cli.report;

import io.leasewatch.cli.terminal.Screen;
import io.leasewatch.core.audit.Audit;
import io.leasewatch.core.audit.Coverage;
import io.leasewatch.core.audit.Report;
import io.leasewatch.core.audit.TaskReport;
import io.leasewatch.core.plan.Hold;
import io.leasewatch.core.scan.Gap;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Reports for the renderers to draw. */
public final class Reports {
    public static final Instant NOW = Instant.parse("2026-03-01T12:00:00Z");
    static final TaskReport.PlanReport NOTHING = new TaskReport.PlanReport("none", null, null, null, null, false, null);

    private Reports() {}

    public static Report of(TaskReport... tasks) {
        return of(List.of(tasks), List.of(), List.of());
    }

    public static Report of(List<TaskReport> tasks, List<Report.Unwatched> unwatched, List<Gap> gaps) {
        return new Report(
                1,
                NOW,
                "123456789012",
                "us-east-1",
                Report.Summary.of(tasks),
                tasks.stream().sorted(Audit.URGENCY).toList(),
                unwatched,
                gaps,
                null,
                Coverage.of(tasks.stream().sorted(Audit.URGENCY).toList(), unwatched),
                null,
                List.of(),
                List.of());
    }

    public static TaskReport fresh(String service, String id) {
        return task(service, id, "fresh", List.of(), NOTHING);
    }

    public static TaskReport expiring(String service, String id, int minutes) {
        var finding = new TaskReport.FindingReport(
                "db",
                "lease-expiring",
                "confirmed",
                NOW.plusSeconds(minutes * 60L),
                NOW,
                "the lease is at its ceiling");
        return task(
                service,
                id,
                "stale",
                List.of(finding),
                new TaskReport.PlanReport("redeploy", null, null, null, null, false, null));
    }

    public static TaskReport paused(String service, String id) {
        var plan = new TaskReport.PlanReport(
                "redeploy",
                "paused",
                NOW.plusSeconds(7200),
                "paused by ann: migration",
                "leasewatch resume " + service,
                false,
                null);
        return task(service, id, "stale", expiring(service, id, 30).findings(), plan);
    }

    static TaskReport observed(String service, String id) {
        var plan = new TaskReport.PlanReport(
                "redeploy", "paused", null, Hold.OBSERVE_MODE, "deploy with Mode=enforce", true, null);
        return task(service, id, "stale", expiring(service, id, 30).findings(), plan);
    }

    static TaskReport owned(String owner, boolean atRisk, TaskReport task) {
        return changed(task, owner, atRisk, task.secrets(), List.of());
    }

    static TaskReport warned(TaskReport task, String warning) {
        return changed(task, task.owner(), task.atRisk(), task.secrets(), List.of(warning));
    }

    /** The task uses Vault. */
    static TaskReport holding(TaskReport task, TaskReport.SecretReport... secrets) {
        return changed(task, task.owner(), task.atRisk(), List.of(secrets), List.of());
    }

    static TaskReport.SecretReport secret(
            String name, String path, String verdict, String depth, boolean outsideVault) {
        var source = new TaskReport.SourceReport("kv2", path, "version 2", "version 2", null, null);
        return new TaskReport.SecretReport(
                name,
                "app",
                verdict,
                "confirmed",
                null,
                null,
                null,
                List.of(source),
                depth,
                List.of(),
                false,
                outsideVault,
                false);
    }

    private static TaskReport changed(
            TaskReport task,
            String owner,
            boolean atRisk,
            List<TaskReport.SecretReport> secrets,
            List<String> warnings) {
        return new TaskReport(
                task.cluster(),
                task.service(),
                task.taskArn(),
                task.createdAt(),
                true,
                task.verdict(),
                atRisk,
                task.findings(),
                task.plan(),
                secrets,
                warnings,
                List.of(),
                null,
                owner,
                true,
                null);
    }

    public static TaskReport unknown(String service, String id, String reason, String detail) {
        return task(
                service,
                id,
                "unknown",
                List.of(new TaskReport.FindingReport("db", reason, "inferred", null, null, detail)),
                NOTHING);
    }

    static Report.Unwatched unwatched(String service, String id, boolean usesVault) {
        return new Report.Unwatched(
                "prod",
                service,
                arn(id),
                usesVault,
                "app",
                Map.of("leasewatch.secret.NAME.vault", "VAULT_PATH"),
                null,
                null);
    }

    /** The text is in every field that a label, a receipt or an operator can fill. */
    static Report filledWith(String text) {
        var render = new TaskReport.RenderReport(text, NOW);
        var source = new TaskReport.SourceReport("lease", text, text, text, NOW, NOW);
        var task = new TaskReport(
                text,
                text,
                text,
                NOW,
                true,
                "stale",
                true,
                List.of(new TaskReport.FindingReport(text, "lease-gone", "confirmed", NOW, NOW, text)),
                new TaskReport.PlanReport("stop", "paused", NOW, text, text, false, null),
                List.of(new TaskReport.SecretReport(
                        text,
                        text,
                        "stale",
                        "confirmed",
                        text,
                        render,
                        render,
                        List.of(source),
                        text,
                        List.of(text),
                        true,
                        false,
                        false)),
                List.of(text),
                List.of(text),
                null,
                text,
                true,
                null);
        var unwatched = new Report.Unwatched(text, text, text, true, text, Map.of(text, text), null, null);
        return new Report(
                1,
                NOW,
                text,
                text,
                new Report.Summary(0, 1, 0, 0),
                List.of(task),
                List.of(unwatched),
                List.of(new Gap(text, text)),
                null,
                Coverage.of(List.of(task), List.of(unwatched)),
                null,
                List.of(),
                List.of());
    }

    public static String printed(Consumer<Screen> print) {
        var text = new StringWriter();
        print.accept(new Screen(new PrintWriter(text), false));
        return text.toString();
    }

    static String printed(Format format, Report report) {
        return printed(screen -> format.write(report, screen));
    }

    static String arn(String id) {
        return "arn:aws:ecs:us-east-1:123456789012:task/prod/" + id;
    }

    private static TaskReport task(
            String service,
            String id,
            String verdict,
            List<TaskReport.FindingReport> findings,
            TaskReport.PlanReport plan) {
        var loaded = new TaskReport.RenderReport("aaaa11112222", NOW.minusSeconds(3600));
        var rendered =
                verdict.equals("stale") ? new TaskReport.RenderReport("bbbb33334444", NOW.minusSeconds(60)) : loaded;
        var source = new TaskReport.SourceReport(
                "lease", "database/creds/" + service, "valid", "a lease", NOW.plusSeconds(600), NOW.plusSeconds(1800));
        var secret = new TaskReport.SecretReport(
                "db",
                "app",
                verdict,
                "confirmed",
                "/secrets/db.env",
                rendered,
                loaded,
                List.of(source),
                "source",
                List.of(),
                false,
                false,
                false);
        return new TaskReport(
                "prod",
                service,
                arn(id),
                NOW.minusSeconds(3600),
                true,
                verdict,
                false,
                findings,
                plan,
                List.of(secret),
                List.of(),
                List.of(),
                null,
                null,
                false,
                new TaskReport.RestartReport("surge", "CodeDeploy and external controllers take no forced deployment"));
    }
}
