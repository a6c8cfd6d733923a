package io.leasewatch.core.rollout;

import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.judge.JudgedSecret;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.source.Change;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.Trial;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Which services have taken each change, across the fleet, and so whether another may. A change goes to one service, then
 * two, then four, and a wave begins only when the one before it is proven. It is immutable.
 */
public final class Waves {
    /** The names of the safety rules that hold a remedy for its wave, and for a halt. */
    public static final String CANARY = "canary";

    public static final String HALTED = "halted";

    public static final Waves NONE = new Waves(Map.of(), Set.of(), Map.of(), Instant.EPOCH);

    /** Agents render the same change up to five minutes apart, so files that drift within this time count as one change. */
    static final Duration TOGETHER = Duration.ofMinutes(10);

    /** How many of the latest services to prove a change are looked at again, by every sweep, before it goes further. */
    private static final int MOST_RECHECKED = 8;

    private static final int MOST_NAMES = 5;

    /** A change that has stopped spreading, because of what it did to this service. */
    public record Halt(ServiceId service, String why) {}

    /** By source. */
    private final Map<String, List<Member>> members;

    private final Set<ServiceId> doubtful;
    private final Map<ServiceId, JudgedService> seen;
    private final Instant now;

    private Waves(
            Map<String, List<Member>> members,
            Set<ServiceId> doubtful,
            Map<ServiceId, JudgedService> seen,
            Instant now) {
        this.seen = seen;
        this.members = members;
        this.doubtful = doubtful;
        this.now = now;
    }

    /** @param well the services that {@linkplain Trials#looksWell look well} in this sweep */
    public static Waves of(List<ServiceState> states, Set<ServiceId> well, List<Control> controls, Instant now) {
        Map<String, List<Member>> members = new HashMap<>();
        for (ServiceState state : states) {
            state.trials()
                    .forEach((source, trial) -> members.computeIfAbsent(source, unused -> new ArrayList<>())
                            .add(Member.of(state, source, trial, controls)));
        }
        Set<ServiceId> doubtful = new HashSet<>(toRecheck(states, now));
        doubtful.removeAll(well);
        return new Waves(members, doubtful, Map.of(), now);
    }

    /** The same waves, with the services that this sweep saw. */
    public Waves among(List<JudgedService> services) {
        Map<ServiceId, JudgedService> byId = new LinkedHashMap<>();
        services.forEach(service -> byId.put(service.id(), service));
        return new Waves(members, doubtful, byId, now);
    }

    /** A service that is well and could be the first to try the change, if no service has tried it. */
    public Optional<ServiceId> soundCanary(Change change) {
        return membersOf(change).anyMatch(member -> member.resetAt() == null)
                ? Optional.empty()
                : seen.values().stream()
                        .filter(service -> service.steady()
                                && service.staleAndOptedIn().findAny().isPresent()
                                && lackedBy(service).containsKey(change))
                        .map(JudgedService::id)
                        .findFirst();
    }

    /** The services that a sweep must see before it starts another wave. They may have failed since their soak. */
    public static List<ServiceId> toRecheck(Collection<ServiceState> states, Instant now) {
        record Proof(ServiceId service, Instant at) {}
        return states.stream()
                .filter(state -> !state.id().standalone())
                .flatMap(state -> state.trials().values().stream()
                        .filter(trial -> trial.failure() == null && Trials.closelyWatched(trial, now))
                        .flatMap(trial -> Stream.ofNullable(trial.provenAt()))
                        .map(at -> new Proof(state.id(), at)))
                .sorted(Comparator.comparing(Proof::at).reversed().thenComparing(Proof::service))
                .map(Proof::service)
                .distinct()
                .limit(MOST_RECHECKED)
                .toList();
    }

    /** The changes that the service takes if these secrets are loaded anew, each with the names of secrets that carry it. */
    public Map<Change, Set<String>> changesIn(ServiceId service, List<JudgedSecret> secrets) {
        Instant drift = secrets.stream()
                .flatMap(secret -> Changes.unexplainedDrift(secret).stream())
                .max(Comparator.naturalOrder())
                .orElse(null);
        TreeMap<Change, Set<String>> changes =
                new TreeMap<>(Comparator.comparing(Change::source).thenComparing(Change::version));
        for (JudgedSecret secret : secrets) {
            boolean drifted = drift != null && Changes.unexplainedDrift(secret).isPresent();
            for (Change change : drifted
                    ? List.of(driftAt(Objects.requireNonNull(drift), service))
                    : Changes.ofKnownSources(secret)) {
                Set<String> names = changes.computeIfAbsent(change, unused -> new TreeSet<>());
                if (names.size() < MOST_NAMES) {
                    names.add(secret.policy().name());
                }
            }
        }
        return changes;
    }

    /** The same for all that any of the service's stale tasks lacks. */
    public Map<Change, Set<String>> lackedBy(JudgedService service) {
        return changesIn(
                service.id(),
                service.staleTasks().stream()
                        .flatMap(task -> task.secrets().stream())
                        .toList());
    }

