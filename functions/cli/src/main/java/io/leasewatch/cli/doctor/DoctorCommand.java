package io.leasewatch.cli.doctor;

import io.leasewatch.cli.account.Account;
import io.leasewatch.cli.account.AccountCommand;
import io.leasewatch.cli.account.Clusters;
import io.leasewatch.cli.account.Stack;
import io.leasewatch.cli.terminal.Terminal;
import io.leasewatch.cli.terminal.Text;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Checks everything that an audit and a sweep depend on. */
@Command(
        name = "doctor",
        description = {
            "Check that leasewatch is set up correctly.",
            "It checks your AWS credentials, the stack and its table, the permissions in AWS, and the connection and policy in Vault. It says how to fix each failure. It changes nothing, and reads no secret. Exits 1 if a check fails."
        },
        footer = "  leasewatch doctor --stack leasewatch")
public final class DoctorCommand extends AccountCommand {
    @Mixin
    private Clusters clusters = new Clusters();

    @Override
    protected int run(Account given, Terminal terminal) {
        boolean kv1 = Stream.of("LEASEWATCH_KV1_KEY", "LEASEWATCH_KV1_KEY_ARN")
                .anyMatch(key -> given.plain().configuration().get(key).isPresent());
        // With a key, the trial audit would read KV v1 values.
        Account account = given.with("LEASEWATCH_KV1_KEY", "").with("LEASEWATCH_KV1_KEY_ARN", "");
        var list = new Checklist(terminal.out());
        var trial = new TrialAudit(account, clusters.names(), terminal);

        boolean aws = list.one("credentials", () -> {
            String region = account.plain().region();
            return Check.ok("credentials", account.caller() + " in " + region);
        });
        if (aws && new StackChecks(account, list).run()) {
            if (account.stack().filter(Stack::keepsOnlyVaultsLog).isEmpty()) {
                list.several("rights", trial::run);
            }
        } else {
            list.add(Check.skip("rights", "fix the failure above first"));
        }
        new VaultChecks(account, list).run(trial.sources(), kv1);

        long failures = list.count(Check.Status.FAIL);
        terminal.out().blank();
        terminal.out()
                .line("%s, %s, %d skipped"
                        .formatted(
                                Text.count(failures, "failure"),
                                Text.count(list.count(Check.Status.WARN), "warning"),
                                list.count(Check.Status.SKIP)));
        return failures == 0 ? 0 : 1;
    }
}
