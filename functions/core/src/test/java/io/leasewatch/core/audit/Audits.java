package io.leasewatch.core.audit;

import static io.leasewatch.core.fixture.Fixtures.NOW;
import static io.leasewatch.core.fixture.Fixtures.in;
import static io.leasewatch.core.fixture.Fixtures.minutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.call.Workers;
import io.leasewatch.core.check.FleetCheck;
import io.leasewatch.core.fixture.ServiceFixture;
import io.leasewatch.core.fleet.EcrAnswer;
import io.leasewatch.core.fleet.EcrImage;
import io.leasewatch.core.fleet.Fleet;
import io.leasewatch.core.fleet.Host;
import io.leasewatch.core.fleet.Service;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.fleet.Target;
import io.leasewatch.core.fleet.TargetGroup;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.fleet.TaskDefinition;
import io.leasewatch.core.fleet.TaskList;
import io.leasewatch.core.holding.ObservedService;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.plan.Planner;
import io.leasewatch.core.plan.rule.SafetyRules;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.receipt.ReceiptStatus;
import io.leasewatch.core.receipt.Receipts;
import io.leasewatch.core.receipt.Sender;
import io.leasewatch.core.scan.FleetScanner;
import io.leasewatch.core.scan.Observation;
import io.leasewatch.core.scan.Scope;
import io.leasewatch.core.scan.TermMemory;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.LeaseId;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.source.Sources;
import java.lang.reflect.Proxy;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs the real audit, with no table for state, over services that are given whole. */
final class Audits {
    private static final Clock CLOCK = Clock.fixed(NOW, ZoneOffset.UTC);

    private Audits() {}

    static Report of(ServiceFixture... services) {
        return of(Set.of(), services);
    }

    /** ECS refuses to list the denied clusters. */
    static Report of(Set<String> denied, ServiceFixture... services) {
        return of(new Settings(List.of(), true, 5, Set.of(), List.of(), null), denied, services);
    }

    /** What the observer alone finds in the cluster {@code prod}. */
    static Observation observe(ServiceFixture... services) {
        return new FleetScanner(inputs(fleet(Set.of(), services), services))
                .scan(
                        Scope.of(Scope.Purpose.AUDIT, List.of("prod"), Set.of()),
                        new Settings(List.of(), true, 5, Set.of(), List.of(), null),
                        null,
                        in(minutes(1)),
                        new TermMemory())
                .observation();
    }

    static Report of(Settings settings, Set<String> denied, ServiceFixture... services) {
        GivenFleet fleet = fleet(denied, services);
        return new Audit(new FleetCheck(inputs(fleet, services), null, new Planner(SafetyRules.inOrder())))
                .run(settings, true, "us-east-1", in(minutes(1)));
    }

    private static GivenFleet fleet(Set<String> denied, ServiceFixture... services) {
        return new GivenFleet(Stream.of(services).map(ServiceFixture::observed).toList(), denied);
    }

    private static FleetScanner.Inputs inputs(GivenFleet fleet, ServiceFixture... services) {
        Map<Question, Answer> answers = new HashMap<>();
        Stream.of(services).forEach(service -> answers.putAll(service.answers().answers()));
        Sources sources = () -> new Sources.Reader() {
            @Override
            public void expect(Collection<Question> questions) {}

            @Override
            public Optional<Set<LeaseId>> leasesFrom(String path) {
                return Optional.empty();
            }

            @Override
            public Optional<String> vaultIdentity() {
                return Optional.of("vault");
            }

            @Override
            public Answer ask(Question question) {
                return answers.get(question);
            }
        };
        return new FleetScanner.Inputs(fleet, fleet.receipts(), null, sources, Workers.SERIAL, CLOCK);
    }

    private record GivenFleet(List<ObservedService> all, Set<String> denied) implements Fleet {
        Stream<ObservedTask> everyTask() {
            return all.stream().flatMap(service -> service.tasks().stream());
        }

        /** Fails the test if the audit does anything with the table but read receipts. */
        Receipts receipts() {
            Map<Sender, ReceiptStatus> receiptStatuses = everyTask()
                    .collect(Collectors.toMap(
                            task -> new Sender("AROA", task.task().id()), ObservedTask::receiptStatus));
            return (Receipts) Proxy.newProxyInstance(
                    getClass().getClassLoader(), new Class<?>[] {Receipts.class}, (proxy, method, arguments) -> {
                        assertThat(method.getName()).isEqualTo("receiptStatuses");
                        return receiptStatuses;
                    });
        }

        @Override
        public List<String> clusters() {
            return all.stream().map(service -> service.id().cluster()).toList();
        }

        @Override
        public TaskList.Page taskPage(TaskList list, String token) {
            String cluster = list.cluster();
            if (denied.contains(cluster)) {
                throw new Unavailable("ecs:ListTasks is denied");
            }
            return new TaskList.Page(
                    everyTask()
                            .map(ObservedTask::task)
                            .filter(task -> task.service().cluster().equals(cluster))
                            .map(Task::arn)
                            .toList(),
                    null);
        }

        @Override
        public List<Task> tasks(String cluster, List<String> arns) {
            return everyTask()
                    .map(ObservedTask::task)
                    .filter(task -> arns.contains(task.arn()))
                    .toList();
        }

        @Override
        public Map<String, Service> services(String cluster, Collection<String> names) {
            return all.stream()
                    .filter(service ->
                            service.service() != null && service.id().cluster().equals(cluster))
                    .collect(Collectors.toMap(service -> service.id().name(), ObservedService::service));
        }

        @Override
        public TaskDefinition definition(String arn) {
            return everyTask()
                    .map(ObservedTask::definition)
                    .filter(each -> each.arn().equals(arn))
                    .findFirst()
                    .orElseThrow();
        }

        @Override
        public String roleId(String roleArn) {
            return "AROA";
        }

        @Override
        public Map<String, Host> hosts(String cluster, Collection<String> arns) {
            return Map.of();
        }

        @Override
        public List<Task> stoppingTasks(ServiceId service) {
            return List.of();
        }

        @Override
        public List<Target> targets(TargetGroup group) {
            return List.of();
        }

        @Override
        public EcrAnswer image(EcrImage image) {
            return new EcrAnswer.Unknowable("this test has no ECR");
        }

        @Override
        public Set<String> platformDigests(EcrImage index) {
            return Set.of();
        }

        @Override
        public Set<String> protectedTasks(String cluster, List<String> arns) {
            return Set.of();
        }
    }
}
