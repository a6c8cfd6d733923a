package io.leasewatch.core.leak;

import io.leasewatch.core.UserError;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.holding.ObservedService;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.scan.Gap;
import io.leasewatch.core.scan.Observation;
import io.leasewatch.core.source.Answers;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.text.Words;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the holders of a secret in one look at the fleet. It is a pure function of its arguments. */
public final class Holders {
    /**
     * What is asked.
     *
     * @param before absent to count everything from the path, whenever it was taken
     */
    public record Query(SecretPath path, @Nullable Instant before) {}

    private final Query query;
    private final Answers answers;
    private final Map<String, Task.Status> statuses;
    private final Settings settings;

    private final List<HoldersReport.Holder> holders = new ArrayList<>();
    private final List<HoldersReport.Possible> possible = new ArrayList<>();
    private final Set<String> sources = new TreeSet<>();
    private final Set<String> warnings = new LinkedHashSet<>();
    private boolean seenAtAnyTime;
    private @Nullable String leasesAbove;
    private int knownByLabelsAlone;

    private Holders(Query query, Answers answers, Map<String, Task.Status> statuses, Settings settings) {
        this.query = query;
        this.answers = answers;
        this.statuses = statuses;
        this.settings = settings;
    }

    /**
     * @param statuses by ARN, the tasks of the look that are really starting or draining
     * @throws UserError if the path is a lease's id
     */
    public static HoldersReport find(
            Query query, Observation look, Map<String, Task.Status> statuses, Settings settings, Instant now) {
        var search = new Holders(query, Answers.of(look.answers(), Map.of()), statuses, settings);
        look.services().forEach(service -> service.tasks().forEach(task -> search.add(task, service)));
        return new HoldersReport(
                HoldersReport.SCHEMA,
                now.truncatedTo(ChronoUnit.SECONDS),
                query.path().toString(),
                query.before(),
                settings.clusters(),
                look.services().stream()
                        .mapToInt(service -> service.tasks().size())
                        .sum(),
                List.copyOf(search.holders),
                List.copyOf(search.possible),
                Stream.concat(look.gaps().stream(), search.unlisted(look))
                        .distinct()
                        .toList(),
                search.warnings());
    }

    private void add(ObservedTask task, ObservedService service) {
        List<Inventory.Entry> all = new Inventory(task, answers).all();
        for (Inventory.Entry entry : all) {
            sources.add(entry.credential().source());
            if (query.path().goesPast(entry.credential())) {
                leasesAbove = entry.credential().source();
            }
        }
        List<Inventory.Entry> covered = all.stream()
                .filter(entry -> query.path().covers(entry.credential()))
                .toList();
        seenAtAnyTime |= !covered.isEmpty();
        Instant before = query.before();
        List<Inventory.Entry> counted = covered.stream()
                .filter(entry -> before == null || entry.credential().datesFromBefore(before))
                .toList();
        if (!counted.isEmpty()) {
            holders.add(holder(task, service, counted));
            return;
        }
        Optional<String> doubt = before == null ? Optional.empty() : takenSince(covered, before);
        if (!query.path().arn() && (before == null || task.task().createdAt().isBefore(before))) {
            doubt = doubt.or(() -> BlindSpots.of(task));
            knownByLabelsAlone += doubt.isEmpty() && BlindSpots.knownByLabelsAlone(task) ? 1 : 0;
        } else if (!query.path().arn()) {
            doubt = doubt.or(() -> BlindSpots.unread(task));
        }
        ServiceId id = service.id();
        doubt.ifPresent(why -> possible.add(new HoldersReport.Possible(
                id.cluster(),
                id.standalone() ? null : id.name(),
                task.task().arn(),
                settings.ownerOf(service.service()),
                task.task().createdAt().truncatedTo(ChronoUnit.SECONDS),
                status(task),
                why)));
    }

