package io.leasewatch.core.plan;

import static io.leasewatch.core.world.Registry.ECR;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.fleet.Strategy;
import io.leasewatch.core.state.Action;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.Fault;
import io.leasewatch.core.world.InAWorld;
import io.leasewatch.core.world.Spec;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which kind of restart a service gets, and what its owner is advised. */
class RestartChoiceTest extends InAWorld {
    /** Each word sets one thing about it. */
    private EcsService started(String image, String traits) {
        Spec spec =
                service(traits.contains("standalone") ? "family:job" : "api").reads(CONFIG);
        spec.image = image.replace("ECR/", ECR);
        spec.codeDeploy = traits.contains("CodeDeploy");
        spec.versionConsistency = !traits.contains("unpinned");
        spec.daemon = traits.contains("daemon");
        for (String trait : traits.split(" ", -1)) {
            if (trait.contains("=")) {
                spec.labelled(trait);
            } else if (trait.matches("\\d+x\\d+-\\d+")) {
                String[] numbers = trait.split("[x-]", -1);
                spec.tasks = Integer.parseInt(numbers[0]);
                spec.minimumPercent = Integer.parseInt(numbers[1]);
                spec.maximumPercent = Integer.parseInt(numbers[2]);
            }
        }
        EcsService service = start(spec);
        if (traits.contains("moved")) {
            world.ecs.registry.push(spec.image);
        }
        if (traits.contains("silent")) {
            fail("Fleet.image", Fault.ERROR);
        }
        return service;
    }

