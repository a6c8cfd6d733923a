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
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The order in which one scan reads the fleet, and where the next must go on. After a sweep that did not finish, the urgent
 * services come first, and then the tasks from the {@link Bookmark} round to the one before it.
 */
final class ScanOrder {
    private static final int SERVICES_AT_ONCE = 8;

    private final ScanContext context;
    private final Clock clock;
    private final Map<String, ClusterScan> scans = new LinkedHashMap<>();
    private final List<Bookmark> starts = new ArrayList<>();
    private final List<ClusterScan.Progress> progress = new ArrayList<>();
    private final List<ServiceId> urgent;
    private final Set<ServiceId> urgentRead = ConcurrentHashMap.newKeySet();

    ScanOrder(Fleet fleet, ScanContext context, Clock clock) {
        this.context = context;
        this.clock = clock;
        Bookmark bookmark = context.scope().bookmark();
        List<String> clusters = new ArrayList<>(context.scope().clusters());
        int first = bookmark == null ? -1 : clusters.indexOf(bookmark.cluster());
        Collections.rotate(clusters, -Math.max(0, first));
        for (String cluster : clusters) {
            scans.put(cluster, new ClusterScan(cluster, fleet, context));
            starts.add(Bookmark.startOf(cluster));
        }
        if (bookmark != null
                && first >= 0
                && (bookmark.page() != null || !bookmark.task().isEmpty())) {
            starts.add(starts.set(0, bookmark));
        }
        this.urgent = context.scope().urgent().stream()
                .filter(id -> scans.containsKey(id.cluster()))
                .toList();
    }

    /** No service is begun after the given time, so that the urgent ones can't starve the rest. */
    void readUrgent(Instant until) {
        context.workers().each(urgent, SERVICES_AT_ONCE, id -> {
            if (clock.instant().isBefore(until)) {
                scan(id.cluster()).readService(id);
                urgentRead.add(id);
            }
        });
    }

    void readClusters() {
        if (context.scope().only() != null) {
            scans.values().forEach(ClusterScan::readNamed);
        } else {
            starts.forEach(start -> progress.add(scan(start.cluster()).readFrom(start)));
        }
    }

    Observation observation() {
        List<ObservedService> services = new ArrayList<>();
        List<Gap> gaps = new ArrayList<>();
        for (ClusterScan scan : scans.values()) {
            services.addAll(scan.services());
            gaps.addAll(scan.gaps());
        }
        SourceLookups lookups = context.lookups();
        gaps.addAll(lookups.gaps());
        Optional<Bookmark> unfinished = next(lookups::ranOutOfTimeFor);
        // What a quota refused goes first next time too, or the same questions would always be the ones refused.
        Bookmark next = unfinished
                .or(() -> lookups.metAQuota() ? next(lookups::wasRateLimitedFor) : Optional.empty())
                .map(place -> new Bookmark(place.cluster(), place.page(), place.task(), firstUnread()))
                .orElse(null);
        return new Observation(
                services,
                lookups.answers(),
                gaps,
                lookups.seenVault(),
                unfinished.isPresent(),
                next,
                lookups.terms().listed());
    }

    /** A task or a list that went first and still took all of the time loses its place. */
    private Optional<Bookmark> next(Predicate<ObservedTask> unasked) {
        boolean yields = progress.size() > 1
                && progress.get(0).tookAllTheTimeForNothing()
                && !starts.get(0).cluster().equals(starts.get(1).cluster());
        List<Bookmark> places = progress.stream()
                .skip(yields ? 1 : 0)
                .flatMap(list -> list.unfinished(unasked).limit(2))
                .limit(2)
                .toList();
        if (places.isEmpty()) {
            return Optional.empty();
        }
        Bookmark start = starts.get(0);
        Bookmark first = progress.get(0)
                .first()
                .orElseGet(() -> new Bookmark(start.cluster(), start.page(), start.task(), null));
        boolean stuck = context.scope().bookmark() != null && places.get(0).equals(first);
        return Optional.of(places.get(stuck ? places.size() - 1 : 0));
    }

    private @Nullable ServiceId firstUnread() {
        return urgent.stream()
                .filter(id -> !urgentRead.contains(id))
                .findFirst()
                .orElse(null);
    }

    private ClusterScan scan(String cluster) {
        return Objects.requireNonNull(scans.get(cluster));
    }
}
