package io.leasewatch.cli.doctor;

import io.leasewatch.cli.account.Account;
import io.leasewatch.cli.account.Look;
import io.leasewatch.cli.terminal.OptIn;
import io.leasewatch.cli.terminal.Terminal;
import io.leasewatch.cli.terminal.Text;
import io.leasewatch.core.audit.Report;
import io.leasewatch.core.audit.TaskReport;
import io.leasewatch.core.compare.CredentialCheck;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.text.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/**
 * Proves the rights to read by using them. With a stack, it is the audit function that looks, with the policies, the
 * network and the Vault login that the sweep has too.
 */
final class TrialAudit {
    private static final int MOST_SHOWN = 5;

    private final Account account;
    private final List<String> clusters;
    private final Terminal terminal;
    private final Set<String> sources = new TreeSet<>();

    TrialAudit(Account account, List<String> clusters, Terminal terminal) {
        this.account = account;
        this.clusters = clusters;
        this.terminal = terminal;
    }

    /** The Vault paths of watched secrets, once it has run. */
    Set<String> sources() {
        return sources;
    }

    List<Check> run() {
        if (account.stack()
                .filter(stack -> "true".equals(stack.parameters().get("EnableKv1")))
                .isPresent()) {
            return List.of(Check.skip(
                    "rights",
                    "this stack's audit reads KV v1 values; to try it: leasewatch audit --stack "
                            + account.stackName().orElseThrow()));
        }
        Look look = Look.at(account, clusters, null);
        Report report = terminal.during(look::status, look::audit);
        report.tasks().stream()
                .flatMap(task -> task.secrets().stream())
                .flatMap(secret -> secret.sources().stream())
                // A certificate that was found in a file has that file's absolute path as its source.
                .filter(source -> !source.kind().equals(Words.of(CredentialCheck.Kind.INJECTED))
                        && !source.source().startsWith("/"))
                .forEach(source -> sources.add(source.source()));
        return checks(report, account.stack().isPresent() ? "the audit function" : "these credentials");
    }

    static List<Check> checks(Report report, String who) {
        List<Check> checks = new ArrayList<>();
        report.gaps().stream()
                .limit(MOST_SHOWN)
                .forEach(gap -> checks.add(Check.fail("rights", who + ", in " + gap.cluster() + ": " + gap.detail())));
        if (report.gaps().isEmpty()) {
            checks.add(Check.ok(
                    "rights", who + " read " + Text.count(report.coverage().tasks(), "task") + " from ECS"));
        }
        if (report.tasks().stream().noneMatch(TaskReport::optedIn)) {
            checks.add(Check.warn("sources", "no task is watched, so nothing would be restarted; " + OptIn.ADVICE));
            return checks;
        }
        List<String> unreachable = details(report, Reason.SOURCE_UNREACHABLE);
        unreachable.forEach(detail -> checks.add(Check.fail("sources", detail)));
        if (unreachable.isEmpty()) {
            checks.add(Check.ok("sources", "the source of every watched secret answered " + who));
        }
        details(report, Reason.BAD_CONFIG).forEach(detail -> checks.add(Check.warn("labels", detail)));
        details(report, Reason.NO_EVIDENCE).forEach(detail -> checks.add(Check.warn("receipts", detail)));
        return checks;
    }

    /** Each distinct message with the services that it concerns, and a count of any beyond the first few. */
    private static List<String> details(Report report, Reason reason) {
        Map<String, Set<String>> services = new LinkedHashMap<>();
        for (TaskReport task : report.tasks()) {
            task.findings().stream()
                    .filter(finding -> finding.reason().equals(Words.of(reason)))
                    .forEach(finding -> services.computeIfAbsent(finding.detail(), key -> new TreeSet<>())
                            .add(task.cluster() + "/"
                                    + Objects.requireNonNullElse(task.service(), Text.shortId(task.taskArn()))));
        }
        List<String> lines = new ArrayList<>();
        services.entrySet().stream()
                .limit(MOST_SHOWN)
                .forEach(each -> lines.add(Text.some(each.getValue(), 2) + ": " + each.getKey()));
        if (services.size() > MOST_SHOWN) {
            lines.add("and " + (services.size() - MOST_SHOWN) + " more; see: leasewatch audit");
        }
        return lines;
    }
}
