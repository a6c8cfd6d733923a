package io.leasewatch.adapters.ecs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.leasewatch.core.call.Workers;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.exception.ApiCallTimeoutException;
import software.amazon.awssdk.services.iam.IamClient;
import software.amazon.awssdk.services.iam.model.GetRoleRequest;
import software.amazon.awssdk.services.iam.model.GetRoleResponse;
import software.amazon.awssdk.services.iam.model.NoSuchEntityException;

/** No receipt is found without its role's id, so IAM's silence must not take away the ids that are known. */
class RoleIdsTest {
    private static final String ROLE = "arn:aws:iam::123456789012:role/app";

    private Instant now = Instant.EPOCH;
    private Supplier<String> answer = () -> "FIRST";

    private final IamClient iam = new IamClient() {
        @Override
        public GetRoleResponse getRole(GetRoleRequest request) {
            return GetRoleResponse.builder()
                    .role(role -> role.roleId(answer.get()))
                    .build();
        }

        @Override
        public String serviceName() {
            return SERVICE_NAME;
        }

        @Override
        public void close() {}
    };

    private final EcsFleet fleet = new EcsFleet(
            () -> {
                throw new AssertionError("ECS is not needed");
            },
            () -> iam,
            null,
            null,
            Workers.SERIAL,
            ((InstantSource) () -> now).withZone(ZoneOffset.UTC));

    @Test
    void theLastIdStandsUntilIamAnswersAgain() {
        assertThat(anHourLater(() -> "FIRST")).isEqualTo("FIRST");
        assertThat(anHourLater(() -> {
                    throw ApiCallTimeoutException.create(1);
                }))
                .isEqualTo("FIRST");
        assertThat(anHourLater(() -> "SECOND")).isEqualTo("SECOND");
        assertThatThrownBy(() -> anHourLater(() -> {
                    throw NoSuchEntityException.builder().build();
                }))
                .hasMessageContaining("does not exist");
    }

    private String anHourLater(Supplier<String> next) {
        now = now.plus(Duration.ofHours(1));
        answer = next;
        return fleet.roleId(ROLE);
    }
}
