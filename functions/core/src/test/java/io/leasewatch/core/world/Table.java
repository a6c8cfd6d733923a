package io.leasewatch.core.world;

import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.receipt.Delivery;
import io.leasewatch.core.receipt.ReceiptStatus;
import io.leasewatch.core.receipt.Receipts;
import io.leasewatch.core.receipt.Sender;
import io.leasewatch.core.source.ChangeRecord;
import io.leasewatch.core.state.Bookmark;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.state.Day;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.state.EventStore;
import io.leasewatch.core.state.LeaseWatch;
import io.leasewatch.core.state.ReplaceRequest;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.StackState;
import io.leasewatch.core.state.Store;
import io.leasewatch.core.state.Watch;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The table, with its conditional writes. */
public final class Table implements Store, Receipts, EventStore {
    static final String ROLE_ID = "AROAAPP";

    public final List<Control> controls = new ArrayList<>();
    public final List<ReplaceRequest> replaceRequests = new ArrayList<>();
    public final Set<Event> history = new LinkedHashSet<>();
    public final Map<ServiceId, Stored> states = new TreeMap<>();
    public final List<String> damaged = new ArrayList<>();
    /** What is read back after the content of an item is written. */
    public UnaryOperator<Object> readBack = content -> content;

    /** Told of each state as it was and as it is to be, just before it is written. */
    public BiConsumer<ServiceState, ServiceState> beforeSave = (before, next) -> {};

    public int saves;
    public int leaseWatchWrites;

    private final Map<String, ReceiptStatus> receiptStatuses = new HashMap<>();
    private final Map<String, Long> sequences = new HashMap<>();
    private final Map<String, List<Delivery>> deliveries = new HashMap<>();
    private final Map<String, ChangeRecord> changeRecords = new HashMap<>();
    private final Map<String, Watch> watches = new TreeMap<>();
    private final Map<ServiceId, LeaseWatch> leaseWatches = new TreeMap<>();
    private final Set<Event> deferred = new LinkedHashSet<>();
    private final TreeMap<LocalDate, Day> days = new TreeMap<>();
    private StackState memory = StackState.BLANK;
    private Bookmark bookmark;
    private String lockOwner;
    private Instant lockedUntil;

    public ServiceState stateOf(EcsService service) {
        return states.getOrDefault(service.spec.id, Stored.nothing(service.spec.id))
                .state();
    }

    @SuppressWarnings("unchecked")
    <T> T stored(T content) {
        return content == null ? null : (T) readBack.apply(content);
    }

    public long sequenceOf(EcsTask task) {
        return sequences.getOrDefault(task.id, 0L);
    }

    @Override
    public boolean lock(String owner, Instant now, Instant until) {
        if (lockOwner != null && !lockOwner.equals(owner) && now.isBefore(lockedUntil)) {
            return false;
        }
        lockOwner = owner;
        lockedUntil = until;
        return true;
    }

    @Override
    public void unlock(String owner) {
        if (owner.equals(lockOwner)) {
            lockOwner = null;
        }
    }

    @Override
    public Contents contents() {
        return new Contents(services(), controls(), memory(), bookmark, List.copyOf(replaceRequests));
    }

    @Override
    public List<String> takeDamaged() {
        List<String> taken = List.copyOf(damaged);
        damaged.clear();
        return taken;
    }

    @Override
    public void mark(Bookmark next) {
        bookmark = stored(next);
    }

    @Override
    public List<Stored> services() {
        return List.copyOf(states.values());
    }

    @Override
    public Optional<Stored> save(Stored prior, ServiceState next) {
        ServiceId id = next.id();
        if (!Objects.equals(states.getOrDefault(id, Stored.nothing(id)).revision(), prior.revision())) {
            return Optional.empty();
        }
        beforeSave.accept(prior.state(), next);
        saves++;
        if (next.equals(ServiceState.empty(id))) {
            states.remove(id);
            return Optional.of(Stored.nothing(id));
        }
        states.put(id, new Stored(stored(next), "r" + saves, null));
        return Optional.of(new Stored(next, "r" + saves, null));
    }