    /** Warns of a value that was read again and never changed, and says why one may be an old version. */
    private Optional<String> takenSince(List<Inventory.Entry> covered, Instant before) {
        List<HeldCredential> later =
                covered.stream().map(Inventory.Entry::credential).toList();
        later.stream()
                .filter(each -> each.currency() == HeldCredential.Currency.CURRENT && each.writtenBefore(before))
                .forEach(each -> warnings.add(
                        "%s has not changed since %s, and newer tasks have read it again. If that value is the one that leaked, they hold it too: write a new one"
                                .formatted(each.source(), Times.format(Objects.requireNonNull(each.writtenAt())))));
        later.stream()
                .filter(each -> each.currency() == HeldCredential.Currency.CURRENT && each.writtenAt() == null)
                .forEach(
                        each -> warnings.add(
                                each.source()
                                        + " has no date, so a newer task may have read the value that leaked. Give --before a time after you wrote the new one"));
        return later.stream()
                .filter(each -> each.mayDateFromBefore(before))
                .findFirst()
                .map(each -> each.currency() == HeldCredential.Currency.PINNED
                        ? "it is pinned to a version of " + each.source() + " whose date is not known"
                        : "it read " + each.source()
                                + " later, but the source did not say whether that is an old version");
    }

    private HoldersReport.Holder holder(ObservedTask task, ObservedService service, List<Inventory.Entry> entries) {
        ServiceId id = service.id();
        Map<String, HoldersReport.Held> holds = new LinkedHashMap<>();
        entries.forEach(entry -> holds.putIfAbsent(
                entry.credential().source() + " " + entry.credential().held(), held(entry)));
        boolean leaving = statuses.get(task.task().arn()) == Task.Status.STOPPING;
        return new HoldersReport.Holder(
                id.cluster(),
                id.standalone() ? null : id.name(),
                task.task().arn(),
                settings.ownerOf(service.service()),
                task.task().createdAt().truncatedTo(ChronoUnit.SECONDS),
                status(task),
                task.policy().optedIn(),
                leaving ? null : Obstacles.toReplacing(task, service, entries).orElse(null),
                List.copyOf(holds.values()));
    }

    private static HoldersReport.Held held(Inventory.Entry entry) {
        HeldCredential credential = entry.credential();
        SecretPolicy secret = entry.secret();
        return new HoldersReport.Held(
                secret == null ? null : secret.name(),
                Words.of(credential.kind()),
                credential.source(),
                credential.held(),
                credential.version(),
                credential.serial(),
                credential.takenAt().truncatedTo(ChronoUnit.SECONDS),
                credential.currency() == HeldCredential.Currency.CURRENT,
                Words.of(entry.evidence()),
                Words.of(entry.seenIn()));
    }

    private String status(ObservedTask task) {
        Task.Status status =
                statuses.getOrDefault(task.task().arn(), task.task().status());
        return status == Task.Status.STOPPING ? "draining" : Words.of(status);
    }

    /** ListTasks can leave out a task with no error. A sweep minds that only in a service that has opted in. */
    private Stream<Gap> unlisted(Observation look) {
        return look.services().stream()
                .filter(service -> service.service() != null
                        && !service.complete()
                        && look.gaps().stream()
                                .noneMatch(
                                        gap -> gap.cluster().equals(service.id().cluster())))
                .map(service -> new Gap(
                        service.id().cluster(),
                        "ECS counts more running tasks in " + service.id().name() + " than it listed; try again"));
    }

    private List<String> warnings() {
        if (!seenAtAnyTime && leasesAbove != null) {
            throw new UserError("that looks like a lease's id, and holders are found by path; give " + leasesAbove);
        }
        if (!seenAtAnyTime) {
            warnings.add("no task was seen to hold anything from this path, from any time; check its spelling"
                    + (sources.isEmpty()
                            ? ""
                            : ". The nearest that one holds is "
                                    + Words.nearest(query.path().path(), sources)));
        }
        if (knownByLabelsAlone > 0) {
            warnings.add("%d other %s taken to hold only the paths in %s labels, with no receipt or log to confirm it"
                    .formatted(
                            knownByLabelsAlone,
                            knownByLabelsAlone == 1 ? "task is" : "tasks are",
                            knownByLabelsAlone == 1 ? "its" : "their"));
        }
        return List.copyOf(warnings);
    }
}