    private RestartChoice choice(EcsService service) {
        return expected(service).orElseThrow();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            app@sha256:0  | -                       | REDEPLOY | is pinned
            app:1.2.3     | -                       | REDEPLOY | names one release
            ECR/app:main  | -                       | REDEPLOY | has not moved
            ECR/app:1.2.3 | silent                  | REDEPLOY | names one release
            app:1.2.3     | 1x50-200                | REDEPLOY | names one release
            app:1.2.3     | 2x50-100                | REDEPLOY | no room for another task, although its minimumHealthyPercent
            app:1.2.3     | daemon 2x50-100         | REDEPLOY | a daemon has no desired count
            app:main      | restart=redeploy        | REDEPLOY | accepts any new code
            app:7         | -                       | SURGE    | app:7 may have moved (only images in a private ECR registry
            ECR/app:main  | silent                  | SURGE    | app:main may have moved
            ECR/app:main  | moved                   | SURGE    | app:main has moved
            ECR/app:1.2.3 | moved                   | SURGE    | app:1.2.3 has moved
            app:1.2.3     | 2x50-150                | SURGE    | its minimumHealthyPercent
            app:1.2.3     | CodeDeploy              | SURGE    | take no forced deployment
            ECR/app:main  | CodeDeploy              | SURGE    | take no forced deployment
            app:1.2.3     | restart=surge           | SURGE    | leasewatch.restart asks
            app:main      | restart=stop            | STOP     | leasewatch.restart asks
            app:main      | CodeDeploy restart=stop | STOP     | leasewatch.restart asks
            app:main      | daemon 2x0-100          | STOP     | could stop every task at once
            """)
    void picksTheKindThatShipsNoCodeAndTakesNothingDown(String image, String traits, Action action, String why) {
        var api = started(image, traits);
        write(CONFIG);

        for (int minute = 0; minute < 4 && acts().isEmpty(); minute++) {
            watch(ofMinutes(1));
        }

        assertThat(world.ecs.acts)
                .singleElement()
                .satisfies(act -> assertThat(act.action()).isEqualTo(action));
        assertThat(choice(api).why()).contains(why);
        assertThat(choice(api).labelled()).isEqualTo(traits.contains("restart="));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            app:main     | unpinned                      | floating-image | full version; leasewatch.restart=redeploy accepts the new code
            app:main     | unpinned restart=surge        | floating-image | accepts the new code
            app:main     | unpinned daemon 2x0-100       | floating-image | accepts the new code
            ECR/app:main | moved 2x50-100                | floating-image | accepts the new code
            ECR/app:main | moved CodeDeploy              | floating-image | by its digest or full version
            ECR/app:main | silent CodeDeploy             | floating-image | by its digest or full version
            app:1.2.3    | 1x100-150                     | unsupported    | or raise its maximumPercent
            app:1.2.3    | 2x100-100                     | unsupported    | restart=stop would take its tasks down in turn
            app:1.2.3    | 1x100-150 CodeDeploy          | unsupported    | or raise its maximumPercent
            app:1.2.3    | 1x100-200 CodeDeploy restart=redeploy | unsupported | or remove leasewatch.restart
            app:1.2.3    | daemon 2x0-100 restart=surge  | unsupported    | or remove leasewatch.restart
            app:1.2.3    | standalone                    | unsupported    | restart it yourself
            app:1.2.3    | standalone restart=surge      | unsupported    | restart it yourself
            """)
    void holdsWhatNoKindCanDoSafelyAndAdvisesNothingThatHarms(String image, String traits, String rule, String advice) {
        var api = started(image, traits);
        write(CONFIG);

        watch(ofMinutes(5));

        assertThat(acts()).isEmpty();
        assertThat(heldBy(api)).isEqualTo(rule);
        assertThat(hold(api).advice()).endsWith(advice);
        assertThat(warnings(api)).anyMatch(warning -> warning.contains("be restarted") && warning.endsWith(advice));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1x100-200 restart=stop                   | no task until a replacement is up; remove leasewatch.restart to have new tasks started first
            2x100-200 restart=stop max-unavailable=2 | new tasks started first
            1x100-100 restart=stop                   | no task until a replacement is up
            1x0-200 daemon                           | no task until a replacement is up
            standalone restart=stop                  | nothing replaces it; remove that label unless you want this
            """)
    void warnsOfStopsThatWouldLeaveNoTask(String traits, String end) {
        var api = started("app@sha256:0", traits);

        sweep();

        assertThat(warnings(api)).singleElement().asString().endsWith(end);
    }

    @Test
    void surgesAServiceWhoseTagIsGoneWhileItsDigestIsNot() {
        var api = started("ECR/app:main", "moved");
        world.ecs.registry.delete(world.ecs.registry.digestOf(api.spec.image));
        write(CONFIG);

        sweep();

        assertThat(acts()).containsExactly("SURGE api");
        assertThat(choice(api).why()).endsWith("app:main is gone from ECR");
    }

    @ParameterizedTest
    @CsvSource({"restart=surge", "2x50-200"})
    void asksEcrOnlyWhatTheChosenKindWouldPull(String traits) {
        var api = started("ECR/app:main", traits);
        write(CONFIG);

        sweep();

        assertThat(world.ecs.registry.asked).containsExactly("app@" + api.task(0).digest);
    }

    @Test
    void theExtraTasksOfADeploymentAddNoRoundToTheLeadTime() {
        var api = start(service("api").reads(DB).with(spec -> spec.image = "app:main"));
        api.deploy();
        pass(Duration.ofSeconds(15));
        sweep();

        assertThat(LeadTimes.needed(List.of(plan(api).reviewed().judged()), id -> state(api), 5))
                .containsValue(ofMinutes(6));
    }

    @Test
    void aStandaloneTasksOwnTagNamesItsOwner() {
        var job = started("app:1.2.3", "standalone");
        job.tags.put("team", "billing");
        write(CONFIG);

        watch(ofMinutes(63));

        assertThat(events(Event.Type.AT_RISK))
                .singleElement()
                .satisfies(event -> assertThat(event.subject().owner()).isEqualTo("billing"));
    }

    @ParameterizedTest
    @CsvSource({"false, REDEPLOY", "true, STOP"})
    void theExpectedKindIsThatOfTheStaleSecretsIfThereAreAny(boolean stale, Action action) {
        var api = start(service("api").reads(CONFIG, OTHER).labelled("secret.config.restart=stop"));
        if (stale) {
            write(CONFIG);
        }

        sweep();

        assertThat(expected(api)).map(choice -> choice.method().action()).contains(action);
    }

    @ParameterizedTest
    @CsvSource({"change-mode=noop", "standalone"})
    void noKindIsExpectedFor(String traits) {
        var api = started("app:1.2.3", traits);

        sweep();

        assertThat(expected(api)).isEmpty();
    }

    private Optional<RestartChoice> expected(EcsService service) {
        ReviewedService reviewed = plan(service).reviewed();
        return RestartChoice.expected(reviewed.judged().tasks().get(0), reviewed);
    }

    @Test
    void doesNotWarnOfATagThatEcrWasNotAskedAbout() {
        var api = started("ECR/app:main", "CodeDeploy");

        sweep();

        assertThat(warnings(api)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"app:1.2.3, 150, 0, 6", "app:main, 125, 0, 24", "app:main, 150, 0, 12", "app:main, 200, 30, 36"})
    void beginsEarlyEnoughForTheSlowestKindThatItMayGet(String image, int maximum, int bake, int lead) {
        var api = start(service("api").tasks(4).reads(DB).with(spec -> {
            spec.image = image;
            spec.maximumPercent = maximum;
            spec.strategy = new Strategy("blue/green", Duration.ZERO, ofMinutes(bake), Duration.ZERO);
        }));
        sweep();

        assertThat(LeadTimes.needed(List.of(plan(api).reviewed().judged()), id -> state(api), 5))
                .containsValue(ofMinutes(lead));
    }
}
