package io.leasewatch.e2e.bench;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.e2e.PackagedCli;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.aws.Caller;
import io.leasewatch.sandbox.ecs.Service;
import io.leasewatch.sandbox.process.Finished;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * One audit of four accounts in three Regions, beside the audit of one of those places, with the packaged CLI and no
 * stack. Each place has 50 services of 20 tasks, which are records. Every AWS call takes 10 ms more.
 */
final class ManyPlaces {
    private static final List<String> ACCOUNTS =
            List.of("111111111111", "222222222222", "333333333333", "444444444444");
    private static final List<String> REGIONS = List.of("us-east-1", "eu-west-1", "ap-south-1");
    private static final String ROLE = "leasewatch-reader";
    private static final int SERVICES = 50;
    private static final int TASKS_A_SERVICE = 20;
    private static final int RUNS = 3;

    private final Sandbox sandbox;
    private final List<Sandbox> places = new ArrayList<>();
    private final String token;

    private ManyPlaces(Sandbox sandbox) {
        this.sandbox = sandbox;
        token = sandbox.vault().auth().token("audit", sandbox.vault().auth().watchdogPolicies(false));
        List<String> paths = IntStream.range(0, SERVICES)
                .mapToObj(i -> sandbox.vault().engines().putKv2("app-" + i, Map.of("key", "value")))
                .toList();
        // A task that starts within the clocks' skew of a write may have either version.
        Moments.await(Instant.now().plusSeconds(5));
        ACCOUNTS.forEach(account -> REGIONS.forEach(region -> places.add(filled(sandbox.in(account, region), paths))));
    }

    static void measure(Sandbox sandbox, Figures figures) {
        figures.progress("starting 12,000 tasks");
        var company = new ManyPlaces(sandbox);
        double one = company.medianSeconds(ACCOUNTS.subList(0, 1), REGIONS.subList(0, 1));
        double all = company.medianSeconds(ACCOUNTS, REGIONS);
        figures.note("in a 512 MB heap, the median of %d runs: one place %.1f s, 12 places %.1f s", RUNS, one, all);
        figures.atMost("12 places of 1,000 tasks, over one", all / one, 2, "times");
    }

    private static Sandbox filled(Sandbox place, List<String> paths) {
        place.aws().identities().roleId(ROLE);
        place.aws().on("*").delay(Duration.ofMillis(10));
        List<Service> services = new ArrayList<>();
        for (String path : paths) {
            String name = "app-" + services.size();
            JsonNode app = Json.object(
                    "name",
                    "app",
                    "image",
                    name + ":1.0.0",
                    "dockerLabels",
                    Map.of("leasewatch.secret.config.vault", path));
            services.add(place.ecs()
                    .cluster("prod")
                    .service(
                            name,
                            place.ecs().register(Json.object("family", name, "containerDefinitions", List.of(app))))
                    .count(TASKS_A_SERVICE)
                    .bare()
                    .create());
        }
        services.forEach(Service::awaitSteady);
        return place;
    }

    private double medianSeconds(List<String> accounts, List<String> regions) {
        return IntStream.range(0, RUNS)
                .mapToDouble(run -> seconds(accounts, regions))
                .sorted()
                .toArray()[RUNS / 2];
    }

    /** Throws unless the audit found every task fresh. */
    private double seconds(List<String> accounts, List<String> regions) {
        places.forEach(place -> place.ecs().limitRates(true));
        Instant start = Instant.now();
        Finished audit = sandbox.processes()
                .launch(
                        "audit",
                        List.of(
                                PackagedCli.program().toString(),
                                "audit",
                                "--account",
                                String.join(",", accounts),
                                "--region",
                                String.join(",", regions),
                                "--assume-role",
                                ROLE))
                .env(sandbox.aws().environment(Caller.user("operator")))
                .env("JAVA_HOME", System.getProperty("java.home"))
                .env("LEASEWATCH_JAVA_OPTS", "-Xmx512m")
                .env("VAULT_ADDR", sandbox.vault().address())
                .env("VAULT_TOKEN", token)
                .run();
        double seconds = Samples.between(start, Instant.now());
        int tasks = accounts.size() * regions.size() * SERVICES * TASKS_A_SERVICE;
        if (audit.exitCode() != 0 || !audit.stdout().contains(", " + tasks + " fresh")) {
            throw new IllegalStateException(
                    "An audit of " + tasks + " fresh tasks gave " + audit.stdout() + audit.stderr());
        }
        return seconds;
    }
}
