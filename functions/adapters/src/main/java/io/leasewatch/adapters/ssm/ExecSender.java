package io.leasewatch.adapters.ssm;

import io.leasewatch.adapters.aws.SingleAttempt;
import io.leasewatch.adapters.ssm.channel.ChannelException;
import io.leasewatch.adapters.ssm.channel.DataChannel;
import io.leasewatch.adapters.ssm.channel.DataKeys;
import io.leasewatch.adapters.ssm.channel.Dialer;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.reload.Command;
import io.leasewatch.core.reload.Outcome;
import io.leasewatch.core.reload.ReloadSender;
import io.leasewatch.core.reload.ReloadTarget;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.ecs.model.Session;
import software.amazon.awssdk.services.kms.KmsClient;
import software.amazon.awssdk.services.ssm.SsmClient;

/** Runs a command through ECS Exec, and stays attached until it ends: the result can't be fetched later. */
final class ExecSender implements ReloadSender {
    private static final Duration CALL_LIMIT = Duration.ofSeconds(15);
    /** The agent gives a handshake 15 seconds. */
    private static final Duration START_LIMIT = Duration.ofSeconds(20);
    /** How long after its timeout a command's verdict may still arrive. */
    private static final Duration VERDICT_GRACE = Duration.ofSeconds(5);

    private static final Duration CLOSE_LIMIT = Duration.ofSeconds(2);
    private static final Map<String, String> FIXES = Map.of(
            "AccessDeniedException", "set the stack's EnableExec in enforce mode",
            "TargetNotConnectedException",
                    "its agent is starting, has two sessions open, lacks ssmmessages rights, or its container has restarted in place",
            "InvalidParameterException", "the task is not running, or was started without enableExecuteCommand");

    private final Supplier<EcsClient> ecs;
    private final Supplier<SsmClient> ssm;
    private final Supplier<KmsClient> kms;
    private final Dialer dialer;

    ExecSender(
            Supplier<EcsClient> ecs,
            Supplier<SsmClient> ssm,
            Supplier<KmsClient> kms,
            AwsCredentialsProvider credentials,
            Region region) {
        this.ecs = ecs;
        this.ssm = ssm;
        this.kms = kms;
        this.dialer = new Dialer(credentials, region);
    }

    @Override
    public Outcome send(ReloadTarget destination, Command command, Duration timeLimit) {
        Countdown last = Countdown.in(timeLimit);
        // The last of the time is kept for freeing the session.
        Countdown deadline =
                Countdown.in(timeLimit.minusMillis(Math.min(timeLimit.toMillis() / 4, CLOSE_LIMIT.toMillis())));
        String marker = UUID.randomUUID().toString();
        Session session;
        try {
            session = ecs.get()
                    .executeCommand(request -> request.cluster(destination.cluster())
                            .task(destination.taskArn())
                            .container(destination.container())
                            .interactive(true)
                            .command(ExecLine.of(command, marker))
                            .overrideConfiguration(
                                    SingleAttempt.once(deadline.orIn(CALL_LIMIT).left())))
                    .session();
        } catch (RuntimeException failure) {
            return StartFailures.outcome("ExecuteCommand", failure, FIXES);
        }
        if (session == null) {
            return Outcome.unknown("ExecuteCommand named no session");
        }

        // From here on it may have run: without a handshake, the agent does not wait for a client.
        var transcript = new Transcript(marker);
        boolean closed = false;
        try (DataChannel channel = dialer.open(
                session.streamUrl(),
                session.tokenValue(),
                dataKeys(destination, session, deadline),
                deadline.orIn(CALL_LIMIT).left())) {
            Outcome outcome = follow(channel, transcript, command, deadline);
            closed = channel.closed();
            return outcome;
        } catch (ChannelException failure) {
            return transcript
                    .outcome()
                    .orElseGet(() -> failure.beforeStart()
                            ? Outcome.neverStarted(failure.reason())
                            : Outcome.unknown(failure.reason()));
        } catch (RuntimeException failure) {
            String kind = failure.getClass().getSimpleName();
            return transcript.outcome().orElseGet(() -> Outcome.unknown("the session broke (" + kind + ")"));
        } finally {
            if (!closed) {
                terminate(session, last.orIn(CALL_LIMIT));
            }
        }
    }

    @Override
    public Outcome collect(ReloadTarget destination, String ticket) {
        return Outcome.unknown("ECS Exec keeps no result to collect");
    }

    private static Outcome follow(DataChannel channel, Transcript transcript, Command command, Countdown deadline)
            throws ChannelException {
        read(channel, transcript, deadline.orIn(START_LIMIT), transcript::started);
        if (transcript.started()) {
            Countdown due = deadline.orIn(command.timeout().plus(VERDICT_GRACE));
            read(channel, transcript, due, () -> transcript.outcome().isPresent());
        }
        if (transcript.outcome().isPresent()) {
            read(channel, transcript, deadline.orIn(CLOSE_LIMIT), () -> false);
            return transcript.outcome().get();
        }
        if (!channel.closed()) {
            return Outcome.unknown("the session gave no exit status in the time we had, and was ended");
        }
        return !transcript.started() && channel.couldNotStart()
                ? Outcome.neverStarted("ECS Exec could not start /bin/sh, which the image needs on this route")
                : Outcome.unknown("the session closed without the exit status");
    }

    private static void read(DataChannel channel, Transcript transcript, Countdown deadline, BooleanSupplier done)
            throws ChannelException {
        while (!done.getAsBoolean() && !channel.closed() && !deadline.passed()) {
            transcript.append(channel.read(deadline.left()));
        }
    }

    /** The agent decrypts the key under this same context, so each part is spelled as it spells it. */
    private DataKeys dataKeys(ReloadTarget destination, Session session, Countdown deadline) {
        String taskId = Task.idOf(destination.taskArn());
        return (keyId, challenge) -> {
            var context = new HashMap<String, String>();
            context.put("aws:ssm:SessionId", session.sessionId());
            context.put(
                    "aws:ssm:TargetId", "ecs:" + destination.cluster() + "_" + taskId + "_" + destination.runtimeId());
            if (!challenge.isEmpty()) {
                context.put("aws:ssm:RandomChallenge", challenge);
            }
            var key = kms.get()
                    .generateDataKey(request -> request.keyId(keyId)
                            .numberOfBytes(DataKeys.BYTES)
                            .encryptionContext(context)
                            .overrideConfiguration(call -> call.apiCallTimeout(
                                    deadline.orIn(CALL_LIMIT).left())));
            return new DataKeys.Key(key.plaintext(), key.ciphertextBlob());
        };
    }

    /** A container takes two sessions, so one left open would soon shut out both us and its operators. */
    private void terminate(Session session, Countdown deadline) {
        try {
            ssm.get()
                    .terminateSession(request -> request.sessionId(session.sessionId())
                            .overrideConfiguration(call -> call.apiCallTimeout(deadline.left())));
        } catch (RuntimeException ignored) {
            // The outcome stands. The session ends with its command, or at the idle timeout.
        }
    }
}