    /** Drift joins the change that other services took at about that time, a halted one first, or else begins a new one. */
    private Change driftAt(Instant time, ServiceId service) {
        List<Member> all = members.getOrDefault(Changes.UNKNOWN_SOURCE, List.of());
        Set<String> alreadyTaken = all.stream()
                .filter(member -> member.id().equals(service)
                        && time.isAfter(member.trial().taking().at()))
                .map(member -> member.trial().version())
                .collect(Collectors.toSet());
        Function<Member, Instant> version =
                member -> Instant.parse(member.trial().version());
        return new Change(
                Changes.UNKNOWN_SOURCE,
                all.stream()
                        .filter(member -> !alreadyTaken.contains(member.trial().version())
                                && Duration.between(version.apply(member), time)
                                                .abs()
                                                .compareTo(TOGETHER)
                                        <= 0)
                        .max(Comparator.comparing(Member::failed).thenComparing(version))
                        .map(version)
                        .orElse(time)
                        .toString());
    }

    /** The rollouts once this service has been given these changes. */
    public Waves takenBy(ServiceId service, Set<Change> changes) {
        Map<String, List<Member>> more = new HashMap<>(members);
        for (Change change : changes) {
            if (!hasBegun(service, change)) {
                var trial = Trial.begun(change.version(), new Trial.Taking(now, Set.of(), null, false));
                more.put(
                        change.source(),
                        Stream.concat(ofSource(change), Stream.of(new Member(service, trial, true, false, false, null)))
                                .toList());
            }
        }
        return new Waves(more, doubtful, seen, now);
    }

    public boolean hasBegun(ServiceId service, Change change) {
        return membersOf(change).anyMatch(member -> member.id().equals(service) && member.resetAt() == null);
    }

    public Optional<Halt> halt(Change change) {
        return firstHalt(
                change.source(),
                ofSource(change)
                        .filter(member -> member.trial().version().equals(change.version())
                                || (member.failed()
                                        && RepeatedHarm.mayCarry(change, member.trial(), seen.get(member.id()), now))));
    }

    /** The services that a sweep must see before it lets a later version past their halt. */
    public static Stream<ServiceId> harmed(Collection<ServiceState> states) {
        return states.stream()
                .filter(state -> state.trials().values().stream()
                        .anyMatch(trial -> trial.failure() != null && !trial.detached()))
                .map(ServiceState::id)
                .limit(MOST_RECHECKED);
    }

    /**
     * A halted version that the secret's file may have by now, although nothing shows it. While its source can't be asked, only a receipt
     * tells of a render, and that comes later than the render does.
     */
    public Optional<Halt> unseenHalt(JudgedSecret secret) {
        if (secret.findings().stream().noneMatch(Finding::sourceUnavailable)) {
            return Optional.empty();
        }
        return members.entrySet().stream()
                .sorted(Map.Entry.comparingByKey())
                .flatMap(source -> firstHalt(
                        source.getKey(),
                        source.getValue().stream()
                                .filter(member -> member.failed()
                                        && Changes.mayLack(
                                                secret,
                                                new Change(
                                                        source.getKey(),
                                                        member.trial().version()))))
                        .stream())
                .findFirst();
    }

    private static Optional<Halt> firstHalt(String source, Stream<Member> members) {
        return members.filter(Member::failed)
                .findFirst()
                .map(member -> new Halt(member.id(), Halts.describe(member.id(), Map.of(source, member.trial()))));
    }

    /** A service that has to be seen healthy and fresh before this one may take the change. */
    public Optional<ServiceId> awaited(Change change, ServiceId service, boolean steady) {
        // A service finishes what it has begun. One that is still down from an earlier version needs the next one now.
        if (ofSource(change)
                .anyMatch(member -> member.id().equals(service)
                        && (member.trial().version().equals(change.version())
                                ? member.resetAt() == null
                                : member.failed() && !steady))) {
            return Optional.empty();
        }
        // After a reset the change starts again from one service.
        Instant start = membersOf(change)
                .flatMap(member -> Stream.ofNullable(member.resetAt()))
                .reduce(Instant.MIN, Times::max);
        List<Member> counted = membersOf(change)
                .filter(member -> !member.provesNothing(steady, now))
                .filter(member -> member.trial().failure() == null
                        && (member.trying() || member.trial().taking().at().isAfter(start)))
                .toList();
        if (counted.isEmpty()) {
            return busyWithAnotherVersion(change, service);
        }
        int proven = (int) counted.stream().filter(member -> !member.trying()).count();
        List<Member> trying = counted.stream()
                .filter(member -> member.trying() && !(proven > 0 && member.stuck(now)))
                .toList();
        // Waves of 1, 2, 4 and so on end when 1, 3, 7 and so on services have the change.
        int endOfWave = 2 * Integer.highestOneBit(proven + 1) - 1;
        return proven + trying.size() >= endOfWave
                ? Optional.of(trying.get(0).id())
                : counted.stream().map(Member::id).filter(doubtful::contains).findFirst();
    }

    private Optional<ServiceId> busyWithAnotherVersion(Change change, ServiceId service) {
        return ofSource(change)
                .filter(member -> !change.source().equals(Changes.UNKNOWN_SOURCE)
                        && member.trying()
                        && member.restarting()
                        && !member.provesNothing(false, now)
                        && !member.id().equals(service))
                .map(Member::id)
                .findFirst();
    }

    private Stream<Member> membersOf(Change change) {
        return ofSource(change).filter(member -> member.trial().version().equals(change.version()));
    }

    private Stream<Member> ofSource(Change change) {
        return members.getOrDefault(change.source(), List.of()).stream();
    }
}