    @Override
    public List<Control> controls() {
        return List.copyOf(controls);
    }

    @Override
    public StackState memory() {
        return memory;
    }

    @Override
    public void remember(StackState next) {
        memory = stored(next);
    }

    @Override
    public Map<String, ChangeRecord> changeRecords() {
        return Map.copyOf(changeRecords);
    }

    @Override
    public void keepChangeRecord(ChangeRecord changeRecord) {
        changeRecords.put(changeRecord.current().name(), stored(changeRecord));
    }

    @Override
    public void forget(ChangeRecord changeRecord) {
        changeRecords.remove(changeRecord.current().name());
    }

    @Override
    public List<Watch> watches() {
        return List.copyOf(watches.values());
    }

    @Override
    public void watch(Watch watch) {
        watches.put(watch.seen().source(), stored(watch));
    }

    @Override
    public void unwatch(Watch watch) {
        watches.remove(watch.seen().source());
    }

    @Override
    public List<LeaseWatch> leaseWatches() {
        return List.copyOf(leaseWatches.values());
    }

    @Override
    public void watchLeases(LeaseWatch watch) {
        leaseWatchWrites++;
        leaseWatches.compute(
                watch.service(), (service, before) -> watch.leases().isEmpty() ? null : stored(watch));
    }

    @Override
    public boolean file(Sender sender, long sequence, String body, Instant sentAt) {
        if (sequence <= sequences.getOrDefault(sender.taskId(), -1L)) {
            return false;
        }
        sequences.put(sender.taskId(), sequence);
        receiptStatuses.put(sender.taskId(), ReceiptStatus.of(body, sentAt, null));
        return true;
    }

    @Override
    public void reject(Sender sender, String problem, Instant sentAt) {
        receiptStatuses.put(
                sender.taskId(),
                receiptStatuses.get(sender.taskId()) instanceof ReceiptStatus.Filed filed
                        ? new ReceiptStatus.Filed(filed.receipt(), filed.sentAt(), problem)
                        : new ReceiptStatus.Rejected(problem));
    }

    @Override
    public Map<Sender, ReceiptStatus> receiptStatuses(Collection<Sender> senders) {
        return senders.stream()
                .filter(sender -> receiptStatuses.containsKey(sender.taskId()))
                .collect(Collectors.toMap(sender -> sender, sender -> receiptStatuses.get(sender.taskId())));
    }

    @Override
    public Set<String> rolesOf(String taskId) {
        return receiptStatuses.containsKey(taskId) ? Set.of(ROLE_ID) : Set.of();
    }

    @Override
    public Map<String, List<Delivery>> deliveries(Collection<String> taskIds) {
        return taskIds.stream().filter(deliveries::containsKey).collect(Collectors.toMap(id -> id, deliveries::get));
    }

    @Override
    public void deliver(String taskId, List<Delivery> latest) {
        Stream<Delivery> others = deliveries.getOrDefault(taskId, List.of()).stream()
                .filter(old -> latest.stream().noneMatch(each -> each.secret().equals(old.secret())));
        deliveries.put(
                taskId, Stream.concat(others, latest.stream().map(this::stored)).toList());
    }

    @Override
    public void keep(Event event) {
        history.add(stored(event));
    }

    @Override
    public void defer(Event event) {
        deferred.add(stored(event));
    }

    @Override
    public List<Event> deferred() {
        return List.copyOf(deferred);
    }

    @Override
    public void published(Event event) {
        deferred.remove(event);
    }

    @Override
    public void keepDay(Day day) {
        days.put(day.date(), stored(day));
    }

    @Override
    public List<Day> days(LocalDate from) {
        return List.copyOf(days.tailMap(from).values());
    }
}
