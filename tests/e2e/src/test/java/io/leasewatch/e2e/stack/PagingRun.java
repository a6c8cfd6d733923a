package io.leasewatch.e2e.stack;

import static java.time.Duration.ofHours;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.e2e.PackagedCli;
import io.leasewatch.e2e.Watchdog;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.aws.Caller;
import io.leasewatch.sandbox.ecs.Service;
import io.leasewatch.sandbox.lambda.LambdaFunction;
import io.leasewatch.sandbox.process.Finished;
import io.leasewatch.sandbox.process.Server;
import io.leasewatch.sandbox.vault.Vault;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** A paused service loses its lease while Slack refuses the page. The person who is paged pastes its commands. */
final class PagingRun {
    static final String CREDENTIAL = "0123456789abcdef0123456789secret";

    private final Sandbox sandbox;
    private volatile boolean slackRefuses = true;
    final String secretArn;
    final List<JsonNode> slack = new CopyOnWriteArrayList<>();
    final List<JsonNode> pagerDuty = new CopyOnWriteArrayList<>();
    final List<JsonNode> fallback = new CopyOnWriteArrayList<>();
    final List<Finished> pasted = new ArrayList<>();
    JsonNode redelivery;
    Service service;

    PagingRun(Sandbox sandbox) {
        this.sandbox = sandbox;
        String url = sandbox.processes()
                .serve("pages", exchange -> {
                    JsonNode body = Json.parse(Server.body(exchange));
                    List<JsonNode> inbox = Map.of("slack", slack, "pagerduty", pagerDuty, "other", fallback)
                            .get(exchange.getRequestURI().getPath().split("/", -1)[1]);
                    boolean refused =
                            slackRefuses && exchange.getRequestURI().getPath().startsWith("/slack");
                    if (!refused) {
                        inbox.add(body);
                    }
                    Server.reply(
                            exchange,
                            refused ? 403 : 200,
                            Map.of(),
                            exchange.getRequestURI().toString());
                })
                .url();
        List<String> owners = List.of("payments");
        secretArn = sandbox.secret(
                "full-destinations",
                Json.object(
                                "destinations",
                                List.of(
                                        Json.object(
                                                "type", "slack", "url", url + "/slack/" + CREDENTIAL, "owners", owners),
                                        Json.object(
                                                "type",
                                                "pagerduty",
                                                "url",
                                                url + "/pagerduty",
                                                "routingKey",
                                                CREDENTIAL,
                                                "owners",
                                                owners),
                                        Json.object("type", "webhook", "url", url + "/other")))
                        .toString());
    }

    void start(Vault vault, Watchdog watchdog) {
        String credentials = vault.engines().databaseRole(sandbox.postgres(), "paged", ofHours(8), ofHours(24));
        service = watchdog.cluster()
                .service("paged", watchdog.databaseTask("paged", credentials).register())
                .tag("team", "payments")
                .create();
    }

    void finish(Vault vault, Watchdog watchdog) {
        LambdaFunction notify = watchdog.stack().function("NotifyFunction");
        service.awaitSteady();
        watchdog.awaitVerdict(service.tasks().get(0), "fresh");
        watchdog.cli("pause", "full/paged", "--for", "1h", "--reason", "migration")
                .run()
                .orThrow();
        vault.revokePrefix("database/creds/paged");

        JsonNode page = awaitAndDeliver(watchdog, "at-risk");
        slackRefuses = false;
        redelivery = notify.invoke("{}").json();

        paste(page.path("command").asText());
        paste(page.path("advice").asText());
        paste(awaitAndDeliver(watchdog, "at-risk-ended").path("command").asText());
        notify.invoke("{\"test\": \"search\"}").json();
    }

    private JsonNode awaitAndDeliver(Watchdog watchdog, String type) {
        watchdog.sweepUntil(type, () -> !watchdog.events(type, service).isEmpty());
        watchdog.stack().rule("NotifyRule").drain();
        return watchdog.events(type, service).get(0);
    }

    /** In a shell that has credentials, and knows neither the stack nor its Region. */
    private void paste(String command) {
        Map<String, String> variables = sandbox.aws().environment(Caller.user("on-call"));
        variables.keySet().removeIf(name -> name.endsWith("_REGION"));
        pasted.add(sandbox.processes()
                .launch("paste", List.of("sh", "-c", command))
                .env(variables)
                .env(PackagedCli.environment(sandbox))
                .env("PATH", PackagedCli.directory() + ":" + System.getenv("PATH"))
                .run());
    }
}
