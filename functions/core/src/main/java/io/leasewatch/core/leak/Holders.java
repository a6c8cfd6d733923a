package io.leasewatch.core.leak;

import io.leasewatch.core.UserError;
import io.leasewatch.core.check.Verdicts;
import io.leasewatch.core.compare.JudgedCredential;
import io.leasewatch.core.compare.Provenance;
import io.leasewatch.core.compare.SecretPath;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.holding.ObservedService;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.scan.Gap;
import io.leasewatch.core.scan.Observation;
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

    private final Settings settings;

    private final List<HoldersReport.Holder> holders = new ArrayList<>();
    private final List<HoldersReport.Possible> possible = new ArrayList<>();
    private final Set<String> sources = new TreeSet<>();
    private final Set<String> warnings = new LinkedHashSet<>();
    private boolean seenAtAnyTime;
    private @Nullable String leasesAbove;
    private int knownByLabelsAlone;

    private Holders(Query query, Settings settings) {
        this.query = query;
        this.settings = settings;
    }

    /**
     * @param verdicts on every task that can hold a secret, also those that are starting or draining
     * @throws UserError if the path is a lease's id
     */
    public static HoldersReport find(Query query, Verdicts verdicts, Settings settings) {
        var search = new Holders(query, settings);
        verdicts.services().forEach(service -> service.tasks().forEach(task -> search.add(task, service.observed())));
        Observation look = verdicts.observation();
        return new HoldersReport(
                HoldersReport.SCHEMA,
                verdicts.at().truncatedTo(ChronoUnit.SECONDS),
                query.path().toString(),
                query.before(),
                settings.clusters(),
                look.services().stream()
                        .mapToInt(service -> service.tasks().size())
                        .sum(),
                List.copyOf(search.holders),
                List.copyOf(search.possible),
                Stream.concat(verdicts.gaps().stream(), search.unlisted(look))
                        .distinct()
                        .toList(),
                search.warnings());
    }

    private void add(JudgedTask judged, ObservedService service) {
        ObservedTask task = judged.observed();
        List<TaskCredential> all = TaskCredential.of(judged);
        for (TaskCredential entry : all) {
            sources.add(entry.credential().source());
            if (query.path().goesPast(entry.credential())) {
                leasesAbove = entry.credential().source();
            }
        }
        List<TaskCredential> covered = all.stream()
                .filter(entry -> query.path().covers(entry.credential()))
                .toList();
        seenAtAnyTime |= !covered.isEmpty();
        Instant before = query.before();
        List<TaskCredential> counted = covered.stream()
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
    private Optional<String> takenSince(List<TaskCredential> covered, Instant before) {
        List<JudgedCredential> later =
                covered.stream().map(TaskCredential::credential).toList();
        later.stream()
                .filter(each -> each.is(Provenance.Currency.CURRENT) && each.writtenBefore(before))
                .forEach(each -> warnings.add(
                        "%s has not changed since %s, and newer tasks have read it again. If that value is the one that leaked, they hold it too: write a new one"
                                .formatted(
                                        each.source(),
                                        Times.format(Objects.requireNonNull(
                                                each.provenance().writtenAt())))));
        later.stream()
                .filter(each -> each.is(Provenance.Currency.CURRENT)
                        && each.provenance().writtenAt() == null)
                .forEach(
                        each -> warnings.add(
                                each.source()
                                        + " has no date, so a newer task may have read the value that leaked. Give --before a time after you wrote the new one"));
        return later.stream()
                .filter(each -> each.mayDateFromBefore(before))
                .findFirst()
                .map(each -> each.is(Provenance.Currency.PINNED)
                        ? "it is pinned to a version of " + each.source() + " whose date is not known"
                        : "it read " + each.source()
                                + " later, but the source did not say whether that is an old version");
    }

    private HoldersReport.Holder holder(ObservedTask task, ObservedService service, List<TaskCredential> entries) {
        ServiceId id = service.id();
        Map<String, HoldersReport.Held> holds = new LinkedHashMap<>();
        entries.stream()
                .map(TaskCredential::report)
                .forEach(held -> holds.putIfAbsent(held.source() + " " + held.held(), held));
        boolean leaving = task.task().status() == Task.Status.STOPPING;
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

    private static String status(ObservedTask task) {
        Task.Status status = task.task().status();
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
