package io.leasewatch.core.check;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.call.CallBudget;
import io.leasewatch.core.call.Deadline;
import io.leasewatch.core.fleet.Fleet;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.holding.ObservedService;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.plan.Facts;
import io.leasewatch.core.plan.Planner;
import io.leasewatch.core.plan.ReviewedService;
import io.leasewatch.core.plan.RuleInput;
import io.leasewatch.core.plan.ServicePlan;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.scan.FleetScanner;
import io.leasewatch.core.scan.Gap;
import io.leasewatch.core.scan.Observation;
import io.leasewatch.core.scan.Scan;
import io.leasewatch.core.scan.Scope;
import io.leasewatch.core.scan.TermMemory;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Answers;
import io.leasewatch.core.source.ChangeRecord;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.state.EventStamp;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.StackState;
import io.leasewatch.core.state.Store;
import io.leasewatch.core.text.Times;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Observes, judges and plans. A sweep, a dry run and an audit all go through it, so they can't disagree. */
public final class FleetCheck {
    private static final Duration LONGEST_PLANNING = Duration.ofSeconds(30);

    /** A look that used all of its time may take this much more, to ask Vault again about remembered answers. */
    private static final Duration TO_LOOK_UP = Duration.ofSeconds(5);

    private final Fleet fleet;
    private final FleetScanner observer;
    private final @Nullable Store store;
    private final Planner planner;
    private final Clock clock;
    private final TermMemory terms = new TermMemory();

    /** @param store absent when there is no table */
    public FleetCheck(Fleet fleet, FleetScanner observer, @Nullable Store store, Planner planner, Clock clock) {
        this.fleet = fleet;
        this.observer = observer;
        this.store = store;
        this.planner = planner;
        this.clock = clock;
    }

    /**
     * What to survey.
     *
     * @param deadline when to stop looking
     * @param keepsChangeRecords whether to store what the look shows of sources without a history; nothing else is stored
     */
    public record Request(Scope scope, Settings settings, String by, Instant deadline, boolean keepsChangeRecords) {}

    /**
     * Returns the clusters of a full look. The list begins where the last look ran out of time, so each cluster gets a
     * turn.
     */
    public List<String> clusters(Settings settings, StackState memory) {
        List<String> clusters =
                new ArrayList<>(new TreeSet<>(settings.clusters().isEmpty() ? fleet.clusters() : settings.clusters()));
        Collections.rotate(clusters, -Math.max(0, clusters.indexOf(memory.nextCluster())));
        return clusters;
    }

    public CheckResult check(Request request, StoredState past) {
        Settings settings = request.settings();
        Instant lookedAt = clock.instant();
        Scan look = observer.look(
                request.scope(),
                settings.routes(),
                settings.ignoredSecrets(),
                past.memory().knownVault(past.controls()),
                request.deadline(),
                terms);
        Verdicts verdicts = verdictsOn(look, request, past);
        Observation observation = look.observation();
        var stamp = new EventStamp(verdicts.at(), request.by());
        List<Gap> gaps = new ArrayList<>(observation.gaps());
        if (store != null) {
            store.takeDamaged().forEach(sentence -> gaps.add(new Gap(Control.EVERYTHING, sentence)));
        }
        for (ObservedService service : observation.services()) {
            String problem = past.of(service.id()).problem();
            if (problem != null) {
                gaps.add(new Gap(service.id().cluster(), service.id().name() + ": " + problem));
            }
        }
        Isolation isolation = verdicts.isolation();
        List<ReviewedService> reviewedServices =
                isolation.map(withDetails(verdicts, past, request), JudgedService::id, judged -> {
                    ServiceState before = past.of(judged.id()).state();
                    ServiceState state = Review.review(before, judged, past.controls(), lookedAt, stamp);
                    if (request.scope().only() != null) {
                        // Only a full look can find all the members of a group, so only it records a new one.
                        state = state.withRestarts(state.restarts()
                                .withGroupsAmong(before.restarts().groups()));
                    }
                    return new ReviewedService(judged, state, Facts.NONE);
                });
        var orders = new RuleInput.Orders(settings, past.controlsFor(reviewedServices), stamp.now());
        var facts = new FactFinder(patient(), planner, clock);
        List<ReviewedService> informed = facts.complete(reviewedServices, orders, request.deadline(), isolation);
        if (request.scope().audit()) {
            informed = facts.completeForWarnings(informed, request.deadline());
        }
        Set<ServiceId> seen = informed.stream().map(ReviewedService::id).collect(Collectors.toSet());
        List<ServicePlan> plans = facts.plan(
                informed, past.statesBeside(seen, observation.services()), orders, request.deadline(), isolation);
        gaps.addAll(isolation.gaps());
        return new CheckResult(
                observation, plans, gaps, settings, stamp.now(), request.scope().only() == null);
    }

