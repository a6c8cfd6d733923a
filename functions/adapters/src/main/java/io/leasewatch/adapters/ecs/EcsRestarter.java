package io.leasewatch.adapters.ecs;

import io.leasewatch.adapters.aws.AwsErrors;
import io.leasewatch.adapters.aws.Batches;
import io.leasewatch.adapters.aws.SingleAttempt;
import io.leasewatch.core.call.Workers;
import io.leasewatch.core.fleet.Restarter;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.reload.Outcome;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Supplier;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.ecs.model.ClientException;
import software.amazon.awssdk.services.ecs.model.ProtectedTask;
import software.amazon.awssdk.services.ecs.model.UpdateTaskProtectionRequest;
import software.amazon.awssdk.services.ecs.model.UpdateTaskProtectionResponse;

/** Makes the calls that replace tasks. The SDK retries only those about protection, which are safe to repeat. */
public final class EcsRestarter implements Restarter {
    private static final int LONGEST_REASON = 255;

    private static final String UPDATE_SERVICE = "ecs:UpdateService";
    private static final String PROTECT = "ecs:UpdateTaskProtection";

    private final Supplier<EcsClient> ecs;

    public EcsRestarter(Supplier<EcsClient> ecs) {
        this.ecs = ecs;
    }

    @Override
    public Outcome redeploy(ServiceId service) {
        return outcomeOf(
                UPDATE_SERVICE,
                () -> ecs.get()
                        .updateService(request -> request.cluster(service.cluster())
                                .service(service.name())
                                .forceNewDeployment(true)
                                .overrideConfiguration(SingleAttempt.once())));
    }

    @Override
    public Outcome stop(String cluster, String taskArn, String reason) {
        String shortReason = reason.substring(0, Math.min(reason.length(), LONGEST_REASON));
        return outcomeOf(
                "ecs:StopTask",
                () -> ecs.get()
                        .stopTask(request -> request.cluster(cluster)
                                .task(taskArn)
                                .reason(shortReason)
                                .overrideConfiguration(SingleAttempt.once())));
    }

    @Override
    public Outcome scale(ServiceId service, int count) {
        return outcomeOf(
                UPDATE_SERVICE,
                () -> ecs.get()
                        .updateService(request -> request.cluster(service.cluster())
                                .service(service.name())
                                .desiredCount(count)
                                .overrideConfiguration(SingleAttempt.once())));
    }

    @Override
    public Protected protect(String cluster, List<String> taskArns, Duration length) {
        return update(
                taskArns,
                request -> request.cluster(cluster)
                        .protectionEnabled(true)
                        .expiresInMinutes(Math.toIntExact(length.toMinutes())));
    }

    @Override
    public Outcome release(String cluster, List<String> taskArns) {
        return update(taskArns, request -> request.cluster(cluster).protectionEnabled(false))
                .outcome();
    }

    @Override
    public Map<String, Instant> protections(String cluster, List<String> taskArns) {
        return new Protections(ecs, Workers.SERIAL, Clock.systemUTC()).of(cluster, taskArns);
    }

    private Protected update(List<String> taskArns, Consumer<UpdateTaskProtectionRequest.Builder> change) {
        Set<Instant> ends = new TreeSet<>();
        Set<String> refusals = new TreeSet<>();
        Outcome outcome = outcomeOf(PROTECT, () -> {
            for (List<String> batch : Batches.of(taskArns, Protections.TASKS_A_CALL)) {
                UpdateTaskProtectionResponse reply =
                        ecs.get().updateTaskProtection(request -> change.accept(request.tasks(batch)));
                reply.protectedTasks().stream()
                        .map(ProtectedTask::expirationDate)
                        .filter(Objects::nonNull)
                        .forEach(ends::add);
                reply.failures().forEach(failure -> refusals.add(String.valueOf(failure.reason())));
            }
        });
        // A task that has gone needs no protection.
        refusals.remove("MISSING");
        return new Protected(
                refusals.isEmpty()
                        ? outcome
                        : new Outcome(
                                Outcome.Status.FAILED,
                                PROTECT + " failed with " + String.join(", ", refusals),
                                null,
                                null,
                                null),
                ends);
    }

    private static Outcome outcomeOf(String action, Runnable call) {
        try {
            call.run();
            return Outcome.exited(0, "");
        } catch (AwsServiceException e) {
            String why = AwsErrors.unavailable(action, e).why();
            if (e instanceof ClientException && action.equals(UPDATE_SERVICE)) {
                why += "; if the service's task definition is deregistered, deploy an active revision";
            }
            if (e.isThrottlingException()) {
                return Outcome.neverStarted(why);
            }
            return e.statusCode() / 100 == 4
                    ? new Outcome(Outcome.Status.FAILED, why, null, null, null)
                    : Outcome.unknown(why);
        } catch (SdkException e) {
            String why = AwsErrors.unavailable(action, e).why();
            return SingleAttempt.neverSent(e) ? Outcome.neverStarted(why) : Outcome.unknown(why);
        } catch (UncheckedIOException e) {
            return Outcome.unknown("no answer to " + action);
        }
    }
}
