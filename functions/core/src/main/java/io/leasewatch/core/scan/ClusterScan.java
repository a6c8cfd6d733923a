package io.leasewatch.core.scan;

import io.leasewatch.core.Bugs;
import io.leasewatch.core.Unavailable;
import io.leasewatch.core.call.Deadline;
import io.leasewatch.core.fleet.Fleet;
import io.leasewatch.core.fleet.Host;
import io.leasewatch.core.fleet.Service;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.fleet.TaskDefinition;
import io.leasewatch.core.fleet.TaskList;
import io.leasewatch.core.holding.ObservedService;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.holding.ServiceDetails;
import io.leasewatch.core.holding.TaskEvidence;
import io.leasewatch.core.policy.Policy;
import io.leasewatch.core.state.Bookmark;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Reads one cluster, a page of tasks at a time, so that the calls to ECS, the table and the sources overlap. */
final class ClusterScan {
    private static final int PAGES_AT_ONCE = 8;

    private final String cluster;
    private final ScanContext context;
    private final Fleet fleet;

    private final ClusterFaults faults;

    /** The tasks that need no further try in this look, whether they could be read or not. */
    private final Set<String> tried = ConcurrentHashMap.newKeySet();

    private final Map<String, ObservedTask> tasks = new ConcurrentHashMap<>();
    private final Map<String, Optional<Service>> services = new HashMap<>();
    /** The services that were listed by name and read without a fault. */
    private final Set<ServiceId> readWhole = ConcurrentHashMap.newKeySet();

    ClusterScan(String cluster, Fleet fleet, ScanContext context) {
        this.cluster = cluster;
        this.fleet = fleet;
        this.context = context;

        this.faults = new ClusterFaults(cluster);
    }

    /** Reads the services that a wake-up names. */
    void readNamed() {
        describe(expected());
        context.workers().each(expected(), PAGES_AT_ONCE, this::readService);
    }

    /** Reads the cluster's list from here to its end, each page as soon as ECS has listed it. Returns what remains to be done. */
    Progress readFrom(Bookmark from) {
        Progress progress = read(TaskList.of(cluster), from);
        // These are listed last, so that a task that begins to stop meanwhile is in one list or both.
        if (context.scope().holders()) {
            read(new TaskList(cluster, null, true), from);
        }
        describe(expected());
        return progress;
    }

    /** What was read of one list. */
    final class Progress {
        private final TaskPages pages;
        private final boolean cutOff;

        private Progress(TaskPages pages, boolean cutOff) {
            this.pages = pages;
            this.cutOff = cutOff;
        }

        /** Each task that time ran out for, or that has a question which was not asked; then the pages that were not listed. */
        Stream<Bookmark> unfinished(Predicate<ObservedTask> unasked) {
            return Stream.concat(
                    pages.tasks().filter(place -> {
                        ObservedTask task = tasks.get(place.task());
                        return !tried.contains(place.task()) || (task != null && unasked.test(task));
                    }),
                    pages.rest().filter(any -> cutOff).stream());
        }

        boolean tookAllTheTimeForNothing() {
            return unfinished(task -> false).findAny().isPresent()
                    && pages.tasks().noneMatch(place -> tried.contains(place.task()));
        }

        /** The first task that was listed, if any was. */
        Optional<Bookmark> first() {
            return pages.tasks().findFirst();
        }
    }

    void readService(ServiceId id) {
        int before = faults.count();
        read(new TaskList(cluster, id.name(), false), Bookmark.startOf(cluster));
        if (faults.count() == before) {
            readWhole.add(id);
        }
    }

