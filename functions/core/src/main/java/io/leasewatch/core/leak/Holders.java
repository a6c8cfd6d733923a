package io.leasewatch.core.leak;

import io.leasewatch.core.UserError;
import io.leasewatch.core.check.Verdicts;
import io.leasewatch.core.compare.CredentialCheck;
import io.leasewatch.core.compare.JudgedCredential;
import io.leasewatch.core.compare.SecretPath;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.scan.Gap;
import io.leasewatch.core.scan.Observation;
import io.leasewatch.core.source.Answer;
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
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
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

    private static final String NEVER_HELD =
            "no task was seen to hold anything from this path, from any time; check its spelling";

    private final Query query;

    private final Settings settings;

    private final List<HoldersReport.Holder> holders = new ArrayList<>();
    private final List<HoldersReport.Possible> possible = new ArrayList<>();
    private final Set<String> names = new TreeSet<>();
    private final Set<String> warnings = new LinkedHashSet<>();
    private final Map<String, Source> sources = new TreeMap<>();
    private boolean seenAtAnyTime;
    private @Nullable String leasesAbove;
    private int knownByLabelsAlone;

    private Holders(Query query, Settings settings) {
        this.query = query;
        this.settings = settings;
    }

    /**
     * @param verdicts on every task that can hold a secret, also those that are starting, draining or stopped
     * @param atPath what Vault has at exactly the path that was asked about
     * @throws UserError if the path is a lease's id
     */
    public static HoldersReport find(Query query, Verdicts verdicts, Answer atPath, Settings settings) {
        var search = new Holders(query, settings);
        List<JudgedTask> all = verdicts.services().stream()
                .flatMap(service -> service.tasks().stream())
                .toList();
        List<JudgedTask> live =
                all.stream().filter(task -> !task.task().stopped()).toList();
        live.forEach(task -> search.noteSources(task, verdicts.answers()));
        Instant blindUntil = search.readableUntil(atPath, verdicts.answers());
        verdicts.services()
                .forEach(service -> service.tasks().stream()
                        .filter(task -> !task.task().stopped())
                        .forEach(task -> search.add(task, service, blindUntil)));
        Observation look = verdicts.observation();
        return new HoldersReport(
                HoldersReport.SCHEMA,
                verdicts.at().truncatedTo(ChronoUnit.SECONDS),
                query.path().toString(),
                query.before(),
                settings.clusters(),
                live.size(),
                List.copyOf(search.holders),
                List.copyOf(search.possible),
                Stream.concat(verdicts.gaps().stream(), search.unlisted(look))
                        .distinct()
                        .toList(),
                search.warnings(),
                List.copyOf(search.sources.values()),
                all.stream()
                        .flatMap(task -> Issued.to(task.observed(), query.path()).stream())
                        .toList(),
                List.of(),
                null);
    }

    static boolean isAboutSpelling(String warning) {
        return warning.startsWith(NEVER_HELD);
    }

    private void noteSources(JudgedTask task, Answers answers) {
        for (TaskCredential entry : TaskCredential.of(task)) {
            JudgedCredential credential = entry.credential();
            names.add(credential.source());
            if (query.path().goesPast(credential)) {
                leasesAbove = credential.source();
            }
            if (query.path().covers(credential) && !sources.containsKey(credential.source())) {
                Source.of(credential.source(), credential.check().kind(), credential.answer(), answers)
                        .ifPresent(source -> sources.put(credential.source(), source));
            }
        }
    }

    /** Until when a task that started, and that nothing shows the reads of, can have read something that has leaked. */
    private Instant readableUntil(Answer atPath, Answers answers) {
        Instant before = query.before();
        boolean oneSecret =
                atPath instanceof Answer.Kv2 || atPath instanceof Answer.Rotation || atPath instanceof Answer.Role;
        Source exact = oneSecret
                ? Source.of(query.path().path(), CredentialCheck.Kind.UNKNOWN, atPath, answers)
                        .orElseThrow()
                : sources.get(query.path().path());
        if (exact != null && sources.isEmpty()) {
            sources.put(exact.source(), exact);
        }
        if (before == null) {
            return Instant.MAX;
        }
        if (!sources.isEmpty()
                && sources.values().stream()
                        .allMatch(source ->
                                !source.shared() || source.kind().equals(Words.of(CredentialCheck.Kind.INJECTED)))) {
            return before;
        }
        // A folder may have secrets that no task is seen to hold, and that nobody has changed.
        Instant writtenAt = exact == null ? null : exact.writtenAt();
        return writtenAt == null || (exact != null && exact.unchangedSince(before, query.path()))
                ? Instant.MAX
                : Times.max(before, writtenAt.plus(Times.SKEW));
    }

    private void add(JudgedTask judged, JudgedService service, Instant blindUntil) {
        ObservedTask task = judged.observed();
        List<TaskCredential> all = TaskCredential.of(judged);
        List<TaskCredential> covered = all.stream()
                .filter(entry -> query.path().covers(entry.credential()))
                .toList();
        seenAtAnyTime |= !covered.isEmpty();
        Instant before = query.before();
        List<TaskCredential> counted = covered.stream()
                .filter(entry -> before == null || entry.credential().datesFromBefore(before))
                .toList();
        if (!counted.isEmpty()) {
            holders.add(holder(judged, service, counted));
            return;
        }
        Optional<String> doubt = before == null ? Optional.empty() : takenSince(covered, before);
        if (!query.path().arn() && task.task().createdAt().isBefore(blindUntil)) {
            doubt = doubt.or(() -> BlindSpots.unconfirmedReload(covered)).or(() -> BlindSpots.of(task));
            knownByLabelsAlone += doubt.isEmpty() && BlindSpots.knownByLabelsAlone(task) ? 1 : 0;
        }
        if (!query.path().arn()) {
            doubt = doubt.or(() -> BlindSpots.unread(task, !covered.isEmpty()));
        }
        ServiceId id = service.id();
        doubt.ifPresent(why -> possible.add(new HoldersReport.Possible(
                id.cluster(),
                id.standalone() ? null : id.name(),
                task.task().arn(),
                settings.ownerOf(service.service(), task.task()),
                task.task().createdAt().truncatedTo(ChronoUnit.SECONDS),
                status(task),
                why)));
    }

    /** Says why something that the task took since may be an old value. */
    private static Optional<String> takenSince(List<TaskCredential> covered, Instant before) {
        return covered.stream()
                .map(TaskCredential::credential)
                .filter(each -> each.mayDateFromBefore(before))
                .findFirst()
                .map(each -> switch (each.provenance().currency()) {
                    case PINNED -> "it is pinned to a version of " + each.source() + " whose date is not known";
                    case CURRENT ->
                        "it read " + each.source() + " later, but that has no date, so it may still be the old value";
                    default ->
                        "it read " + each.source()
                                + " later, but the source did not say whether that is an old version";
                });
    }

    private HoldersReport.Holder holder(JudgedTask judged, JudgedService service, List<TaskCredential> entries) {
        ObservedTask task = judged.observed();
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
                settings.ownerOf(service.service(), task.task()),
                task.task().createdAt().truncatedTo(ChronoUnit.SECONDS),
                status(task),
                task.policy().optedIn(),
                leaving ? null : Obstacles.toReplacing(judged, service, entries).orElse(null),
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
            warnings.add(NEVER_HELD
                    + (names.isEmpty()
                            ? ""
                            : ". The nearest that one holds is "
                                    + Words.nearest(query.path().path(), names)));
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
