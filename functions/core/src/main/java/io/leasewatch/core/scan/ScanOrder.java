package io.leasewatch.core.scan;

import io.leasewatch.core.fleet.Fleet;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.holding.ObservedService;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.state.Bookmark;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The order in which one observation reads the fleet, and where the next must go on.
 *
 * <p>While sweeps finish, each cluster is read as ECS lists it. After one that did not, the urgent services come first,
 * and then the tasks from the {@link Bookmark} round to the one before it.
 */
final class ScanOrder {
    private static final int SERVICES_AT_ONCE = 8;

    /** The tasks of one cluster whose ARNs are {@code from} or later, and before {@code to} if that is given. */
    private record TaskRange(
            ClusterScan scan, String from, @Nullable String to) {
        NavigableSet<String> arns() {
            return to == null
                    ? scan.listed().tailSet(from, true)
                    : scan.listed().subSet(from, true, to, false);
        }
    }

    private final ScanContext pass;
    private final Clock clock;
    private final @Nullable Bookmark start;
    private final Map<String, ClusterScan> scans = new LinkedHashMap<>();
    private final List<TaskRange> ranges = new ArrayList<>();
    private final List<ServiceId> urgent;
    private final Set<ServiceId> urgentRead = ConcurrentHashMap.newKeySet();

    ScanOrder(Fleet fleet, ScanContext pass, Clock clock) {
        this.pass = pass;
        this.clock = clock;
        this.start = pass.scope().bookmark();
        List<String> clusters = new ArrayList<>(pass.scope().clusters());
        int first = start == null ? -1 : clusters.indexOf(start.cluster());
        String from = start == null || first < 0 ? "" : start.task();
        Collections.rotate(clusters, -Math.max(0, first));
        clusters.forEach(cluster -> scans.put(cluster, new ClusterScan(cluster, fleet, pass, clock)));
        scans.values().forEach(scan -> ranges.add(new TaskRange(scan, ranges.isEmpty() ? from : "", null)));
        if (!from.isEmpty()) {
            ranges.add(new TaskRange(ranges.get(0).scan(), "", from));
        }
        this.urgent = pass.scope().urgent().stream()
                .filter(id -> scans.containsKey(id.cluster()))
                .toList();
    }

    /** No service is begun after the given time, so that the urgent ones can't starve the rest. */
    void readUrgent(Instant until) {
        pass.workers().each(urgent, SERVICES_AT_ONCE, id -> {
            if (clock.instant().isBefore(until)) {
                Objects.requireNonNull(scans.get(id.cluster())).readService(id);
                urgentRead.add(id);
            }
        });
    }

    void readClusters() {
        for (TaskRange range : ranges) {
            if (start == null) {
                range.scan().readAsListed();
            } else {
                range.scan().list();
                range.scan().readInOrder(range.arns());
            }
        }
    }

    Observation observation() {
        List<ObservedService> services = new ArrayList<>();
        List<Gap> gaps = new ArrayList<>();
        for (ClusterScan scan : scans.values()) {
            services.addAll(scan.services());
            gaps.addAll(scan.gaps());
        }
        SourceLookups lookups = pass.lookups();
        gaps.addAll(lookups.gaps());
        Optional<Bookmark> unfinished = firstUnfinished(lookups::ranOutOfTimeFor);
        // What a quota refused goes first next time too, or the same questions would always be the ones refused.
        Optional<Bookmark> next = unfinished.or(() -> firstUnfinished(lookups::wasRateLimitedFor));
        return new Observation(
                services,
                lookups.answers(),
                gaps,
                lookups.seenVault(),
                unfinished.map(Bookmark::cluster).orElse(null),
                next.map(this::movedOn).orElse(null),
                lookups.terms().listed());
    }

    private Optional<Bookmark> firstUnfinished(Predicate<ObservedTask> unasked) {
        for (TaskRange range : ranges) {
            ClusterScan scan = range.scan();
            // A cluster that can't be listed whole even when it goes first must not keep that place.
            boolean hadItsChance = start != null
                    && range.equals(ranges.get(0))
                    && !range.arns().isEmpty();
            if (scan.listingCutOff() && !hadItsChance) {
                return Optional.of(bookmark(scan, range.from()));
            }
            Optional<String> task = range.arns().stream()
                    .filter(arn -> scan.unfinished(arn, unasked))
                    .findFirst();
            if (task.isPresent()) {
                return Optional.of(bookmark(scan, task.get()));
            }
        }
        return scans.values().stream()
                .filter(ClusterScan::listingCutOff)
                .findFirst()
                .map(scan -> bookmark(scan, ""));
    }

    /** A task or a cluster that went first and still took all of the time loses its place. */
    private Bookmark movedOn(Bookmark next) {
        TaskRange first = ranges.get(0);
        ClusterScan scan = first.scan();
        if (!next.cluster().equals(scan.cluster())
                || next.task().compareTo(first.from()) < 0
                || first.arns().lower(next.task()) != null) {
            return next;
        }
        if (start == null && scan.readAnyTask()) {
            return next;
        }
        String following = scan.readAnyTask() ? first.arns().higher(next.task()) : null;
        if (following != null) {
            return bookmark(scan, following);
        }
        return scans.size() == 1 && !scan.readAnyTask()
                ? next
                : bookmark(ranges.get(1 % ranges.size()).scan(), "");
    }

    private Bookmark bookmark(ClusterScan scan, String task) {
        return new Bookmark(
                scan.cluster(),
                task,
                urgent.stream()
                        .filter(id -> !urgentRead.contains(id))
                        .findFirst()
                        .orElse(null));
    }
}
