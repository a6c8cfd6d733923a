package io.leasewatch.adapters.ecs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RateShareTest {
    private static final long SECOND = 1_000_000_000L;

    private static long admittedAtOnce(RateShare share, String operation, long now) {
        return IntStream.range(0, 500)
                .takeWhile(i -> share.delay(operation, now) == 0)
                .count();
    }

    @Test
    void takesItsShareOfTheBurstAndThenOfTheRefill() {
        var half = new RateShare(50);

        assertThat(admittedAtOnce(half, "ListTasks", 0)).isEqualTo(50);
        assertThat(half.delay("DescribeTasks", 0))
                .as("the 52nd call on the same bucket")
                .isEqualTo(SECOND / 5);
        assertThat(half.delay("DescribeServices", 0)).isZero();
    }

    @Test
    void savesUpNoMoreThanTheBurstWhileIdle() {
        var half = new RateShare(50);
        admittedAtOnce(half, "UpdateService", 0);

        assertThat(admittedAtOnce(half, "UpdateService", 3600 * SECOND)).isEqualTo(25);
    }
}
