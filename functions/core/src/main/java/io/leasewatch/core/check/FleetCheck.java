package io.leasewatch.core.check;

import io.leasewatch.core.call.Deadline;
import io.leasewatch.core.call.Memo;
import io.leasewatch.core.fleet.Fleet;
import io.leasewatch.core.fleet.ServiceId;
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
import io.leasewatch.core.scan.ScanProgress;
import io.leasewatch.core.scan.Scope;
import io.leasewatch.core.scan.TermMemory;
import io.leasewatch.core.source.Answers;
import io.leasewatch.core.source.ChangeRecord;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.state.EventStamp;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.Store;
import io.leasewatch.core.text.Times;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Scans, judges and plans, and changes nothing. A sweep, an audit and a search for holders all use it, so they can't disagree. */
public final class FleetCheck {
    /** A scan that used all of its time may take this much more, to ask Vault again about remembered answers. */
    private static final Duration TO_LOOK_UP = Duration.ofSeconds(5);

    /** The most time for the details, and for the facts that only make an audit's warnings more exact. */
    private static final Duration FOR_OPTIONAL_READS = Duration.ofSeconds(20);

    /** When in each hour the images are looked at. Any minute would do. */
    private static final Duration PAST_THE_HOUR = Duration.ofMinutes(37);

    private final Fleet fleet;
    private final FleetScanner scanner;
    private final @Nullable Store store;
    private final Planner planner;
    private final Clock clock;
    private final TermMemory terms = new TermMemory();
    private @Nullable Instant lastFullLook;

    /** @param store absent when there is no table */
    public FleetCheck(FleetScanner.Inputs inputs, @Nullable Store store, Planner planner) {
        this.fleet = inputs.fleet();
        this.scanner = new FleetScanner(inputs);
        this.store = store;
        this.planner = planner;
        this.clock = inputs.clock();
    }

    /**
     * What to check.
     *
     * @param past what the table held before the scan
     * @param deadline when to stop scanning
     */
    public record Request(Scope scope, Settings settings, StoredState past, String by, Instant deadline) {}

    /**
     * The request of an operator, for the whole fleet.
     *
     * @param asDeployed whether to use the clusters and settings of the stack that last swept the table
     * @throws Unavailable if the table or the list of clusters can't be read
     */
    public Request request(Scope.Purpose purpose, Settings given, boolean asDeployed, Instant deadline) {
        StoredState past = store == null ? StoredState.NOTHING : StoredState.read(store);
        Settings stack = asDeployed ? past.memory().deployed() : null;
        Settings settings = stack == null
                ? given
                : stack.narrowedTo(given.clusters())
                        .ignoring(given.ignoredSecrets())
                        .withOwnerTag(given.ownerTag());
        Set<ServiceId> remembered =
                purpose == Scope.Purpose.HOLDERS ? Set.of() : past.services().keySet();
        return new Request(Scope.of(purpose, clusters(settings), remembered), settings, past, "audit", deadline);
    }

    /** The clusters that these settings cover, in the order of their names. */
    public List<String> clusters(Settings settings) {
        return List.copyOf(new TreeSet<>(settings.clusters().isEmpty() ? fleet.clusters() : settings.clusters()));
    }

    public ScanProgress progress() {
        return scanner.progress();
    }

