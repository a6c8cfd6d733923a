package io.leasewatch.simulation;

import static java.time.Duration.ofMillis;

import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;

/** All the chance in one history. */
final class Dice {
    private final SplittableRandom random;

    Dice(long seed) {
        random = new SplittableRandom(seed);
    }

    boolean percent(int chance) {
        return random.nextInt(100) < chance;
    }

    int between(int least, int most) {
        return random.nextInt(least, most + 1);
    }

    Duration seconds(int least, int most) {
        return ofMillis(between(least * 1000, most * 1000));
    }

    <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
