package io.leasewatch.core.scan;

import io.leasewatch.core.Bugs;
import io.leasewatch.core.Unavailable;
import io.leasewatch.core.call.CallBudget;
import io.leasewatch.core.call.Deadline;
import io.leasewatch.core.fleet.Fleet;
import io.leasewatch.core.fleet.Host;
import io.leasewatch.core.fleet.Service;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.fleet.TaskDefinition;
import io.leasewatch.core.holding.ObservedService;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.holding.ServiceDetails;
import io.leasewatch.core.policy.Policy;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads one cluster, a page of tasks at a time, so that the calls to ECS, the table and the sources overlap. */
final class ClusterScan {
    private static final int PAGES_AT_ONCE = 8;

    private final String cluster;
    private final ScanContext pass;
    private final Fleet fleet;
    private final Clock clock;
    private final ClusterFaults faults;
    private final NavigableSet<String> listed = new ConcurrentSkipListSet<>();
    /** The tasks that need no further try in this look, whether they could be read or not. */
    private final Set<String> tried = ConcurrentHashMap.newKeySet();

    private final Map<String, ObservedTask> tasks = new ConcurrentHashMap<>();
    private final Map<String, Optional<Service>> services = new HashMap<>();
    /** The services that were listed by name and read without a fault. */
    private final Set<ServiceId> readWhole = ConcurrentHashMap.newKeySet();

    private volatile int pageSize = 1;
    private volatile boolean listingCutOff;
    private boolean listingBegun;

    ClusterScan(String cluster, Fleet fleet, ScanContext pass, Clock clock) {
        this.cluster = cluster;
        this.fleet = fleet;
        this.pass = pass;
        this.clock = clock;
        this.faults = new ClusterFaults(cluster);
    }

    /** Reads all that is in scope, each page as soon as ECS has listed it. */
    void readAsListed() {
        List<ServiceId> expected = expected();
        if (pass.scope().only() == null) {
            listing(() -> pass.workers().each(pages(null), PAGES_AT_ONCE, this::readAndAsk));
        } else {
            describe(expected);
            pass.workers().each(expected, PAGES_AT_ONCE, this::readService);
        }
        describe(expected);
    }

    void readService(ServiceId id) {
        int before = faults.count();
        listing(() -> pass.workers().each(pages(id.name()), PAGES_AT_ONCE, this::readAndAsk));
        if (faults.count() == before) {
            readWhole.add(id);
        }
    }

    /** Lists the cluster's tasks, once. It leaves half of the time for reading them. */
    void list() {
        if (listingBegun) {
            return;
        }
        listingBegun = true;
        Instant until =
                clock.instant().plus(Deadline.current().left(Duration.ofDays(1)).dividedBy(2));
        listing(() -> {
            for (Iterator<List<String>> pages = pages(null).iterator(); pages.hasNext(); ) {
                if (clock.instant().isAfter(until) && pageSize > 1) {
                    throw new CallBudget.OutOfTime();
                }
                pages.next();
            }
        });
    }

    /** Reads the tasks and asks their questions in this order, so that what is left undone is at the end. */
    void readInOrder(Collection<String> arns) {
        List<String> unread = arns.stream().filter(arn -> !tried.contains(arn)).toList();
        for (List<List<String>> pages : split(split(unread, pageSize), PAGES_AT_ONCE)) {
            pass.workers().each(pages, PAGES_AT_ONCE, this::read);
            ask(pages.stream().flatMap(List::stream).toList(), pages.size());
        }
        describe(expected());
    }

    String cluster() {
        return cluster;
    }

    NavigableSet<String> listed() {
        return listed;
    }

    boolean listingCutOff() {
        return listingCutOff;
    }

    boolean readAnyTask() {
        return !tried.isEmpty();
    }

    /** Whether time ran out before the task was read, or it has a question that was not asked. */
    boolean unfinished(String arn, Predicate<ObservedTask> unasked) {
        ObservedTask task = tasks.get(arn);
        return !tried.contains(arn) || (task != null && unasked.test(task));
    }

    List<ObservedService> services() {
        Map<ServiceId, List<ObservedTask>> byService = new TreeMap<>();
        expected().forEach(id -> byService.put(id, new ArrayList<>()));
        tasks.values().stream()
                .sorted(Comparator.comparing(task -> task.task().arn()))
                .forEach(task -> byService
                        .computeIfAbsent(task.task().service(), unused -> new ArrayList<>())
                        .add(task));
        return byService.entrySet().stream()
                .map(entry -> assemble(entry.getKey(), entry.getValue()))
                .toList();
    }

    /** Complete only after {@link #services()}. */
    List<Gap> gaps() {
        return faults.gaps();
    }

    private List<ServiceId> expected() {
        return pass.scope().expectedIn(cluster).toList();
    }

    private void listing(Runnable list) {
        if (!faults.attempt(list)) {
            listingCutOff = true;
        }
    }

    private Iterable<List<String>> pages(@Nullable String service) {
        Iterator<List<String>> pages =
                ecs(() -> fleet.taskPages(cluster, service).iterator());
        return () -> new Iterator<>() {
            @Override
            public boolean hasNext() {
                return pages.hasNext();
            }

            @Override
            public List<String> next() {
                List<String> page = ecs(pages::next);
                listed.addAll(page);
                pageSize = Math.max(pageSize, page.size());
                return page;
            }
        };
    }

