package io.leasewatch.e2e.stack;

import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.e2e.Watchdog;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.process.Finished;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The rights that a full run used, in an account of its own, and all that it wrote. */
class FullRunTest {
    private static Sandbox sandbox;
    private static FullRun run;
    private static Watchdog watchdog;

    @BeforeAll
    static void start() {
        sandbox = new Sandbox();
        run = new FullRun(sandbox);
        watchdog = run.watchdog;
    }

    @AfterAll
    static void end() {
        sandbox.close();
    }

    @Test
    void everyCallIsGranted() {
        assertThat(watchdog.stack().violations()).isEmpty();
    }

    @Test
    void everyGrantIsUsed() {
        assertThat(sandbox.stacks().unusedGrants()).isEmpty();
    }

    @Test
    void aMovedTagGetsASurgeAndADeletedDigestHoldsItsRestart() {
        RolloutRun rollouts = run.rollouts;

        assertThat(rollouts.moved.allTasks())
                .hasSize(2)
                .map(task -> task.digest("app"))
                .containsOnly(rollouts.moved.allTasks().get(0).digest("app"));
        assertThat(rollouts.expired.allTasks()).hasSize(1);
        assertThat(watchdog.events("action-taken", rollouts.moved)
                        .get(0)
                        .path("action")
                        .asText())
                .isEqualTo("surge");
        assertThat(rollouts.halfway(rollouts.expired).at("/plan/heldBy").asText())
                .isEqualTo("image-missing");
    }

    @Test
    void anAuditWarnsOfATaskSetsMovedTagWhileTheServiceIsFresh() {
        run.rollouts.moveLatest();

        JsonNode task = watchdog.audit(run.rollouts.balanced.get(1).tasks().get(0));

        assertThat(task.path("verdict").asText()).isEqualTo("fresh");
        assertThat(Json.strings(task.path("warnings"))).anyMatch(text -> text.contains("steady:latest has moved"));
        assertThat(watchdog.audit(run.rollouts.shifting.get(0).tasks().get(0))
                        .at("/restart/action")
                        .asText())
                .isEqualTo("surge");
    }

    @Test
    void aRedeployIsGivenAsLongAsItsStrategyTakes() {
        assertThat(run.rollouts.shifting).allSatisfy(service -> {
            Instant taken = Instant.parse(
                    watchdog.events("action-taken", service).get(0).path("at").asText());
            Instant timeout = Instant.parse(
                    run.rollouts.halfway(service).at("/plan/until").asText());
            assertThat(Duration.between(taken, timeout)).isBetween(Duration.ofMinutes(93), Duration.ofMinutes(95));
            assertThat(watchdog.events("action-verified", service)).hasSize(1);
        });
    }

    @Test
    void theNextStopWaitsForAHealthyTargetInLatticeAndInATaskSet() {
        assertThat(run.rollouts.tasksLaunchedByHalfway).containsExactly(3, 3);
        assertThat(run.rollouts.balanced)
                .allSatisfy(service ->
                        assertThat(watchdog.events("action-verified", service)).hasSize(2));
    }

    @Test
    void aFindingClosesOnlyOnceItsTaskHasDrained() {
        assertThat(run.rollouts.closedByHalfway).isEmpty();
        assertThat(watchdog.events("finding-closed", run.rollouts.draining)).hasSize(1);
    }

    @Test
    void aHeldDeadLeasePagesItsOwnerOnceAndResolvesItself() {
        PagingRun paging = run.paging;

        assertThat(paging.pagerDuty)
                .extracting(event -> event.path("event_action").asText() + " "
                        + event.path("dedup_key").asText())
                .containsExactly(
                        "trigger 123456789012/us-east-1/full/full/paged",
                        "resolve 123456789012/us-east-1/full/full/paged");
        assertThat(watchdog.stack().calls().to("sns:Publish").list())
                .map(call -> call.request().text("Message"))
                .filteredOn(message -> message.contains("full/paged"))
                .satisfiesExactly(
                        start -> assertThat(start)
                                .contains(
                                        "At risk: full/paged",
                                        "Owner: payments",
                                        "Source: database/creds/paged",
                                        "migration"),
                        end -> assertThat(end).contains("No longer at risk: full/paged", "fixed after"));
        assertThat(paging.fallback.toString()).contains("test page").doesNotContain("full/paged");
    }