    public CheckResult run(Request request) {
        Instant began = clock.instant();
        Verdicts verdicts = judge(request);
        StoredState past = request.past();
        var reads = new LaterReads(fleet, clock);
        var isolation = new Isolation();

        var details = new DetailReader(reads, id -> past.of(id).state(), verdicts.at());
        List<JudgedService> judged =
                Deadline.current().share(1, 2).call(() -> optional(() -> details.withDetails(verdicts.services())));

        var stamp = new EventStamp(verdicts.at(), request.by());
        List<ReviewedService> reviewed =
                isolation.map(judged, JudgedService::id, service -> review(service, request, began, stamp));

        var orders = new RuleInput.Orders(request.settings(), past.controlsFor(reviewed), stamp.now());
        var facts = new FactFinder(reads, planner);
        List<ReviewedService> informed = facts.complete(reviewed, orders, isolation);
        Set<ServiceId> seen = informed.stream().map(ReviewedService::id).collect(Collectors.toSet());
        List<ServicePlan> plans = facts.plan(
                request.scope().audit() || looksAhead(request, verdicts.at())
                        ? optional(() -> facts.completeForWarnings(informed))
                        : informed,
                past.statesBeside(seen, verdicts.observation().services()),
                orders,
                isolation);

        List<Gap> gaps = new ArrayList<>(verdicts.gaps());
        if (store != null) {
            store.takeDamaged().forEach(sentence -> gaps.add(new Gap(Control.EVERYTHING, sentence)));
        }
        gaps.addAll(past.unreadable(verdicts.observation().services()));
        gaps.addAll(isolation.gaps());
        return new CheckResult(
                verdicts.observation(),
                plans,
                gaps,
                verdicts.unsaved(),
                request.settings(),
                stamp.now(),
                request.scope().only() == null);
    }

    /** The first half of {@link #run}. While a verdict rests on a remembered answer that could have changed, Vault is asked again. */
    public Verdicts judge(Request request) {
        StoredState past = request.past();
        Scan scan = scanner.scan(
                request.scope(),
                request.settings(),
                past.memory().knownVault(past.controls()),
                request.deadline(),
                terms);
        Instant until = Times.max(request.deadline(), clock.instant().plus(TO_LOOK_UP));
        var table = new Memo<String, Map<String, ChangeRecord>>();
        Supplier<Map<String, ChangeRecord>> stored =
                () -> table.get("", unused -> store == null ? Map.of() : store.changeRecords());
        while (true) {
            Observation seen = scan.observation();
            Instant now = clock.instant();
            List<ChangeRecord> unsaved = new ArrayList<>();
            Answers answers = new RestoredVault(stored, past.memory().lastSweep(), unsaved, now)
                    .check(
                            ChangeRecords.dated(seen.answers(), stored, now, unsaved),
                            seen.services(),
                            request.scope().only() == null)
                    .withOverdue(terms.overdue());
            Verdicts verdicts = Verdicts.of(seen, answers, unsaved, request, clock.instant());
            if (request.scope().audit()) {
                return verdicts;
            }
            var remembered = RememberedTerms.of(verdicts, past);
            List<Question> doubtful = remembered.toLookUp(scan);
            if (doubtful.isEmpty()) {
                terms.keep(seen, remembered.goodUntil(), verdicts.at());
                return verdicts;
            }
            scan.lookUp(doubtful, until);
        }
    }

    private static ReviewedService review(JudgedService judged, Request request, Instant began, EventStamp stamp) {

        ServiceState before = request.past().of(judged.id()).state();
        ServiceState state = Review.review(before, judged, request.past().controls(), began, stamp);
        if (request.scope().only() != null) {
            // Only a full look can find all the members of a group, so only it records a new one.
            state = state.withRestarts(
                    state.restarts().withGroupsAmong(before.restarts().groups()));
        }
        return new ReviewedService(judged, state, Facts.NONE);
    }

    /** Once an hour, a sweep asks ECR about services that are fresh too, so that a notice can tell of a restart that would be held. */
    private boolean looksAhead(Request request, Instant now) {
        if (request.scope().only() != null) {
            return false;
        }
        Instant due = now.minus(PAST_THE_HOUR).truncatedTo(ChronoUnit.HOURS).plus(PAST_THE_HOUR);
        Instant last = Objects.requireNonNullElse(lastFullLook, now.minusSeconds(60));
        lastFullLook = now;
        return last.isBefore(due);
    }

    private <T> T optional(Supplier<T> reads) {
        return Deadline.in(FOR_OPTIONAL_READS, clock).call(reads);
    }
}
