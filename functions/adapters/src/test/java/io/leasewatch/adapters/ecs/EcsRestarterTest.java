package io.leasewatch.adapters.ecs;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.fleet.Restarter;
import io.leasewatch.core.reload.Outcome;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.ecs.model.Failure;
import software.amazon.awssdk.services.ecs.model.GetTaskProtectionRequest;
import software.amazon.awssdk.services.ecs.model.GetTaskProtectionResponse;
import software.amazon.awssdk.services.ecs.model.ProtectedTask;
import software.amazon.awssdk.services.ecs.model.UpdateTaskProtectionRequest;
import software.amazon.awssdk.services.ecs.model.UpdateTaskProtectionResponse;

class EcsRestarterTest {
    private static final Instant END = Instant.parse("2999-01-01T00:00:00.123Z");
    private static final List<String> TASKS =
            IntStream.range(0, 25).mapToObj(i -> "task/" + i).toList();

    private final List<UpdateTaskProtectionRequest> requests = new ArrayList<>();
    private final List<Failure> failures = new ArrayList<>();
    private int answers = Integer.MAX_VALUE;

    private final Restarter restarter = new EcsRestarter(() -> new EcsClient() {
        @Override
        public UpdateTaskProtectionResponse updateTaskProtection(UpdateTaskProtectionRequest request) {
            requests.add(request);
            if (requests.size() > answers) {
                throw SdkClientException.create("the connection was reset");
            }
            return UpdateTaskProtectionResponse.builder()
                    .protectedTasks(task(request.tasks().get(0), true, END.plusSeconds(requests.size())))
                    .failures(failures)
                    .build();
        }

        @Override
        public GetTaskProtectionResponse getTaskProtection(GetTaskProtectionRequest request) {
            return GetTaskProtectionResponse.builder()
                    .protectedTasks(
                            task("on", true, END),
                            task("off", false, null),
                            task("lapsed", true, Instant.EPOCH),
                            task("endless", true, null))
                    .failures(Failure.builder()
                            .arn("standalone")
                            .reason("TASK_NOT_VALID")
                            .build())
                    .build();
        }

        @Override
        public String serviceName() {
            return SERVICE_NAME;
        }

        @Override
        public void close() {}
    });

    private static ProtectedTask task(String arn, boolean enabled, Instant end) {
        return ProtectedTask.builder()
                .taskArn(arn)
                .protectionEnabled(enabled)
                .expirationDate(end)
                .build();
    }

    @Test
    void protectsTenTasksACallAndKeepsTheEndsThatItLearnedBeforeOneFailed() {
        answers = 2;

        Restarter.Protected result = restarter.protect("prod", TASKS, ofMinutes(5));

        assertThat(requests).map(request -> request.tasks().size()).containsExactly(10, 10, 5);
        assertThat(requests).allMatch(request -> request.protectionEnabled() && request.expiresInMinutes() == 5);
        assertThat(result.outcome().status()).isEqualTo(Outcome.Status.UNKNOWN);
        assertThat(result.ends()).containsExactly(END.plusSeconds(1), END.plusSeconds(2));
    }

    @ParameterizedTest
    @CsvSource({"MISSING, DELIVERED", "DEPLOYMENT_BLOCKED, FAILED"})
    void aFailureForOneTaskIsARefusalUnlessThatTaskHasGone(String reason, Outcome.Status status) {
        failures.add(Failure.builder().arn("task/1").reason(reason).build());

        assertThat(restarter.release("prod", TASKS).status()).isEqualTo(status);
        assertThat(requests).hasSize(3).noneMatch(UpdateTaskProtectionRequest::protectionEnabled);
    }

    @Test
    void aTaskOfWhichEcsSaysNothingCountsAsProtectedForEver() {
        assertThat(restarter.protections("prod", List.of("on", "off", "lapsed", "endless", "standalone", "omitted")))
                .isEqualTo(Map.of("on", END, "endless", Instant.MAX, "omitted", Instant.MAX));
    }
}