    private void readAndAsk(List<String> arns) {
        read(arns);
        ask(arns, 1);
    }

    private void ask(List<String> arns, int pages) {
        pass.lookups()
                .askAbout(arns.stream().map(tasks::get).filter(Objects::nonNull).toList(), pages);
    }

    private void read(List<String> arns) {
        // A call that the deadline cut off can leave a task half read, so the whole page is then tried again next time.
        if (faults.attempt(() -> readPage(arns)) && !Deadline.current().passed()) {
            tried.addAll(arns);
        }
    }

    private void readPage(List<String> arns) {
        List<Task> live = new ArrayList<>();
        ClusterFaults.isolating(
                arns,
                some -> {
                    List<Task> described = ecs(() -> fleet.tasks(cluster, some));
                    if (described.size() < some.size()) {
                        faults.ofCluster("ECS listed tasks that it then would not describe");
                    }
                    described.stream()
                            .filter(task -> task.status() != Task.Status.STOPPING)
                            .forEach(live::add);
                },
                (arn, bug) -> faults.ofCluster("the task " + Task.idOf(arn) + " could not be read: " + bug));
        describe(live.stream().map(Task::service).toList());
        List<ObservedTask> page = new ArrayList<>();
        for (Task task : live) {
            try {
                page.add(withPolicy(task));
            } catch (Unavailable e) {
                faults.hiding(task.service(), e.why());
            } catch (RuntimeException e) {
                faults.bug(task.service(), Bugs.describe(e));
            }
        }
        Map<String, Host> hosts = hosts(page);
        ClusterFaults.isolating(
                page,
                some -> LogLookup.attach(pass.receipts().attach(some, hosts), pass.vaultLog())
                        .forEach(task -> tasks.put(task.task().arn(), task)),
                (task, bug) -> faults.bug(task.task().service(), bug));
    }

    /** What the task holds is worked out later, when its receipt has been attached. */
    private ObservedTask withPolicy(Task task) {
        TaskDefinition definition = pass.definitions().apply(task);
        Policy policy = pass.policies()
                .apply(definition, service(task.service()).map(Service::tags).orElse(Map.of()));
        return new ObservedTask(task, definition, policy, ReceiptLookup.NOT_NEEDED, List.of(), null, List.of(), null);
    }

    private Map<String, Host> hosts(List<ObservedTask> page) {
        List<String> arns = page.stream()
                .filter(task -> pass.needsHosts() && task.policy().reloads())
                .map(task -> task.task().hostArn())
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        Map<String, Host> hosts = new HashMap<>();
        if (!arns.isEmpty()) {
            faults.attempt(() ->
                    hosts.putAll(pass.callBudget().call("hosts of " + cluster, () -> fleet.hosts(cluster, arns))));
        }
        return hosts;
    }

    /**
     * The lock is held during the call, so that pages which are read at the same time don't describe a service twice.
     */
    private synchronized void describe(List<ServiceId> ids) {
        List<String> names = ids.stream()
                .filter(id -> !id.standalone())
                .map(ServiceId::name)
                .filter(name -> !services.containsKey(name))
                .distinct()
                .toList();
        Map<String, Service> found = new HashMap<>();
        faults.attempt(() -> ClusterFaults.isolating(
                names,
                some -> found.putAll(ecs(() -> fleet.services(cluster, some))),
                (name, bug) -> faults.bug(new ServiceId(cluster, name), bug)));
        names.forEach(name -> services.put(name, Optional.ofNullable(found.get(name))));
    }

    private synchronized Optional<Service> service(ServiceId id) {
        return services.getOrDefault(id.name(), Optional.empty());
    }

    private ObservedService assemble(ServiceId id, List<ObservedTask> members) {
        boolean whole = faults.noneHides(id, readWhole.contains(id));
        Service service = service(id).orElse(null);
        if (service == null) {
            boolean undescribed = !id.standalone() && !members.isEmpty();
            if (undescribed) {
                faults.hiding(id, "ECS would not describe the service " + id.name());
            }
            return new ObservedService(
                    id, null, members, !undescribed && faults.noneHides(id, false), ServiceDetails.UNREAD);
        }
        // ListTasks can leave out a task with no error, so the listing is checked against the service's own count.
        Service.Counts counts = service.counts();
        int expected =
                whole ? Math.min(counts.running(), counts.desired()) : Math.max(counts.running(), counts.desired());
        if (whole
                && members.size() < expected
                && members.stream().anyMatch(task -> task.policy().optedIn())) {
            faults.hiding(
                    id,
                    "ECS counts %d running tasks in %s, and listed %d".formatted(expected, id.name(), members.size()));
        }
        return new ObservedService(
                id,
                service,
                members,
                members.stream().filter(task -> task.task().running()).count() >= expected,
                ServiceDetails.UNREAD);
    }

    private <T> T ecs(Supplier<T> call) {
        return pass.callBudget().call("cluster " + cluster, call);
    }

    private static <T> List<List<T>> split(List<T> items, int size) {
        List<List<T>> parts = new ArrayList<>();
        for (int from = 0; from < items.size(); from += size) {
            parts.add(items.subList(from, Math.min(items.size(), from + size)));
        }
        return parts;
    }
}
