package io.leasewatch.e2e.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.e2e.Scenario;
import io.leasewatch.e2e.Watchdog;
import io.leasewatch.e2e.Workloads;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.aws.Call;
import io.leasewatch.sandbox.aws.Fault;
import io.leasewatch.sandbox.aws.FaultPlan;
import io.leasewatch.sandbox.ecs.Service;
import io.leasewatch.sandbox.ecs.Task;
import io.leasewatch.sandbox.lambda.Invocation;
import io.leasewatch.sandbox.lambda.LambdaFunction;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;

/** Sweeps that die midway, or run at once. */
interface Crashes {
    /** A sweep that is killed keeps the lock for this long, and 10 s more. */
    Duration SHORT_TIMEOUT = Duration.ofSeconds(30);

    Set<String> RESTARTS = Set.of("ecs:UpdateService", "ecs:StopTask");

    @Scenario
    @Order(1)
    default void makesTheCallsOfASweepThatDiedBetweenClaimAndCall() {
        killAtItsCallsAndRecover("killed-before", FaultPlan::instead, 0);
    }

    @Scenario
    @Order(2)
    default void doesNotRepeatTheCallsOfASweepThatDiedBetweenCallAndRecord() {
        killAtItsCallsAndRecover("killed-after", FaultPlan::after, 1);
    }

    @Scenario
    @Order(3)
    default void servesAWakeUpThatMetTheLockOnceThatHasExpired() {
        try (Workloads shop = Workloads.under("locked-out")) {
            Watchdog watchdog = shop.watchdog();
            Service api = Workloads.ready(
                    watchdog.cluster().service("api", shop.configured("api").register()));
            shop.awaitReceipt(api.tasks().get(0));
            watchdog.shortenTimeout(SHORT_TIMEOUT);
            try (Fault unlock = faultIn(shop, "dynamodb:DeleteItem").fail(400, "ValidationException")) {
                watchdog.sweep();
                assertThat(unlock.hits()).isOne();
            }
            watchdog.stack().trigger("WakeQueue").start();

            Workloads.rewrite(api.tasks().get(0));

            // No schedule runs, so only the receipt's wake-up can lead to this.
            shop.await(api, "action-taken", "action", "redeploy");
            assertThat(watchdog.stack()
                            .calls()
                            .to("sqs:ChangeMessageVisibility")
                            .count())
                    .isPositive();
            assertThat(api.deploymentCount()).isEqualTo(2);
        }
    }

    @Scenario
    default void actsOnceWhenFiveSweepsRunAtOnce() {
        try (Workloads shop = Workloads.under("five-at-once")) {
            Watchdog watchdog = shop.watchdog();
            Service api = shop.reader("api").bare().count(3).start();
            shop.rotate("api");

            Fault overlap = faultIn(shop, "ecs:ListTasks")
                    .before(() -> Wait.until(
                            "the other four to return",
                            () -> watchdog.sweeper().invocations().size() >= 4));
            assertThat(fiveSweeps(shop)).containsExactlyInAnyOrder("done", "locked", "locked", "locked", "locked");
            overlap.close();
            Wait.until("the finding to close", Duration.ofSeconds(1), () -> {
                assertThat(fiveSweeps(shop)).contains("done");
                return !shop.events(api, "finding-closed").isEmpty();
            });

            assertThat(restartCalls(shop)).map(Call::name).containsExactly("ecs:UpdateService");
            assertThat(api.allTasks()).hasSize(6);
            assertThat(Stream.of("finding-opened", "action-taken", "action-verified", "finding-closed"))
                    .allSatisfy(type -> assertThat(shop.events(api, type)).hasSize(1));
        }
    }

    /** One sweep dies with a redeploy and a stop both in flight. {@code made} is how many of each have then taken effect. */
    private static void killAtItsCallsAndRecover(String name, BiConsumer<FaultPlan, Runnable> when, int made) {
        try (Workloads shop = Workloads.under(name)) {
            Watchdog watchdog = shop.watchdog();
            LambdaFunction sweeper = watchdog.sweeper();
            Service stopped = shop.reader("stopped", "restart", "stop").bare().start();
            Service redeployed = shop.reader("redeployed").bare().start();
            List<Service> services = List.of(stopped, redeployed);
            List<Task> old = watchdog.cluster().tasks();
            watchdog.shortenTimeout(SHORT_TIMEOUT);
            var inFlight = new AtomicInteger();
            when.accept(
                    faultIn(shop, "ecs")
                            .where(request -> RESTARTS.contains(request.name()))
                            .times(2),
                    () -> {
                        inFlight.incrementAndGet();
                        Wait.until("both calls", () -> inFlight.get() == 2);
                        sweeper.kill();
                    });
            // Neither may still be settling when the other is claimed.
            services.forEach(service -> shop.rotate(service.name()));
            Wait.pause(Duration.ofSeconds(4));

            Wait.until("a sweep to be killed", () -> fire(shop).failed() && inFlight.get() == 2);

            assertThat(redeployed.deploymentCount()).isEqualTo(1 + made);
            assertThat(stopped.tasks().contains(old.get(0))).isEqualTo(made == 0);
            assertThat(watchdog.events("action-taken")).isEmpty();
            // The next sweep is cold again.
            sweeper.timeout(Duration.ofMinutes(2));
            shop.sweepEvery(Duration.ofSeconds(2));
            Wait.until(
                    "both calls to be made",
                    Duration.ofMillis(250),
                    () -> restartCalls(shop).size() >= 2);
            services.forEach(service -> shop.await(service, "finding-closed", "reason", "source-changed"));
            shop.awaitSweep();

            assertThat(restartCalls(shop)).map(Call::name).containsExactlyInAnyOrderElementsOf(RESTARTS);
            assertThat(old).hasSize(2).noneMatch(Task::isRunning);
            assertThat(services).allSatisfy(service -> {
                assertThat(service.allTasks()).hasSize(2);
                assertThat(shop.events(service, "finding-opened")).hasSize(1);
                assertThat(shop.events(service, "action-taken")).hasSize(1);
                assertThat(shop.events(service, "action-verified")).hasSize(1);
            });
            assertThat(watchdog.events("action-failed")).isEmpty();
        }
    }

    /** Plans a fault in the calls of this stack's sweep alone. */
    static FaultPlan faultIn(Workloads shop, String call) {
        return shop.sandbox().aws().on(call).by(shop.watchdog().sweeper().caller());
    }

    /** Those that ECS carried out. */
    static List<Call> restartCalls(Workloads shop) {
        return shop.watchdog()
                .stack()
                .calls()
                .where(call -> RESTARTS.contains(call.name()) && call.status() == 200)
                .list();
    }

    static Invocation fire(Workloads shop) {
        return shop.watchdog().stack().schedule("SweepFunction").fire();
    }

    private static List<String> fiveSweeps(Workloads shop) {
        List<CompletableFuture<Invocation>> running = Stream.generate(() -> CompletableFuture.supplyAsync(
                        () -> fire(shop), work -> shop.sandbox().processes().thread("sweep", work)))
                .limit(5)
                .toList();
        return running.stream()
                .map(run -> run.join().json().path("status").asText())
                .toList();
    }
}
