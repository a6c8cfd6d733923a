package io.leasewatch.pages;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.leasewatch.core.audit.Audit;
import io.leasewatch.core.audit.Pages;
import io.leasewatch.core.audit.Report;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.scan.Place;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.text.Json;
import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.EcsTask;
import io.leasewatch.core.world.Secret;
import io.leasewatch.core.world.Spec;
import io.leasewatch.core.world.World;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** 300 services in the simulated world, with some of each kind of trouble. The real sweep and audit run on them. */
final class MixedFleet {
    static final Place PLACE = new Place("123456789012", "us-east-1", null, "leasewatch", null, "enforce", null);
    static final Place OTHER_PLACE = new Place("210987654321", "eu-west-1", null, "leasewatch", null, "enforce", null);

    private static final List<String> AREAS = List.of(
            "checkout",
            "billing",
            "orders",
            "search",
            "catalog",
            "accounts",
            "shipping",
            "reviews",
            "pricing",
            "ledger",
            "inventory",
            "media",
            "email",
            "fraud",
            "returns",
            "support",
            "tax",
            "loyalty",
            "coupons",
            "analytics");
    private static final List<String> PARTS = List.of("api", "worker", "web", "jobs", "gateway");
    /** The world names a task for its service alone, so no two clusters may share a service's name. */
    private static final List<String> CLUSTERS = List.of("prod/", "europe/eu-", "staging/test-");

    private static final List<String> OWNERS =
            List.of("payments", "finance", "fulfilment", "discovery", "storefront", "identity");
    private static final Secret GATEWAY_KEY = new Secret("psp", Secret.Kind.KV2, "secret/shared/payment-gateway");

    private final World world = new World();
    private final Map<String, EcsService> services = new LinkedHashMap<>();

    MixedFleet() {
        for (String cluster : CLUSTERS) {
            for (int area = 0; area < AREAS.size(); area++) {
                for (String part : PARTS) {
                    start(cluster, area, part);
                    world.time.pass(Duration.ofMillis(101)); // Work that is due at one instant nests on the stack.
                }
            }
        }
        world.time.pass(ofMinutes(3));
        assertThat(world.watchdog.sweep()).isPresent();
        for (String name : List.of("prod/checkout-api", "prod/orders-worker")) {
            world.order(Control.Kind.PAUSE, services.get(name), ofHours(2));
        }
        services.get("prod/checkout-api").task(0).revoke(database("checkout"));
        services.get("prod/orders-worker").tasks().forEach(EcsTask::restartAgent);
        services.get("europe/eu-search-api").tasks().forEach(EcsTask::restartAgent);
        world.vault.delete(config("email"));
        world.time.pass(ofMinutes(21));
        world.vault.write(GATEWAY_KEY);
        world.time.pass(ofMinutes(1));
    }

    private void start(String cluster, int index, String part) {
        String area = AREAS.get(index);
        Spec spec = world.service(cluster + area + "-" + part).tasks(part.equals("api") ? 3 : 2);
        switch (part) {
            case "api" -> spec.reads(database(area), new Secret("tls", Secret.Kind.CERTIFICATE, "pki/issue/" + area));
            case "worker" -> spec.reads(database(area), config(area));
            case "web" -> spec.reads(config(area)).with(it -> it.receipts = index % 3 != 0);
            case "jobs" -> spec.with(it -> it.receipts = false).with(it -> it.agentContainer = index % 2 == 0);
            default -> spec.reads(index < 2 ? GATEWAY_KEY : Secret.consul("routes"));
        }
        EcsService service = spec.start();
        if (index < AREAS.size() - 1) {
            service.tags.put("team", OWNERS.get(index % OWNERS.size()));
        }
        services.put(spec.id.toString(), service);
    }

    private static Secret database(String area) {
        return new Secret("db", Secret.Kind.LEASE, "database/creds/" + area);
    }

    private static Secret config(String area) {
        return new Secret("config", Secret.Kind.KV2, "secret/" + area + "/config");
    }

    void tagOwner(String service, String owner) {
        services.get(service).tags.put("team", owner);
    }

    Report audit(boolean enforcing) {
        Clock clock = world.time.clock(() -> Duration.ZERO);

        var settings = new Settings(List.of(), enforcing, 5, world.watchdog.settings.routes(), List.of(), null);
        return new Audit(world.check())
                .run(settings, false, "us-east-1", clock.instant().plus(ofMinutes(5)));
    }

    /** The audit as the command line gives it, had each of these places the same fleet. */
    static Report in(Report audit, Place... places) {
        Map<Place, Report> reports = new LinkedHashMap<>();
        for (Place place : places) {
            String arn = "\"arn:aws:ecs:%s:%s:task/".formatted(place.region(), place.account());
            reports.put(place.in(audit.mode()), read(Json.write(audit).replace("\"task/", arn)));
        }
        return Pages.ofPlaces(List.copyOf(reports.keySet()), reports);
    }

    static Report read(String json) {
        try {
            return Json.MAPPER.readValue(json, Report.class);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Lets the stack work on the trouble. */
    World sweptFor(int minutes) {
        for (int i = 0; i < minutes; i++) {
            assertThat(world.watchdog.sweep()).isPresent();
            world.time.pass(ofMinutes(1));
        }
        return world;
    }
}
