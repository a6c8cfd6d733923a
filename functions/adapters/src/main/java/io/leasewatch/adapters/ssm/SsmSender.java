package io.leasewatch.adapters.ssm;

import io.leasewatch.core.call.Deadline;
import io.leasewatch.core.reload.Command;
import io.leasewatch.core.reload.Outcome;
import io.leasewatch.core.reload.ReloadSender;
import io.leasewatch.core.reload.ReloadTarget;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.kms.KmsClient;
import software.amazon.awssdk.services.ssm.SsmClient;

/** Sends each command by its destination's route. */
public final class SsmSender implements ReloadSender {
    private final ReloadSender runCommand;
    private final ReloadSender exec;

    /**
     * The suppliers are asked at each use and never before, so they should keep the client that they make.
     *
     * @param document the name of the stack's Run Command document, if it has one
     */
    public SsmSender(
            Supplier<SsmClient> ssm,
            Supplier<EcsClient> ecs,
            Supplier<KmsClient> kms,
            AwsCredentialsProvider credentials,
            Region region,
            @Nullable String document) {
        this.runCommand = new RunCommandSender(ssm, document);
        this.exec = new ExecSender(ecs, ssm, kms, credentials, region);
    }

    @Override
    public Outcome send(ReloadTarget destination, Command command, Duration timeLimit) {
        Duration left = Deadline.current().left(timeLimit);
        if (left.toMillis() <= 0) {
            return Outcome.neverStarted("no time was left to send it");
        }
        if (command instanceof Command.Script script) {
            if (script.arguments().isEmpty()) {
                return Outcome.neverStarted("the script is empty; name a program in leasewatch.change-script");
            }
            if (script.arguments().stream().anyMatch(argument -> argument.indexOf('\0') >= 0)) {
                return Outcome.neverStarted("no program can take a NUL; remove it from leasewatch.change-script");
            }
        }
        return senderTo(destination).send(destination, command, left);
    }

    @Override
    public Outcome collect(ReloadTarget destination, String ticket) {
        return senderTo(destination).collect(destination, ticket);
    }

    private ReloadSender senderTo(ReloadTarget destination) {
        return switch (destination.route()) {
            case RUN_COMMAND -> runCommand;
            case EXEC -> exec;
            case ORDER -> throw new IllegalArgumentException("an order does not go by Systems Manager");
        };
    }
}
