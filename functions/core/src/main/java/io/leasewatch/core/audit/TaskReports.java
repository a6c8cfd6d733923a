package io.leasewatch.core.audit;

import io.leasewatch.core.alert.Fixes;
import io.leasewatch.core.alert.Risks;
import io.leasewatch.core.alert.Warnings;
import io.leasewatch.core.audit.TaskReport.FindingReport;
import io.leasewatch.core.audit.TaskReport.PlanReport;
import io.leasewatch.core.audit.TaskReport.RenderReport;
import io.leasewatch.core.audit.TaskReport.RestartReport;
import io.leasewatch.core.audit.TaskReport.SecretReport;
import io.leasewatch.core.audit.TaskReport.SourceReport;
import io.leasewatch.core.check.CheckResult;
import io.leasewatch.core.compare.BlindSpot;
import io.leasewatch.core.compare.CredentialCheck;
import io.leasewatch.core.finding.Expiry;
import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.fleet.TaskDefinition;
import io.leasewatch.core.judge.JudgedSecret;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.plan.Decision;
import io.leasewatch.core.plan.Hold;
import io.leasewatch.core.plan.RestartChoice;
import io.leasewatch.core.plan.ReviewedService;
import io.leasewatch.core.plan.SafetyRule;
import io.leasewatch.core.plan.ServicePlan;
import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.receipt.Render;
import io.leasewatch.core.text.Words;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds the report on one task from its verdict and the plan for its service. */
final class TaskReports {
    private TaskReports() {}

    static TaskReport of(JudgedTask task, ServicePlan plan, CheckResult check) {
        ServiceId id = plan.reviewed().id();
        Decision decision = plan.decisionFor(task);
        Hold hold = decision.hold();
        boolean optedIn = task.observed().policy().optedIn();
        return new TaskReport(
                id.cluster(),
                id.standalone() ? null : id.name(),
                task.task().arn(),
                task.task().createdAt().truncatedTo(ChronoUnit.SECONDS),
                optedIn,
                Words.of(task.verdict()),
                optedIn && Risks.atRisk(plan, task, check.at()),
                task.findings().stream()
                        .sorted(Comparator.comparing(finding -> !finding.stale()))
                        .map(TaskReports::finding)
                        .toList(),
                hold == null
                        ? new PlanReport(
                                Words.of(decision.action()), null, null, null, null, false, Fixes.command(plan, task))
                        : new PlanReport(
                                Words.of(decision.action()),
                                hold.by(),
                                seconds(hold.until()),
                                hold.why(),
                                hold.advice(),
                                hold.kind() == SafetyRule.Kind.OBSERVING,
                                Fixes.command(plan, task)),
                task.secrets().stream()
                        .map(secret -> secret(secret, task.observed().definition()))
                        .toList(),
                Stream.concat(
                                task.warnings().stream(),
                                Warnings.about(task, plan.reviewed(), check.settings()).stream())
                        .toList(),
                task.observed().policy().ignored().stream()
                        .map(secret -> secret.container() + "/" + secret.name())
                        .toList(),
                LogReport.coverage(task.observed()),
                check.settings().ownerOf(plan.reviewed().judged().observed().service(), task.task()),
                task.observed().mentionsVault(),
                optedIn ? restart(task, plan.reviewed()) : null);
    }

    private static @Nullable RestartReport restart(JudgedTask task, ReviewedService reviewed) {
        return RestartChoice.expected(task, reviewed)
                .map(choice -> new RestartReport(Words.of(choice.method().action()), choice.why()))
                .orElse(null);
    }

    private static FindingReport finding(Finding finding) {
        return new FindingReport(
                finding.secret(),
                Words.of(finding.reason()),
                Words.of(finding.evidence()),
                seconds(finding.due().deadline()),
                seconds(finding.due().actBy()),
                finding.detail());
    }

    private static SecretReport secret(JudgedSecret secret, TaskDefinition definition) {
        return new SecretReport(
                secret.policy().name(),
                secret.policy().container(),
                Words.of(secret.verdict()),
                Words.of(secret.holding().evidence()),
                secret.policy().file(),
                render(secret.holding().rendered()),
                render(secret.holding().loaded()),
                secret.checks().stream().map(TaskReports::source).toList(),
                Words.of(secret.depth()),
                secret.unchecked().stream().map(BlindSpot::words).toList(),
                ofSidecar(secret.policy(), definition),
                outsideVault(secret.policy()),
                secret.unchecked().contains(BlindSpot.TOKEN));
    }

    private static boolean outsideVault(SecretPolicy secret) {
        return secret.paths().isEmpty() && (secret.driftOnly() || secret.valueFrom() != null);
    }

    private static boolean ofSidecar(SecretPolicy secret, TaskDefinition definition) {
        return secret.valueFrom() != null
                && !secret.container().equals(definition.app().name())
                && definition.containers().stream()
                        .filter(container -> container.name().equals(secret.container()))
                        .anyMatch(container -> container.kind().role().sidecar() || !container.essential());
    }

    private static @Nullable RenderReport render(@Nullable Render render) {
        return render == null
                ? null
                : new RenderReport(
                        render.digest()
                                .substring(0, Math.min(12, render.digest().length())),
                        render.at());
    }

    private static SourceReport source(CredentialCheck check) {
        Expiry expiry = check.expiry();
        return new SourceReport(
                Words.of(check.kind()),
                check.source(),
                check.state(),
                check.held(),
                expiry == null ? null : seconds(expiry.at()),
                expiry == null ? null : seconds(expiry.ceiling()));
    }

    private static @Nullable Instant seconds(@Nullable Instant time) {
        return time == null ? null : time.truncatedTo(ChronoUnit.SECONDS);
    }
}
