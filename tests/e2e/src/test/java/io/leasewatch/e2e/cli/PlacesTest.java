package io.leasewatch.e2e.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.e2e.PackagedCli;
import io.leasewatch.e2e.Scenario;
import io.leasewatch.sandbox.Checkout;
import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.aws.Caller;
import io.leasewatch.sandbox.ecs.Service;
import io.leasewatch.sandbox.ecs.Task;
import io.leasewatch.sandbox.iam.Rights;
import io.leasewatch.sandbox.process.Launch;
import io.leasewatch.sandbox.stack.Stack;
import io.leasewatch.sandbox.vault.Auth;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The packaged command over two accounts and two Regions. */
class PlacesTest extends WithTheCli {
    private static final String NAME = "places";
    private static final String FIRST = "611111111111";
    private static final String SECOND = "622222222222";
    private static final String CLOSED = "633333333333";
    private static final String READER = "leasewatch-reader";

    @Scenario
    void oneAuditCoversEveryPlaceWithTheReadOnlyRoleAndOneOrderReachesEveryStack() {
        Sandbox near = sandbox.in(FIRST, "us-east-1");
        Sandbox far = sandbox.in(SECOND, "eu-west-1");
        String path = sandbox.vault().engines().putKv2("places/config", Map.of("key", "value"));
        Task stale = serviceIn(near, "api", path).tasks().get(0);
        stale.backdate(Duration.ofHours(1));
        Task other = serviceIn(far, "api", path).tasks().get(0);
        sandbox.in(FIRST, "eu-west-1");
        sandbox.in(SECOND, "us-east-1");
        List<Rights> readers =
                Stream.of(near, far).map(PlacesTest::deployReader).toList();

        JsonNode audit = Json.parse(
                exits(1, everywhere(READER, FIRST + "," + SECOND + "," + CLOSED, "audit", "--format", "json")));
        assertThat(audit.path("tasks")
                        .valueStream()
                        .map(task -> tuple(
                                task.path("taskArn").asText(),
                                task.path("account").asText(),
                                task.path("region").asText())))
                .containsExactlyInAnyOrder(
                        tuple(stale.arn(), FIRST, "us-east-1"), tuple(other.arn(), SECOND, "eu-west-1"));
        assertThat(audit.path("places")).hasSize(6);
        assertThat(audit.path("gaps"))
                .hasSize(2)
                .allSatisfy(gap -> assertThat(gap.toString()).contains(CLOSED, "could not assume the role"));
        assertThat(exits(1, everywhere(READER, FIRST + "," + SECOND, "explain", NAME + "/api")))
                .contains(NAME + "/api (" + FIRST + " us-east-1)", NAME + "/api (" + SECOND + " eu-west-1)")
                .doesNotContain("Not read");
        assertThat(readers).allSatisfy(rights -> assertThat(rights.violations()).isEmpty());

        // The first account has no stack in Europe.
        Stream.of(near, far).forEach(place -> place.aws().identities().roleId("on-call"));
        List<Stack> stacks = Stream.of(near, far, sandbox.in(SECOND, "us-east-1"))
                .map(place -> place.deploy(NAME, Map.of()))
                .toList();
        assertThat(exits(2, stacks("pause", "api", "--for", "1h")).lines())
                .anyMatch(line -> line.startsWith(FIRST + " us-east-1: Paused " + NAME + "/api"))
                .anyMatch(line -> line.startsWith(FIRST + " eu-west-1: FAILED: there is no stack"))
                .anyMatch(line -> line.startsWith(SECOND + " us-east-1: Nothing to do"))
                .anyMatch(line -> line.startsWith(SECOND + " eu-west-1: Paused"));
        JsonNode controls = Json.parse(exits(3, stacks("controls", "--format", "json")));
        assertThat(controls.findValuesAsText("account")).containsExactly(FIRST, SECOND);
        assertThat(controls.findValuesAsText("by")).allMatch(by -> by.contains("on-call/leasewatch-"));
        exits(2, stacks("resume", "api"));
        assertThat(stacks)
                .allSatisfy(stack -> assertThat(stack.items())
                        .noneMatch(item -> item.at("/pk/S").asText().equals("control")));

        JsonNode report = Json.parse(exits(
                3,
                everywhere(
                        "on-call",
                        FIRST + "," + SECOND,
                        "report",
                        "--format",
                        "json",
                        "--table",
                        stacks.get(0).output("TableName"))));
        assertThat(report.path("unread")).hasSize(1);
        assertThat(report.at("/reports/2/place/account").asText()).isEqualTo(SECOND);
        assertThat(Json.strings(report.at("/reports/2/watched/services"))).containsExactly(NAME + "/api");
        assertThat(report.at("/reports/2/controls")).hasSize(2);
    }

    @Scenario
    void aProfileWinsOverTheEnvironmentsKeysAndTwoThatAgreeCountOnce() {
        Sandbox place = sandbox.in("644444444444", "ap-south-1");
        serviceIn(place, "api", sandbox.vault().engines().putKv2("places/profiles", Map.of("key", "value")))
                .tasks()
                .get(0)
                .backdate(Duration.ofHours(1));
        String keys = "region = ap-south-1\naws_access_key_id = %s\naws_secret_access_key = testing\n"
                .formatted(place.aws().identities().user("operator").accessKey());
        Path config = Directories.write(
                sandbox.processes().directory("aws").resolve("config"),
                "[profile one]\n" + keys + "[profile same]\n" + keys);

        String table = exits(
                1,
                cli(List.of("audit", "--profile", "one,same,missing"))
                        .env("AWS_CONFIG_FILE", config.toString())
                        .env("AWS_REGION", "")
                        .env("AWS_DEFAULT_REGION", ""));

        assertThat(table).contains("1 stale", "(644444444444 ap-south-1)", "Not read");
    }

    private static Rights deployReader(Sandbox account) {
        Stack stack = account.stacks()
                .deploy(
                        "reader",
                        Checkout.file("infra/stacks/reader-role.yaml"),
                        Map.of("TrustedPrincipalArns", Caller.user("operator").arn()));
        Rights rights = stack.rights("ReaderRole");
        account.aws().identities().restrictRole(stack.parameters().get("RoleName"), rights);
        return rights;
    }

    private static Service serviceIn(Sandbox place, String name, String path) {
        JsonNode app = Json.object(
                "name",
                "app",
                "image",
                name + ":1.0.0",
                "dockerLabels",
                Map.of("leasewatch.secret.config.vault", path));
        return place.ecs()
                .cluster(NAME)
                .service(name, place.ecs().register(Json.object("family", name, "containerDefinitions", List.of(app))))
                .bare()
                .start();
    }

    private Launch stacks(String... arguments) {
        return everywhere("on-call", FIRST + "," + SECOND, arguments).env("LEASEWATCH_STACK", NAME);
    }

    private Launch everywhere(String role, String accounts, String... arguments) {
        return cli(Stream.concat(
                        Stream.of(arguments),
                        Stream.of("--account", accounts, "--assume-role", role, "--region", "us-east-1,eu-west-1"))
                .toList());
    }

    private Launch cli(List<String> arguments) {
        String program = PackagedCli.program().toString();
        Auth auth = sandbox.vault().auth();
        return sandbox.processes()
                .launch(
                        "cli",
                        Stream.concat(Stream.of(program), arguments.stream()).toList())
                .env(sandbox.aws().environment(Caller.user("operator")))
                .env(PackagedCli.environment(sandbox))
                .env("VAULT_ADDR", sandbox.vault().address())
                .env("VAULT_TOKEN", auth.token(NAME, auth.watchdogPolicies(false)));
    }
}
