package io.leasewatch.core.vaultlog;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The different things that a task took from one path, oldest first. Certificates for different names are counted apart, and of
 * each name only the earliest and the latest few are kept.
 */
public record Reads(List<Read> distinct) {
    /** An app may take several credentials of one role within this time, and use them all. */
    public static final Duration START_UP = Duration.ofMinutes(5);

    static final Reads NONE = new Reads(List.of());

    static final int EARLIEST = 16;
    static final int MOST_NAMES = 25;
    private static final int LATEST = 2;

    /** Of two copies of one read, one that names its token or its serial is the better. */
    private static final Comparator<Read> FIRST = Comparator.comparing(Read::at)
            .thenComparing(read -> read.token() == null)
            .thenComparing(read -> read.serialDigest() == null);

    public Reads and(Reads other) {
        if (has(other)) {
            return this;
        }
        List<Read> merged = new ArrayList<>(distinct);
        for (Read read : other.distinct) {
            merged.removeIf(own -> own.tookTheSame(read) && FIRST.compare(read, own) < 0);
            if (merged.stream().noneMatch(read::tookTheSame)) {
                merged.add(read);
            }
        }
        merged.sort(FIRST);
        var whole = new Reads(List.copyOf(merged));
        return merged.size() <= EARLIEST + LATEST
                ? whole
                : new Reads(whole.byName().stream()
                        .limit(MOST_NAMES + 1)
                        .flatMap(all -> IntStream.range(0, all.size())
                                .filter(i -> i < EARLIEST || i >= all.size() - LATEST)
                                .mapToObj(all::get))
                        .sorted(FIRST)
                        .toList());
    }

    /** Whether the others only repeat the latest read, as nearly every poll of an Agent does. */
    boolean has(Reads other) {
        return other.distinct.size() == 1
                && !distinct.isEmpty()
                && FIRST.compare(latest(), other.latest()) <= 0
                && latest().tookTheSame(other.latest());
    }

    public Read latest() {
        return distinct.get(distinct.size() - 1);
    }

    /** The reads for each name, of which a later one may take the place of an earlier one. */
    public Collection<List<Read>> byName() {
        return distinct.stream()
                .collect(Collectors.groupingBy(
                        read -> String.valueOf(read.subject()), LinkedHashMap::new, Collectors.toList()))
                .values();
    }

    /** Whether a credential that the task may hold was left out: one for another name, or one that it took at start-up. */
    boolean overLimit() {
        Collection<List<Read>> names = byName();
        return names.size() > MOST_NAMES
                || names.stream()
                        .anyMatch(all -> all.size() == EARLIEST + LATEST
                                && all.get(0).issued()
                                && all.get(EARLIEST - 1)
                                        .at()
                                        .isBefore(all.get(0).at().plus(START_UP)));
    }
}
