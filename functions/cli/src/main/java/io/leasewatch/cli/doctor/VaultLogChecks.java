package io.leasewatch.cli.doctor;

import io.leasewatch.adapters.aws.AwsErrors;
import io.leasewatch.cli.account.Account;
import io.leasewatch.cli.account.Stack;
import io.leasewatch.cli.terminal.Text;
import io.leasewatch.core.text.Words;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.cloudwatchlogs.CloudWatchLogsClient;
import software.amazon.awssdk.services.cloudwatchlogs.model.ResourceNotFoundException;

/** Whether Vault's audit log reaches the stack. */
record VaultLogChecks(Account account, Checklist list) {
    private static final String SUBSCRIPTION = "subscription";
    private static final String LOG = "vault log";

    /** An Agent reads each KV secret every five minutes, so a Vault that tasks use is seldom quiet for this long. */
    private static final Duration QUIET = Duration.ofMinutes(15);

    void run() {
        account.stack()
                .filter(stack -> stack.outputs().containsKey("VaultLogSubscription"))
                .ifPresent(stack -> list.one(SUBSCRIPTION, () -> subscription(stack)));
        account.connections()
                .vaultLog()
                .ifPresent(log -> list.one(LOG, () -> newest(log.activity().newest(), Instant.now())));
    }

    private Check subscription(Stack stack) {
        String group = stack.parameters().getOrDefault("VaultAuditLogGroup", "");
        String name = stack.output("VaultLogSubscription");
        boolean found = AwsErrors.call("logs:DescribeSubscriptionFilters", () -> {
            try (CloudWatchLogsClient client = account.plain().client(CloudWatchLogsClient.builder())) {
                return client
                        .describeSubscriptionFilters(request -> request.logGroupName(group))
                        .subscriptionFilters()
                        .stream()
                        .anyMatch(filter -> filter.filterName().equals(name));
            } catch (ResourceNotFoundException e) {
                return false;
            }
        });
        return found
                ? Check.ok(SUBSCRIPTION, "the stack subscribes to " + group)
                : Check.fail(
                        SUBSCRIPTION,
                        "the stack's subscription to " + Words.quote(group) + " is gone; deploy with"
                                + (stack.keepsOnlyVaultsLog()
                                        ? " another group in VaultAuditLogGroup"
                                        : " VaultAuditLogGroup empty")
                                + ", then with this group, and then run: leasewatch backfill");
    }

    static Check newest(@Nullable Instant newest, Instant now) {
        String fix = "unless no task uses Vault, check the audit device, the shipper and the log function's own log";
        if (newest == null) {
            return Check.warn(LOG, "no entry has arrived yet; " + fix);
        }
        String age = "the newest entry was written " + Text.relative(newest, now);
        return now.isAfter(newest.plus(QUIET)) ? Check.warn(LOG, age + "; " + fix) : Check.ok(LOG, age);
    }
}
