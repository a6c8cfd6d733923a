package io.leasewatch.adapters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.leasewatch.adapters.StallingServer.Stall;
import io.leasewatch.core.Unavailable;
import io.leasewatch.core.call.Deadline;
import io.leasewatch.core.fleet.Restarter;
import io.leasewatch.core.reload.Outcome;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Without a deadline, each of these calls lasts 40 seconds, or never ends. */
@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class AwsDeadlineTest {
    @ParameterizedTest
    @EnumSource
    void aCallEndsAtTheDeadlineWhereverTheReplyStalls(Stall stall) throws IOException {
        try (var aws = new StallingServer(stall)) {
            Connections connections = connections(aws, 50);

            aws.callWithDeadlines(
                    () -> assertThatThrownBy(() -> connections.store().memory())
                            .isInstanceOf(Unavailable.class)
                            .hasMessageContaining("no answer to dynamodb:Query"));

            assertThat(Thread.interrupted()).isFalse();
        }
    }

    @Test
    void theDeadlineFollowsWorkToOtherThreadsAndEndsItsWaitForTheRateLimit() throws IOException {
        try (var aws = new StallingServer(Stall.TRICKLING)) {
            Connections connections = connections(aws, 1);
            List<String> names = IntStream.range(0, 40).mapToObj(i -> "s" + i).toList();

            aws.callWithDeadlines(() -> connections
                    .workers()
                    .each(
                            names,
                            names.size(),
                            name -> assertThatThrownBy(() -> connections.fleet().services("prod", List.of(name)))
                                    .isInstanceOf(Unavailable.class)));
        }
    }

    @Test
    void aRemedyThatIsCutOffMayHaveRunAndIsNotSentAgain() throws IOException {
        try (var aws = new StallingServer(Stall.TRICKLING)) {
            Restarter restarter = connections(aws, 50).ports().restarter();

            aws.callWithDeadlines(() ->
                    assertThat(restarter.stop("prod", "task", "stale").status()).isEqualTo(Outcome.Status.UNKNOWN));

            assertThat(aws.requests()).isEqualTo(1);
        }
    }

    @Test
    void nothingIsSentAfterTheDeadline() throws IOException {
        try (var aws = new StallingServer(Stall.TRICKLING)) {
            Connections connections = connections(aws, 50);

            assertThatThrownBy(() -> Deadline.in(Duration.ZERO, Clock.systemUTC())
                            .call(() -> connections.fleet().clusters()))
                    .isInstanceOf(Unavailable.class);

            assertThat(aws.requests()).isZero();
        }
    }

    private static Connections connections(StallingServer aws, int ecsShare) {
        return new Connections(Configuration.from(Map.of(
                "AWS_ENDPOINT_URL", aws.address(),
                "AWS_REGION", "us-east-1",
                "AWS_ACCESS_KEY_ID", "test",
                "AWS_SECRET_ACCESS_KEY", "test",
                "LEASEWATCH_TABLE", "table",
                "LEASEWATCH_ECS_SHARE", String.valueOf(ecsShare))));
    }
}
