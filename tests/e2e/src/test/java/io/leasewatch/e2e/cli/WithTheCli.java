package io.leasewatch.e2e.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.e2e.Watchdog;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.ecs.Service;
import io.leasewatch.sandbox.process.Finished;
import io.leasewatch.sandbox.process.Launch;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** What the tests of the packaged command share. Their tasks are records only, judged by their age. */
abstract class WithTheCli {
    /** What a slow run prints every few seconds. */
    private static final String PROGRESS = "(?!leasewatch: ).* \\([0-9ms]+\\)";

    final Sandbox sandbox = Sandbox.shared();

    /** A service that is older than its secret. */
    Service staleService(Watchdog watchdog, String name) {
        Service service = service(watchdog, name, 1, Map.of("leasewatch.secret.config.vault", secret(watchdog, name)));
        service.tasks().forEach(task -> task.backdate(Duration.ofHours(1)));
        return service;
    }

    String secret(Watchdog watchdog, String name) {
        return sandbox.vault().engines().putKv2(watchdog.stack().name() + "/" + name, Map.of("key", "value"));
    }

    Service service(Watchdog watchdog, String name, int count, Map<String, String> labels) {
        var container = Json.object("name", "app", "image", name + ":1.0.0", "dockerLabels", labels);
        var definition =
                Json.object("family", watchdog.stack().name() + "-" + name, "containerDefinitions", List.of(container));
        return watchdog.cluster()
                .service(name, sandbox.ecs().register(definition))
                .bare()
                .count(count)
                .start();
    }

    /** Runs it, and gives its standard output. */
    static String exits(int code, Launch launch) {
        Finished run = launch.run();
        assertThat(run.exitCode()).as(run.stdout() + run.stderr()).isEqualTo(code);
        return run.stdout();
    }

    static void isRefused(Launch launch, String... words) {
        Finished run = launch.run();
        assertThat(run.stderr().lines().filter(line -> !line.matches(PROGRESS)))
                .singleElement()
                .asString()
                .startsWith("leasewatch: ")
                .contains(words);
        assertThat(run.stdout()).isEmpty();
        assertThat(run.exitCode()).isEqualTo(2);
    }
}
