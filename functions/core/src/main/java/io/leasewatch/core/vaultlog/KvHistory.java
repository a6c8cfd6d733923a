package io.leasewatch.core.vaultlog;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The digests that the log has shown for the newest versions of one KV v2 secret, oldest first. */
public record KvHistory(List<Seen> versions) {
    public static final KvHistory NONE = new KvHistory(List.of());
    private static final int MOST_KEPT = 32;

    /** @param written whether the digest is of a write. It can't be compared with a read's, where numbers are in clear */
    public record Seen(int version, boolean written, String digest, Instant at) {
        /** Reads of one version are alike. Two writes of one version are not: the secret was removed between them. */
        private Seen identity() {
            return written ? this : new Seen(version, false, digest, Instant.EPOCH);
        }

        @Override
        public String toString() {
            return "version " + version + " at " + at;
        }
    }

    public KvHistory and(KvHistory other) {
        Map<Seen, Seen> distinct = new LinkedHashMap<>();
        for (List<Seen> some : List.of(versions, other.versions)) {
            some.forEach(seen -> distinct.merge(seen.identity(), seen, (a, b) -> b.at.isBefore(a.at) ? b : a));
        }
        List<Seen> all = new ArrayList<>(distinct.values());
        all.sort(Comparator.comparing(Seen::at));
        return new KvHistory(List.copyOf(all.subList(Math.max(0, all.size() - MOST_KEPT), all.size())));
    }

    /** The highest later version that is known to have the same data as this read. */
    public Optional<Seen> rewriteOf(Read read) {
        String asWritten = versions.stream()
                .filter(seen -> seen.written && seen.version == read.version() && !seen.at.isAfter(read.at()))
                .reduce((earlier, later) -> later)
                .map(Seen::digest)
                .orElse(null);
        return versions.stream()
                .filter(seen -> !read.pinned() && seen.version > read.version() && seen.at.isAfter(read.at()))
                .filter(seen -> seen.digest.equals(seen.written ? asWritten : read.digest()))
                .max(Comparator.comparingInt(Seen::version).thenComparing(Seen::at));
    }
}
