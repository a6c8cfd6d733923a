package io.leasewatch.e2e.chaos;

import static io.leasewatch.e2e.chaos.Crashes.faultIn;
import static io.leasewatch.e2e.chaos.Crashes.restartCalls;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.e2e.Scenario;
import io.leasewatch.e2e.Watchdog;
import io.leasewatch.e2e.Workloads;
import io.leasewatch.e2e.chaos.StallingProxy.Stall;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.aws.Fault;
import io.leasewatch.sandbox.ecs.Service;
import io.leasewatch.sandbox.vault.Vault;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Order;

/** Quotas, and systems that stop answering. One of them hides nothing else, and clears no alarm. */
interface Silences {
    @Scenario
    @Order(3)
    default void finishesUnderAGlobalQuotaAndSeesPastAMountThatIsOverItsOwn() {
        try (Vault vault = Vault.dev(Sandbox.shared().processes());
                Workloads shop = Workloads.under("quotas", vault)) {
            Watchdog watchdog = shop.watchdog();
            var leases = new RecordedLeases(shop);
            leases.start("many", spec -> spec.count(399));
            Service api = leases.start("api", spec -> spec);
            vault.write("sys/quotas/config", Json.object("enable_rate_limit_response_headers", true));
            vault.write("sys/quotas/rate-limit/global", Json.object("rate", 100));

            assertThat(watchdog.sweep().required("fresh").asInt())
                    .as(watchdog.sweeper().logs())
                    .isEqualTo(400);

            Wait.until(
                    "the quota to let the test in",
                    () -> vault.request("DELETE", "sys/quotas/rate-limit/global", "", vault.rootToken())
                                    .statusCode()
                            == 204);
            Map<String, String> labels = new HashMap<>();
            for (int i = 0; i < 20; i++) {
                labels.put("leasewatch.secret.kv" + i + ".vault", shop.rotate("kv" + i));
            }
            startBare(shop, "reader", "dockerLabels", labels);
            vault.write("sys/quotas/rate-limit/kv", Json.object("path", "secret/", "rate", 1, "interval", "1h"));
            leases.revoke(api);

            JsonNode summary = watchdog.sweep();

            assertThat(summary.required("fresh").asInt()).isEqualTo(399);
            assertThat(shop.told(api, "action-taken", "service")).containsExactly("api");
            assertThat(restartCalls(shop)).hasSize(1);
            assertThat(watchdog.sweeper().logs()).contains("rate-limiting us at secret");
        }
    }

    @Scenario
    @Order(3)
    default void restartsPastASilentSecretsManagerAndClearsNoAlarmWhileItCannotLook() throws IOException {
        try (var proxy = new StallingProxy(Sandbox.shared().vault());
                Workloads shop = Workloads.under("silences")) {
            Watchdog watchdog = shop.watchdog();
            watchdog.sweeper().env("VAULT_ADDR", proxy.address());
            var leases = new RecordedLeases(shop);
            Service api = leases.start("api", spec -> spec);
            // Only CodeDeploy may replace this one's task, so it stays at risk.
            leases.revoke(leases.start("stuck", spec -> spec.percents(100, 100)));
            watchdog.shortenTimeout(Duration.ofSeconds(45));
            watchdog.sweep();
            assertThat(metrics(watchdog))
                    .containsEntry("AtRiskTasks", 1)
                    .containsEntry("Faults", 0)
                    .containsEntry("Sweeps", 1);

            try (Fault denial = faultIn(shop, "ecs:ListTasks").fail(400, "AccessDeniedException")) {
                sweepBlind(watchdog, "AWS denies ecs:ListTasks");
                assertThat(denial.hits()).isPositive();
                assertThat(metrics(watchdog)).containsEntry("Sweeps", 0);
            }
            proxy.stall(Stall.LEASES_AFTER_THE_HEADERS);
            sweepBlind(watchdog, "did not answer in 5 s");
            proxy.stall(Stall.EVERY_REPLY);
            sweepBlind(watchdog, "did not answer in 5 s");
            proxy.stall(Stall.NONE);

            String secret = shop.sandbox().secret("silences-key", "value");
            startBare(
                    shop,
                    "injected",
                    "secrets",
                    List.of(Json.object("name", "KEY", "valueFrom", secret)),
                    "dockerLabels",
                    Map.of("leasewatch.change-mode", "restart"));
            leases.revoke(api);
            try (Fault silence = faultIn(shop, "secretsmanager:DescribeSecret").delay(Duration.ofSeconds(45))) {
                watchdog.sweep();
                assertThat(silence.hits()).isPositive();
            }

            assertThat(shop.told(api, "action-taken", "service")).containsExactly("api");
            assertThat(restartCalls(shop)).hasSize(1);
        }
    }

    /** The sweep must return, say what it could not read, and keep the task at risk. */
    private static void sweepBlind(Watchdog watchdog, String reason) {
        int logged = watchdog.sweeper().logs().length();
        watchdog.sweep();
        assertThat(watchdog.sweeper().logs().substring(logged)).contains(reason, "CloudWatchMetrics");
        assertThat(metrics(watchdog)).containsEntry("AtRiskTasks", 1);
        assertThat(metrics(watchdog).get("Faults")).isPositive();
    }

    /** What the alarms saw last. */
    private static Map<String, Integer> metrics(Watchdog watchdog) {
        String line = watchdog.sweeper()
                .logs()
                .lines()
                .filter(each -> each.contains("CloudWatchMetrics"))
                .reduce((earlier, later) -> later)
                .orElseThrow();
        Map<String, Integer> metrics = new HashMap<>();
        Json.parse(line).properties().stream()
                .filter(field -> field.getValue().isNumber())
                .forEach(field -> metrics.put(field.getKey(), field.getValue().asInt()));
        return metrics;
    }

    /** A service of one record, whose container has these fields and values besides. */
    private static void startBare(Workloads shop, String name, Object... fields) {
        JsonNode container = Json.object(fields).put("name", "app").put("image", "busybox:1.0.0");
        String family = shop.watchdog().stack().name() + "-" + name;
        var definition = shop.sandbox()
                .ecs()
                .register(Json.object("family", family, "containerDefinitions", List.of(container)));
        shop.watchdog().cluster().service(name, definition).bare().start();
    }
}
