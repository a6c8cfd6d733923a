package io.leasewatch.e2e.bench;

import io.leasewatch.sandbox.Wait;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Random moments for a change to come at. */
final class Moments {
    private Moments() {}

    /** One in each equal slice of the span, so that few samples still cover every phase of a poll. */
    static List<Instant> within(Instant start, Duration span, int count) {
        var random = new Random();
        return IntStream.range(0, count)
                .mapToObj(slice -> start.plusMillis((long) ((slice + random.nextDouble()) * span.toMillis() / count)))
                .toList();
    }

    static void await(Instant moment) {
        Duration left = Duration.between(Instant.now(), moment);
        if (!left.isNegative() && !Wait.pause(left)) {
            throw new IllegalStateException("Interrupted.");
        }
    }
}
