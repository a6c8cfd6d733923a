package io.leasewatch.adapters.ssm;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import io.leasewatch.adapters.aws.SingleAttempt;
import io.leasewatch.core.reload.Command;
import io.leasewatch.core.reload.Outcome;
import io.leasewatch.core.reload.ReloadSender;
import io.leasewatch.core.reload.ReloadTarget;
import java.time.Duration;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.ssm.SsmClient;

/** Has the task's host run the stack's own document. The ticket is the command's id. */
final class RunCommandSender implements ReloadSender {
    /** The least that SendCommand allows. A command that has not started by then never will. */
    private static final int DELIVERY_SECONDS = 30;

    private static final Duration CALL_LIMIT = Duration.ofSeconds(10);
    private static final Duration BRIEF_WAIT = Duration.ofSeconds(3);
    private static final Duration FIRST_PAUSE = Duration.ofMillis(300);
    private static final Map<String, String> FIXES = Map.of(
            "AccessDeniedException", "tag the host leasewatch=true, and set EnableRunCommand in enforce mode",
            "InvalidInstanceId", "check that the host's SSM agent is running and registered",
            "InvalidDocument", "check that LEASEWATCH_RUN_COMMAND_DOCUMENT names the stack's document",
            "InvalidParameters", "the document does not take this container or command");

    private record Poll(Outcome outcome, Duration pause) {}

    private final Supplier<SsmClient> ssm;
    private final @Nullable String document;

    RunCommandSender(Supplier<SsmClient> ssm, @Nullable String document) {
        this.ssm = ssm;
        this.document = document;
    }

    @Override
    public Outcome send(ReloadTarget destination, Command command, Duration timeLimit) {
        if (document == null || document.isBlank()) {
            return Outcome.neverStarted("Run Command is off; set the stack's EnableRunCommand to true");
        }
        if (destination.address() == null) {
            return Outcome.neverStarted("the task has no host for Run Command to reach");
        }
        Countdown deadline = Countdown.in(timeLimit);
        String ticket;
        try {
            ticket = ssm.get()
                    .sendCommand(request -> request.documentName(document)
                            .instanceIds(destination.address())
                            .parameters(ReloadDocument.parameters(destination, command))
                            .timeoutSeconds(DELIVERY_SECONDS)
                            .comment("leasewatch reload")
                            .overrideConfiguration(
                                    SingleAttempt.once(deadline.orIn(CALL_LIMIT).left())))
                    .command()
                    .commandId();
        } catch (RuntimeException failure) {
            return StartFailures.outcome("SendCommand", failure, FIXES);
        }
        return await(destination, ticket, deadline.orIn(BRIEF_WAIT));
    }

    @Override
    public Outcome collect(ReloadTarget destination, String ticket) {
        return ask(destination, ticket, CALL_LIMIT);
    }

    /** Asks after each pause, doubling it, for as long as the next pause ends before the deadline. */
    private Outcome await(ReloadTarget destination, String ticket, Countdown deadline) {
        RetryPolicy<Poll> whilePending = RetryPolicy.<Poll>builder()
                .handleResultIf(poll -> poll.outcome().status() == Outcome.Status.PENDING
                        && deadline.left().compareTo(poll.pause()) > 0)
                .withDelayFn(attempt -> attempt.getLastResult().pause())
                .withMaxAttempts(-1)
                .build();
        try {
            return Failsafe.with(whilePending)
                    .get(attempt -> attempt.isFirstAttempt()
                            ? new Poll(Outcome.pending(ticket), FIRST_PAUSE)
                            : new Poll(
                                    ask(destination, ticket, deadline.left()),
                                    attempt.getLastResult().pause().multipliedBy(2)))
                    .outcome();
        } catch (FailsafeException interrupted) {
            return Outcome.pending(ticket);
        }
    }

    private Outcome ask(ReloadTarget destination, String ticket, Duration limit) {
        try {
            var invocation = ssm.get()
                    .getCommandInvocation(request -> request.commandId(ticket)
                            .instanceId(destination.address())
                            .overrideConfiguration(SingleAttempt.once(limit)));
            return ReloadDocument.outcome(invocation).orElseGet(() -> Outcome.pending(ticket));
        } catch (RuntimeException unanswered) {
            // A new invocation "does not exist" at first, and no other failure says anything about the command.
            return Outcome.pending(ticket);
        }
    }
}