    /** Returns the fleet with a time limit on each call, so that a system that hangs leaves time to read the others. */
    private Fleet patient() {
        return PatientFleet.of(fleet, new CallBudget(Deadline.current().left(LONGEST_PLANNING), clock));
    }

    /** Judges the services. While a verdict depends on a remembered answer, it asks Vault and judges again. */
    private Verdicts verdictsOn(Scan look, Request request, StoredState past) {
        Instant until = Times.max(request.deadline(), clock.instant().plus(TO_LOOK_UP));
        Answers answers = withChangeRecords(look.observation().answers(), request.keepsChangeRecords());
        while (true) {
            Verdicts verdicts = judge(look.observation(), answers, request, past);
            if (request.scope().audit()) {
                return verdicts;
            }
            var remembered = RememberedTerms.of(verdicts, past);
            List<Question> doubtful = remembered.toLookUp(look);
            if (doubtful.isEmpty()) {
                terms.keep(look.observation(), remembered.goodUntil(), verdicts.at());
                return verdicts;
            }
            look.lookUp(doubtful, until);
            answers = answers.updated(doubtful, look.observation().answers());
        }
    }

    private Verdicts judge(Observation observation, Answers heard, Request request, StoredState past) {
        Instant now = clock.instant();
        Answers answers = store == null
                ? heard
                : new RestoredVault(store, past.memory().lastSweep(), request.keepsChangeRecords(), now)
                        .check(heard, observation.services(), request.scope().only() == null);
        List<ObservedService> readable = observation.services().stream()
                .filter(service -> past.of(service.id()).problem() == null)
                .toList();
        return Verdicts.of(readable, answers, past, request.settings().budget(), now);
    }

    /** Judges again those services whose details had to be read. */
    private List<JudgedService> withDetails(Verdicts verdicts, StoredState past, Request request) {
        return verdicts.with(
                new DetailReader(patient(), clock, id -> past.of(id).state())
                        .read(verdicts.services(), request.deadline()),
                past);
    }

    /**
     * Compares each source that has no version history with how it was last seen. If that can't be read or stored, the
     * source counts as unreachable: the next sweep would otherwise give the change a new date, and act on it again.
     */
    private Answers withChangeRecords(Map<Question, Answer> heard, boolean keep) {
        List<Map.Entry<Question, Answer>> current = heard.entrySet().stream()
                .filter(entry -> entry.getValue() instanceof Answer.Current)
                .sorted(Comparator.comparing(entry -> entry.getKey().toString()))
                .toList();
        if (current.isEmpty()) {
            return Answers.of(heard, Map.of());
        }
        Map<Question, Answer> answers = new HashMap<>(heard);
        Map<String, ChangeRecord> changeRecords = new HashMap<>();
        try {
            Map<String, ChangeRecord> stored = store == null ? Map.of() : store.changeRecords();
            for (var entry : current) {
                var answer = (Answer.Current) entry.getValue();
                if (!changeRecords.containsKey(answer.name())) {
                    ChangeRecord changeRecord = ChangeRecord.after(stored.get(answer.name()), answer, clock.instant());
                    if (keep && store != null && !changeRecord.equals(stored.get(answer.name()))) {
                        store.keepChangeRecord(changeRecord);
                    }
                    changeRecords.put(answer.name(), changeRecord);
                }
            }
        } catch (Unavailable e) {
            current.stream()
                    .filter(entry -> !changeRecords.containsKey(((Answer.Current) entry.getValue()).name()))
                    .forEach(entry -> answers.put(entry.getKey(), Answer.Unreachable.byFault(e.why())));
        }
        return Answers.of(answers, changeRecords);
    }
}
