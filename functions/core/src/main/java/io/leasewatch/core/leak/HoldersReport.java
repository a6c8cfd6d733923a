package io.leasewatch.core.leak;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.leasewatch.core.compare.SecretPath;
import io.leasewatch.core.scan.Gap;
import io.leasewatch.core.scan.Place;
import io.leasewatch.core.text.Times;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who holds a secret, in the shape of the public JSON. Fields are only ever added within a schema version.
 *
 * @param before absent if everything from the path counts, whenever it was taken
 * @param tasksRead how many tasks were looked at, in these clusters
 * @param possible the Vault users whose holdings can't be seen
 * @param gaps what could not be read; tasks in a gap are in no list
 * @param issued the leases and certificates of the tasks, also of those that have stopped. The command line leaves it out
 * @param places where the command line looked
 * @param vault what Vault's own list of leases shows; absent if it was not asked
 */
public record HoldersReport(
        int schema,
        Instant generatedAt,
        String path,
        @Nullable Instant before,
        List<String> clusters,
        int tasksRead,
        List<Holder> holders,
        List<Possible> possible,
        List<Gap> gaps,
        List<String> warnings,
        List<Source> sources,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Issued> issued,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Place> places,
        @Nullable Reconciliation vault) {
    public static final int SCHEMA = 1;

    public HoldersReport {
        issued = Objects.requireNonNullElse(issued, List.of());
        places = Objects.requireNonNullElse(places, List.of());
    }

    /**
     * @param service absent for a standalone task
     * @param status {@code starting}, {@code running} or {@code draining}
     * @param cannotReplace why a request to replace would leave it, or its replacement, holding the secret
     */
    public record Holder(
            String cluster,
            @Nullable String service,
            String taskArn,
            @Nullable String owner,
            Instant createdAt,
            String status,
            boolean optedIn,
            @Nullable String cannotReplace,
            List<Held> holds)
            implements Place.OfTask {}

    /**
     * @param secret its name in the labels; absent if it is not watched
     * @param takenAt the earliest time at which the task can have taken it
     * @param current whether a new task would read the same value, because its source has not changed since
     */
    public record Held(
            @Nullable String secret,
            String kind,
            String source,
            String held,
            @Nullable Integer version,
            @Nullable String serial,
            Instant takenAt,
            boolean current,
            String evidence,
            String seenIn) {}

    public record Possible(
            String cluster,
            @Nullable String service,
            String taskArn,
            @Nullable String owner,
            Instant createdAt,
            String status,
            String why)
            implements Place.OfTask {}

    /**
     * One report on several accounts and Regions. Each that could not be read is a gap.
     *
     * @param reports at least one
     */
    public static HoldersReport ofPlaces(List<Place> places, Map<Place, HoldersReport> reports) {
        Collection<HoldersReport> parts = reports.values();
        HoldersReport first = parts.iterator().next();
        // That one place has nothing from the path is no sign of a slip in it.
        boolean seen = parts.stream().anyMatch(part -> part.warnings.stream().noneMatch(Holders::isAboutSpelling));
        return new HoldersReport(
                SCHEMA,
                parts.stream().map(HoldersReport::generatedAt).reduce(first.generatedAt, Times::max),
                first.path,
                first.before,
                all(parts, HoldersReport::clusters),
                parts.stream().mapToInt(HoldersReport::tasksRead).sum(),
                all(parts, HoldersReport::holders),
                all(parts, HoldersReport::possible),
                Place.gaps(places, reports, HoldersReport::gaps),
                all(parts, HoldersReport::warnings).stream()
                        .filter(warning -> !(seen && Holders.isAboutSpelling(warning)))
                        .toList(),
                all(parts, HoldersReport::sources),
                all(parts, HoldersReport::issued),
                places,
                null);
    }

    private static <T> List<T> all(Collection<HoldersReport> parts, Function<HoldersReport, List<T>> list) {
        return parts.stream().map(list).flatMap(List::stream).distinct().toList();
    }

    public HoldersReport alsoPossible(List<Possible> more) {
        return with(Stream.concat(possible.stream(), more.stream()).toList(), issued, vault);
    }

    public HoldersReport withIssued(List<Issued> all) {
        return with(possible, all, vault);
    }

    /** The report as an operator gets it. */
    public HoldersReport with(@Nullable Reconciliation reconciliation) {
        return with(possible, List.of(), reconciliation);
    }

    private HoldersReport with(List<Possible> doubts, List<Issued> taken, @Nullable Reconciliation reconciliation) {
        return new HoldersReport(
                schema,
                generatedAt,
                path,
                before,
                clusters,
                tasksRead,
                holders,
                doubts,
                gaps,
                warnings,
                sources,
                taken,
                places,
                reconciliation);
    }

    /** The holders that will go with nobody's help: those that can be replaced, and those that are draining. */
    public List<Holder> leaving() {
        return holders.stream().filter(holder -> holder.cannotReplace() == null).toList();
    }

    /** The secrets from which the next task to start would read a leaked value. */
    public List<Source> unchanged() {
        return sources.stream()
                .filter(source -> before != null && source.unchangedSince(before, SecretPath.parse(path)))
                .toList();
    }

    /** 1 while a holder remains, 3 while something else may hold it or could not be read, and 0 when nothing does. */
    public int proof() {
        if (!holders.isEmpty()) {
            return 1;
        }
        return possible.isEmpty()
                        && gaps.isEmpty()
                        && unchanged().isEmpty()
                        && (vault == null || vault.unaccounted().isEmpty())
                ? 0
                : 3;
    }
}
