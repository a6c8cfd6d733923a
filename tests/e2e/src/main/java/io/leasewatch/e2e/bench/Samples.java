package io.leasewatch.e2e.bench;

import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** Repeated measurements, in seconds. */
record Samples(List<Double> sorted) {
    Samples {
        if (sorted.isEmpty()) {
            throw new IllegalArgumentException("Nothing was measured.");
        }
        sorted = sorted.stream().sorted().toList();
    }

    static <T> Samples of(Collection<T> items, Function<T, Double> measure) {
        return new Samples(items.stream().map(measure).toList());
    }

    static double seconds(Duration time) {
        return time.toNanos() / 1e9;
    }

    static double between(Instant from, Instant to) {
        return seconds(Duration.between(from, to));
    }

    double median() {
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    double most() {
        return sorted.get(sorted.size() - 1);
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT, "median %.2f s (%.2f to %.2f, n=%d)", median(), sorted.get(0), most(), sorted.size());
    }
}
