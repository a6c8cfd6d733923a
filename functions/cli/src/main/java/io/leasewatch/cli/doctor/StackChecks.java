package io.leasewatch.cli.doctor;

import io.leasewatch.adapters.Version;
import io.leasewatch.adapters.aws.AwsErrors;
import io.leasewatch.cli.account.Account;
import io.leasewatch.cli.account.Stack;
import io.leasewatch.cli.terminal.Text;
import io.leasewatch.core.check.StoredState;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.state.StackState;
import io.leasewatch.core.state.Store;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;

/** The stack, its table, its last sweep and its dead-letter queues. */
record StackChecks(Account account, Checklist list) {
    /** The schedule's minute and the default timeout, with room to spare. */
    private static final Duration OVERDUE = Duration.ofMinutes(5);

    /** Returns whether the stack and the table are usable, as far as either was named. */
    boolean run() {
        if (account.stackName().isPresent() && !list.one("stack", this::stack)) {
            return false;
        }
        if (account.stack().filter(Stack::keepsOnlyVaultsLog).isPresent()) {
            new VaultLogChecks(account, list).run();
            return true;
        }
        boolean usable = true;
        if (!account.connections().hasTable()) {
            list.add(Check.skip("table", "none is named; pass --stack, or set LEASEWATCH_TABLE"));
        } else if (list.one("table", this::table)) {
            list.one(
                    "last sweep",
                    () -> lastSweep(
                            account.store().memory(), account.store().contents().bookmark() != null, Instant.now()));
            account.connections().store().release().ifPresent(release -> list.add(versions(release, Version.CURRENT)));
            new VaultLogChecks(account, list).run();
            list.one("actions", this::actions);
            list.one("pauses", this::pauses);
        } else {
            usable = false;
        }
        account.stack()
                .ifPresentOrElse(
                        stack -> {
                            list.one(
                                    "dead letters",
                                    () -> deadLetters(
                                            stack,
                                            "ReceiptDeadLetters",
                                            "fix the error that the receive function's log shows, then purge the queue"));
                            list.one(
                                    "dead letters",
                                    () -> deadLetters(
                                            stack,
                                            "WakeDeadLetters",
                                            "fix the error that the sweep function's log shows, then purge the queue"));

                            list.one(
                                    "dead letters",
                                    () -> deadLetters(
                                            stack,
                                            "NotifyDeadLetters",
                                            "fix the error that the notify function's log shows, then invoke that function with {}"));
                        },
                        () -> list.add(Check.skip("dead letters", "pass --stack to check them")));
        return usable;
    }

    private Check stack() {
        Stack stack = account.stack().orElseThrow();
        if (!stack.keepsOnlyVaultsLog()) {
            stack.output("TableName");
        }
        String state = stack.name() + " is " + stack.status();
        return stack.status().matches("(CREATE|UPDATE|IMPORT)_COMPLETE")
                ? Check.ok("stack", state)
                : Check.warn("stack", state + "; see its events in CloudFormation");
    }

    private Check table() {
        String name = account.connections().table().name();
        List<Store.Stored> services =
                StoredState.read(account.store()).services().values().stream().toList();
        return services.stream()
                .filter(stored -> stored.problem() != null)
                .findFirst()
                .map(stored -> Check.warn("table", stored.state().id() + ": " + stored.problem()))
                .orElseGet(() -> Check.ok("table", name + " can be read"));
    }

    static Check lastSweep(StackState memory, boolean unfinished, Instant now) {
        Instant last = memory.lastSweep();
        Settings settings = memory.deployed();
        String fix = "check the sweep function's schedule and its log";
        if (last == null || settings == null) {
            return Check.fail("last sweep", "the stack has completed none; wait a minute if it is new, or " + fix);
        }
        if (now.isAfter(last.plus(OVERDUE))) {
            return Check.fail("last sweep", "the last began " + Text.relative(last, now) + "; " + fix);
        }
        if (unfinished) {
            return Check.warn(
                    "last sweep",
                    "it ran out of time before every task was checked; raise SweepTimeout, SweepMemory or EcsRateShare");
        }
        return Check.ok(
                "last sweep",
                Text.relative(last, now) + ", in " + (settings.enforcing() ? "enforce" : "observe") + " mode");
    }

    static Check versions(String stack, String commandLine) {
        return stack.equals(commandLine)
                ? Check.ok("version", "the stack and the command line are both " + stack)
                : Check.warn(
                        "version",
                        "the stack is %s, and the command line is %s; upgrade the older one"
                                .formatted(stack, commandLine));
    }

    /** The rights to act can't be tried without acting, so this goes by what came of using them. */
    private Check actions() {
        Instant now = Instant.now();
        List<Event> events = account.connections().eventStore().history(now.minus(Duration.ofDays(1)), now);
        List<Event> failed = events.stream()
                .filter(event -> event.type() == Event.Type.ACTION_FAILED)
                .toList();
        if (!failed.isEmpty()) {
            Event last = failed.get(failed.size() - 1);
            return Check.warn(
                    "actions",
                    "%d failed in the last day, the latest in %s: %s; see: leasewatch history"
                            .formatted(failed.size(), last.service(), last.detail()));
        }
        long taken = events.stream()
                .filter(event -> event.type() == Event.Type.ACTION_TAKEN)
                .count();
        return taken == 0
                ? Check.skip("actions", "none in the last day, so the permissions to restart and reload are untested")
                : Check.ok("actions", taken + " in the last day, and none failed");
    }

    private Check pauses() {
        Instant now = Instant.now();
        long pauses = account.store().controls().stream()
                .filter(control -> control.kind() == Control.Kind.PAUSE && !Times.reached(control.until(), now))
                .count();
        return pauses == 0
                ? Check.ok("pauses", "none is in force")
                : Check.warn("pauses", pauses + " in force; see: leasewatch controls");
    }

    private Check deadLetters(Stack stack, String queue, String fix) {
        String url = stack.output(queue + "Url");
        var depth = QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES;
        long messages = Long.parseLong(AwsErrors.call(
                "sqs:GetQueueAttributes",
                () -> account.plain()
                        .client(SqsClient.builder())
                        .getQueueAttributes(request -> request.queueUrl(url).attributeNames(depth))
                        .attributes()
                        .getOrDefault(depth, "0")));
        return messages == 0
                ? Check.ok("dead letters", queue + " is empty")
                : Check.fail("dead letters", queue + " holds " + Text.count(messages, "message") + "; " + fix);
    }
}
