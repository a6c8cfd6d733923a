package io.leasewatch.adapters.aws;

import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;

/** Splits a list to fit an API's limit on one call. */
public final class Batches {
    private Batches() {}

    public static <T> List<List<T>> of(Collection<T> items, int size) {
        List<T> all = List.copyOf(items);
        return IntStream.range(0, (all.size() + size - 1) / size)
                .mapToObj(i -> all.subList(i * size, Math.min(all.size(), (i + 1) * size)))
                .toList();
    }
}