    List<ObservedService> services() {
        Map<ServiceId, List<ObservedTask>> byService = new HashMap<>();
        expected().forEach(id -> byService.put(id, new ArrayList<>()));
        tasks.values()
                .forEach(task -> byService
                        .computeIfAbsent(task.task().service(), unused -> new ArrayList<>())
                        .add(task));
        byService
                .values()
                .forEach(members ->
                        members.sort(Comparator.comparing(task -> task.task().arn())));
        return byService.entrySet().stream()
                .sorted(Map.Entry.comparingByKey())
                .map(entry -> assemble(entry.getKey(), entry.getValue()))
                .toList();
    }

    /** Complete only after {@link #services()}. */
    List<Gap> gaps() {
        return faults.gaps();
    }

    private List<ServiceId> expected() {
        return context.scope().expectedIn(cluster).toList();
    }

    /**
     * Pages are read at the same time. After a sweep that could not finish, their questions are asked in the order of the list,
     * so that what is left undone is at the end.
     */
    private Progress read(TaskList list, Bookmark from) {
        record Page(List<String> arns, CompletableFuture<?> earlierAsked, CompletableFuture<?> asked) {}
        boolean inOrder = context.scope().bookmark() != null;
        var pages = new TaskPages(from, token -> ecs(() -> fleet.taskPage(list, token)));
        Iterable<Page> queued = () -> new Iterator<>() {
            private CompletableFuture<?> last = CompletableFuture.completedFuture(null);

            @Override
            public boolean hasNext() {
                return pages.hasNext();
            }

            @Override
            public Page next() {
                var page = new Page(
                        pages.next().stream()
                                .filter(arn -> !tried.contains(arn))
                                .toList(),
                        last,
                        new CompletableFuture<>());
                last = inOrder ? page.asked() : last;
                return page;
            }
        };
        boolean inTime = faults.attempt(() -> context.workers().each(queued, PAGES_AT_ONCE, page -> {
            try {
                read(page.arns());
                page.earlierAsked().join();
                context.lookups()
                        .askAbout(
                                page.arns().stream()
                                        .map(tasks::get)
                                        .filter(task ->
                                                task != null && context.scope().judges(task.task()))
                                        .toList(),
                                inOrder ? PAGES_AT_ONCE : 1);
            } finally {
                page.asked().complete(null);
            }
        }));
        return new Progress(pages, !inTime);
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
                    described.stream().filter(context.scope()::includes).forEach(live::add);
                },
                (arn, bug) -> faults.ofCluster("the task " + Task.idOf(arn) + " could not be read: " + bug));
        context.progress().read(arns.size());
        describe(live.stream().map(Task::service).toList());
        List<TaskEvidence> page = new ArrayList<>();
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
                some -> LogLookup.attach(context.receipts().attach(some), context.vaultLog(), context.scope())
                        .forEach(task -> tasks.put(
                                task.task().arn(),
                                ObservedTask.of(
                                        task,
                                        hosts.get(String.valueOf(task.task().hostArn()))))),
                (task, bug) -> faults.bug(task.task().service(), bug));
    }

    private TaskEvidence withPolicy(Task task) {
        TaskDefinition definition = context.definitions().apply(task);
        Policy policy = context.policies()
                .apply(definition, service(task.service()).map(Service::tags).orElse(Map.of()));
        return new TaskEvidence(task, definition, policy, ReceiptLookup.NOT_NEEDED, List.of(), null);
    }

    private Map<String, Host> hosts(List<TaskEvidence> page) {
        List<String> arns = page.stream()
                .filter(task -> context.needsHosts() && task.policy().reloads())
                .map(task -> task.task().hostArn())
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        Map<String, Host> hosts = new HashMap<>();
        if (!arns.isEmpty()) {
            faults.attempt(() ->
                    hosts.putAll(context.callBudget().call("hosts of " + cluster, () -> fleet.hosts(cluster, arns))));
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
                members.stream()
                                .filter(task -> context.scope().judges(task.task()))
                                .count()
                        >= expected,
                ServiceDetails.UNREAD);
    }

    private <T> T ecs(Supplier<T> call) {
        return context.callBudget().call("cluster " + cluster, call);
    }
}