    @Test
    void aPageThatSlackRefusedIsKeptAndCanBeDeliveredLater() {
        assertThat(watchdog.stack().logs()).contains("destination 1 (slack): it answered 403");
        assertThat(run.paging.redelivery)
                .isEqualTo(Json.parse("{\"delivered\": 1, \"failures\": [], \"more\": false}"));
        assertThat(run.paging.slack)
                .extracting(message -> message.at("/blocks/0/text/text").asText())
                .containsExactly("At risk: full/paged", "No longer at risk: full/paged");
    }

    @Test
    void theCommandsInAPageWorkWhenPasted() {
        assertThat(run.paging.pasted)
                .map(Finished::stdout)
                .satisfiesExactly(
                        explained -> assertThat(explained).contains("lease-gone", "migration"),
                        resumed -> assertThat(resumed).contains("full/paged"),
                        history -> assertThat(history).contains("at-risk ", "at-risk-ended"));
    }

    @Test
    void noSecretValueOrTokenIsLoggedPrintedEmittedSentOrStored() {
        assertThat(outsideTheTable() + watchdog.stack().items() + sentTo("sqs:SendMessage"))
                .doesNotContain("hvs.", "hvb.")
                .doesNotContain(run.values.toArray(String[]::new));
    }

    @Test
    void leaseIdsAndAccessorsStayInTheTableAndTheReceiptQueue() {
        List<String> history = watchdog.stack().items().stream()
                .filter(item -> item.at("/pk/S").asText().startsWith("history#"))
                .map(JsonNode::toString)
                .toList();

        assertThat(run.leaseIds).hasSize(6);
        assertThat(watchdog.stack().items().toString())
                .as("the search can find them")
                .contains(run.leaseIds);
        assertThat(history).isNotEmpty();
        assertThat(outsideTheTable() + history).doesNotContain(run.leaseIds.toArray(String[]::new));
    }

    @Test
    void theHistoryIsKeptFor400Days() {
        Instant then = Instant.now().plus(Duration.ofDays(400));

        assertThat(watchdog.stack().items())
                .filteredOn(item -> item.at("/pk/S").asText().startsWith("history#"))
                .isNotEmpty()
                .allSatisfy(item -> assertThat(
                                Instant.ofEpochSecond(item.at("/expiresAt/N").asLong()))
                        .isBetween(then.minus(ofHours(1)), then));
    }

    @Test
    void everyLogLineIsJsonAndTheAlarmsAndDashboardUseOnlyMetricsThatAreWritten() {
        List<JsonNode> lines = watchdog.stack()
                .logs()
                .lines()
                .filter(line -> !line.isBlank())
                .map(Json::parse)
                .toList();
        Set<String> written = lines.stream()
                .flatMap(line -> line.at("/_aws/CloudWatchMetrics/0/Metrics").findValuesAsText("Name").stream())
                .collect(Collectors.toSet());
        String dashboard = watchdog.stack()
                .ofType("AWS::CloudWatch::Dashboard")
                .get("Dashboard")
                .path("DashboardBody")
                .asText();
        List<String> charted = Json.parse(dashboard).findValues("metrics").stream()
                .flatMap(JsonNode::valueStream)
                .filter(metric -> metric.get(0).asText().equals("leasewatch"))
                .map(metric -> metric.get(1).asText())
                .toList();
        List<String> alarmed = watchdog.stack().ofType("AWS::CloudWatch::Alarm").values().stream()
                .filter(alarm -> alarm.path("Namespace").asText().equals("leasewatch"))
                .map(alarm -> alarm.path("MetricName").asText())
                .toList();

        assertThat(written).containsExactlyInAnyOrderElementsOf(charted).containsAll(alarmed);
        assertThat(lines)
                .filteredOn(line -> line.has("_aws"))
                .isNotEmpty()
                .allSatisfy(line -> assertThat(line.path("Stack").asText()).isEqualTo("full"));
    }

    /** Logs, output, results, events, and whatever the functions sent to any service but the table. */
    private static String outsideTheTable() {
        List<String> results = watchdog.stack().functions().stream()
                .flatMap(function -> function.invocations().stream())
                .map(each -> each.payload())
                .toList();
        List<String> sent = watchdog.stack().calls().where(call -> !call.name().startsWith("dynamodb:")).list().stream()
                .map(call -> call.request().input().toString())
                .toList();
        return watchdog.stack().logs()
                + run.printed
                + results
                + watchdog.stack().events()
                + sent;
    }

    private static String sentTo(String action) {
        return sandbox.aws().calls().to(action).list().stream()
                .map(call -> call.request().input().toString())
                .collect(Collectors.joining());
    }
}
