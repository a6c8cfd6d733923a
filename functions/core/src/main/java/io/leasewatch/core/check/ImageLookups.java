package io.leasewatch.core.check;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.call.Deadline;
import io.leasewatch.core.call.Memo;
import io.leasewatch.core.fleet.EcrAnswer;
import io.leasewatch.core.fleet.EcrImage;
import io.leasewatch.core.fleet.Fleet;
import io.leasewatch.core.text.Times;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Asks ECR about images, once for each image in a look. With no route to ECR, every call waits for its timeout, so a
 * Region whose failed calls have taken a few seconds is not asked again.
 */
final class ImageLookups {
    private static final Duration MOST_WASTED_IN_A_REGION = Duration.ofSeconds(3);

    private final Fleet fleet;
    private final Clock clock;
    private final Memo<EcrImage, EcrAnswer> images = new Memo<>();
    private final Memo<EcrImage, Set<String>> platforms = new Memo<>();
    private final Map<String, Duration> wastedByRegion = new HashMap<>();
    private final Map<String, Unavailable> lastFailures = new HashMap<>();

    ImageLookups(Fleet fleet, Clock clock) {
        this.fleet = fleet;
        this.clock = clock;
    }

    EcrAnswer image(EcrImage image, Instant until) {
        try {
            return images.get(image, unused -> ask(image.region(), until, () -> fleet.image(image)));
        } catch (Unavailable e) {
            return new EcrAnswer.Unanswered(e.why());
        }
    }

    /**
     * Returns the digests of the index's platform images. The set is empty if ECR does not say, so a digest that
     * differs from the tag's then counts as another image.
     */
    Set<String> platforms(EcrImage index, Instant until) {
        try {
            return platforms.get(index, unused -> ask(index.region(), until, () -> fleet.platformDigests(index)));
        } catch (Unavailable e) {
            return Set.of();
        }
    }

    /** The time that failed calls have taken. */
    Duration wasted() {
        return wastedByRegion.values().stream().reduce(Duration.ZERO, Duration::plus);
    }

    private <T> T ask(String region, Instant until, Supplier<T> call) {
        Unavailable last = lastFailures.get(region);
        if (last != null
                && wastedByRegion.getOrDefault(region, Duration.ZERO).compareTo(MOST_WASTED_IN_A_REGION) >= 0) {
            throw last;
        }
        Instant start = clock.instant();
        if (Times.reached(until, start)) {
            throw new Unavailable("the time for asking ECR ran out");
        }
        try {
            return Deadline.at(until, clock).call(call);
        } catch (Unavailable e) {
            lastFailures.put(region, e);
            wastedByRegion.merge(region, Duration.between(start, clock.instant()), Duration::plus);
            throw e;
        }
    }
}
