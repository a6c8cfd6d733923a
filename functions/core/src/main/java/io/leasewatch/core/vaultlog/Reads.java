package io.leasewatch.core.vaultlog;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The different things that a task took from one path, oldest first. Only the earliest and the latest few are kept. */
public record Reads(List<Read> distinct) {
    /** Several are kept, because an Agent can fetch more than once before the app starts. */
    private static final int EARLIEST = 6;

    private static final int LATEST = 2;

    public Reads and(Reads other) {
        Map<Read, Read> byContent = new LinkedHashMap<>();
        for (List<Read> reads : List.of(distinct, other.distinct)) {
            reads.forEach(read -> byContent.merge(read.content(), read, (a, b) -> b.at().isBefore(a.at()) ? b : a));
        }
        List<Read> all = new ArrayList<>(byContent.values());
        all.sort(Comparator.comparing(Read::at));
        if (all.size() > EARLIEST + LATEST) {
            all.subList(EARLIEST, all.size() - LATEST).clear();
        }
        return new Reads(List.copyOf(all));
    }

    public Read latest() {
        return distinct.get(distinct.size() - 1);
    }

    /** What a process that loaded the secret at this time got: the last read before it, or else the first one after. */
    public Read loadedAt(Instant time) {
        return distinct.stream()
                .filter(read -> !read.at().isAfter(time))
                .reduce((earlier, later) -> later)
                .orElse(distinct.get(0));
    }
}
