package io.leasewatch.core.vaultlog;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Credential;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The digests that the log has shown for the newest versions of one KV v2 secret, oldest first. */
public record KvHistory(List<Seen> versions) {
    public static final KvHistory NONE = new KvHistory(List.of());
    private static final int MOST_KEPT = 32;

    /** Vault's nodes' clocks may differ by this much. */
    private static final Duration ROUNDING = Duration.ofSeconds(1);

    /**
     * @param version 0 where a secret became readable with no new version, as by an undelete or in KV v1
     * @param written whether it is from a write, and not from a read
     * @param digest absent where the entry has nothing to compare
     * @param numbers whether it is a read of data with a number. No write has the same digest, since there numbers are hashed
     */
    public record Seen(
            int version,
            boolean written,
            @Nullable String digest,
            Instant at,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean numbers) {
        static Seen of(Read read) {
            return new Seen(read.version(), false, read.digest(), read.at(), read.numbers());
        }

        /** Reads of one version are alike. Two writes of one version are not: the secret was removed between them. */
        private Seen identity() {
            return written ? this : new Seen(version, false, digest, Instant.EPOCH, false);
        }

        @Override
        public String toString() {
            return "version " + version + " at " + at;
        }
    }

    /** How the data of a later version compares with what a task holds. */
    public enum Data {
        SAME,
        DIFFERENT,
        /** The log has the version, in a form that can't be compared. */
        INCOMPARABLE,
        /** The log does not have the version, though it could be compared if it came. */
        NOT_SEEN
    }

    /** The last version that was read stays, however many writes follow: it ties a read's digest to a write's. */
    public KvHistory and(KvHistory other) {
        if (other.versions.size() == 1 && endsWith(other.versions.get(0))) {
            return this;
        }
        Map<Seen, Seen> distinct = new LinkedHashMap<>();
        for (List<Seen> some : List.of(versions, other.versions)) {
            some.forEach(seen -> distinct.merge(seen.identity(), seen, (a, b) -> b.at.isBefore(a.at) ? b : a));
        }
        List<Seen> all = distinct.values().stream()
                .sorted(Comparator.comparing(Seen::at))
                .toList();
        int lastRead = all.stream()
                .filter(seen -> !seen.written)
                .mapToInt(Seen::version)
                .reduce(0, (earlier, later) -> later);
        Set<Seen> kept = new HashSet<>(all.subList(Math.max(0, all.size() - MOST_KEPT), all.size()));
        List<Seen> tie = all.stream().filter(seen -> seen.version == lastRead).toList();
        kept.addAll(tie.subList(Math.max(0, tie.size() - 2), tie.size()));
        return new KvHistory(all.stream().filter(kept::contains).toList());
    }

    /** The first time since this one at which the log shows that the secret was there. */
    Optional<Instant> thereSince(Instant time) {
        return versions.stream()
                .map(Seen::at)
                .filter(time.minus(ROUNDING)::isBefore)
                .findFirst();
    }

    /** Nearly every entry is one more read of the newest version. */
    private boolean endsWith(Seen seen) {
        Seen last = versions.isEmpty() ? null : versions.get(versions.size() - 1);
        return last != null && !seen.at.isBefore(last.at) && last.identity().equals(seen.identity());
    }

    /** @param read the task's own read of the version that it holds, if the log has that */
    public Data compare(Credential.Kv2 held, @Nullable Read read, Answer.Kv2.Version later) {
        List<Seen> mine = digestsOf(held, read);
        List<Seen> theirs = versions.stream()
                .filter(seen -> seen.version == later.number()
                        && !seen.at.plus(ROUNDING).isBefore(later.stamp()))
                .toList();
        if (theirs.isEmpty() && !mine.isEmpty()) {
            return Data.NOT_SEEN;
        }
        if (theirs.stream()
                .anyMatch(other -> mine.stream().anyMatch(own -> Objects.equals(own.digest, other.digest)))) {
            return Data.SAME;
        }
        return theirs.stream()
                        .anyMatch(other -> other.digest != null
                                && mine.stream()
                                        .anyMatch(
                                                own -> own.written == other.written || !(own.numbers || other.numbers)))
                ? Data.DIFFERENT
                : Data.INCOMPARABLE;
    }

    /** Numbers start again when a secret is removed and written anew, so an entry of the held version must be of its time too. */
    private List<Seen> digestsOf(Credential.Kv2 held, @Nullable Read read) {
        Instant latest = held.stamp().plus(ROUNDING);
        List<Seen> own = Stream.of(
                        read != null
                                ? Optional.of(Seen.of(read))
                                : firstRead(held.version(), held.stamp().minus(ROUNDING)),
                        versions.stream()
                                .filter(seen ->
                                        seen.written && seen.version == held.version() && !seen.at.isAfter(latest))
                                .reduce((earlier, later) -> later))
                .flatMap(Optional::stream)
                .filter(seen -> seen.digest != null)
                .toList();
        Stream<Seen> tied = versions.stream()
                .filter(write -> write.written
                        && write.digest != null
                        && firstRead(write.version, write.at)
                                .filter(first ->
                                        own.stream().anyMatch(each -> Objects.equals(each.digest, first.digest)))
                                .isPresent());
        return Stream.concat(own.stream(), tied).toList();
    }

    private Optional<Seen> firstRead(int version, Instant from) {
        return versions.stream()
                .filter(seen -> !seen.written && seen.version == version && !seen.at.isBefore(from))
                .findFirst();
    }
}
