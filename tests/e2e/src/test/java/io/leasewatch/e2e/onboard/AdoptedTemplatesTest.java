package io.leasewatch.e2e.onboard;

import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.cli.adopt.AdoptCommand;
import io.leasewatch.core.receipt.SourcesLineParser;
import io.leasewatch.e2e.onboard.TeamTemplates.Sample;
import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Hashes;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.ecs.Container;
import io.leasewatch.sandbox.vault.Auth;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * One real Agent, which is not root, renders each template as it was and as adopt left it. Equal calls in one Agent share
 * an answer, so the two files must be the same to the byte, credentials included.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class AdoptedTemplatesTest {
    private static final String NAME = "adopt";
    private static final Duration HOUR = Duration.ofHours(1);
    private static final Sandbox sandbox = Sandbox.shared();
    private static final Path checkout = sandbox.processes().directory(NAME);
    private static Container agent;

    @BeforeAll
    static void adoptAndRender() {
        fillVault();
        List<String> command = new ArrayList<>(List.of("agent", "-config=/checkout/login.json"));
        for (Sample sample : TeamTemplates.ALL) {
            for (String side : List.of("before", "after")) {
                command.add("-config=/checkout/" + checkout.relativize(save(sample, side, checkout)));
            }
            adopt(checkout, sample, sample.name().equals("token") ? "--follow-token" : "--no-follow-token");
        }
        Auth.AppRole role = sandbox.vault().auth().agentRole(NAME);
        Directories.write(checkout.resolve("role-id"), role.roleId());
        Directories.write(checkout.resolve("secret-id"), role.secretId());
        sandbox.vault().write("auth/approle/role/" + NAME, Json.object("token_policies", "app,adopt"));
        Directories.write(
                checkout.resolve("login.json"),
                Json.object(
                                "auto_auth",
                                Auth.autoAuth("/checkout/role-id", "/checkout/secret-id"),
                                "template_config",
                                Json.object("static_secret_render_interval", "1s"))
                        .toString());
        var images = sandbox.ecs().images();
        images.register("adopt-agent", images.pull("vault").withFile("/checkout", checkout));
        var container = Json.object(
                "name",
                "agent",
                "image",
                "adopt-agent",
                "command",
                command,
                "environment",
                List.of(Json.object(
                        "name", "VAULT_ADDR", "value", sandbox.vault().address())),
                "mountPoints",
                List.of(Json.object("sourceVolume", "out", "containerPath", "/vault/file")));
        var definition = Json.object(
                "family",
                NAME,
                "volumes",
                List.of(Json.object("name", "out")),
                "containerDefinitions",
                List.of(container));
        agent = sandbox.ecs()
                .cluster(NAME)
                .runTask(sandbox.ecs().register(definition))
                .awaitRunning()
                .container("agent");
        Wait.until(
                agent.task()::story,
                () -> renders() >= 2L * TeamTemplates.ALL.size()
                        || !agent.task().isRunning());
        assertThat(agent.task().isRunning()).as(agent.output()).isTrue();
    }

    @AfterAll
    static void stopTheAgent() {
        sandbox.ecs().cluster(NAME).clear();
    }

    static Stream<Sample> samples() {
        return TeamTemplates.ALL.stream();
    }

    @ParameterizedTest
    @MethodSource("samples")
    @Order(1)
    void rendersTheSameBytesAndSaysWhatWentIntoThem(Sample sample) throws IOException {
        byte[] before = Files.readAllBytes(rendered("before", sample.name()));
        byte[] after = Files.readAllBytes(rendered("after", sample.name()));
        List<String> lines = sources(sample.name());

        // Each destination of pkiCert has its own certificate, whether adopted or not.
        if (!sample.name().equals("pki-cert")) {
            assertThat(after).isEqualTo(before);
        }
        assertThat(lines.remove(lines.size() - 1)).isEqualTo("sha256 " + Hashes.sha256(after));
        assertThat(lines)
                .map(line -> line.split(" ", 2)[0])
                .containsExactly(sample.kinds().split(" ", -1));
        assertThat(lines)
                .filteredOn(line -> !line.startsWith("unleased "))
                .map(SourcesLineParser::parse)
                .doesNotContainNull();
    }

    @ParameterizedTest
    @MethodSource("samples")
    @Order(1)
    void aSecondRunChangesNothingAndUndoGivesTheFilesBack(Sample sample) {
        Path copy = sandbox.processes().directory(NAME);
        Path config = save(sample, "after", copy);
        Path template = config.resolveSibling("t.ctmpl");
        List<String> original = List.of(Directories.read(config), Directories.read(template));

        adopt(copy, sample);
        Commands.run(new AdoptCommand(), List.of(config.toString(), "--check"));
        adopt(copy, sample, "--undo");

        // A quoted string comes back with the same value, in the usual escapes.
        assertThat(Directories.read(config).replace("\\u0024{ \\\"a\\\\b\\\" }", "${ \"a\\b\" }"))
                .isEqualTo(original.get(0));
        assertThat(Directories.read(template)).isEqualTo(original.get(1));
    }

    @Test
    @Order(1)
    void namesTheOneLeaseAndTheCertificateThatIsInTheFile() throws IOException {
        var leases = sandbox.vault()
                .read("sys/leases/lookup/database/creds/adopt?list=true")
                .at("/data/keys");
        String lease = "lease database/creds/adopt/" + leases.get(0).asText();
        String pem = new String(
                Base64.getDecoder().decode(sources("pki-cert").get(0).split(" ", -1)[2]), StandardCharsets.UTF_8);

        assertThat(leases).hasSize(1);
        assertThat(sources("json").get(0)).isEqualTo(lease + " -");
        assertThat(sources("token").get(0)).matches(lease + " \\w{24}");
        assertThat(rendered("after", "pki-cert"))
                .content()
                .startsWith(pem)
                .endsWith(Files.readString(rendered("after", "tls.key")));
    }

    @Test
    @Order(2)
    void rendersAgainOnlyWhatChangedEvenWhereTheFileIsReadOnly() throws IOException {
        assertThat(renders()).isEqualTo(2L * TeamTemplates.ALL.size());

        sandbox.vault().engines().putKv2("adopt/a", Map.of("key", "second"));

        Wait.until(
                agent.task()::story,
                () -> Directories.read(rendered("after", "closed")).equals("second"));
        assertThat(sources("closed").get(0)).startsWith("kv2 secret/data/adopt/a 2 ");
        assertThat(Files.getPosixFilePermissions(rendered("after", "closed.sources")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThat(agent.output())
                .containsOnlyOnce("=> \"/vault/file/after/json\"")
                .doesNotContain("[ERROR]");
    }

    private static void fillVault() {
        var engines = sandbox.vault().engines();
        sandbox.databaseRole(NAME, HOUR, HOUR);
        engines.staticRole(sandbox.postgres(), "adopt-static", HOUR);
        engines.putKv2("adopt/a", Map.of("key", "first"));
        engines.putKv2("adopt/b", Map.of("key", "other", "next", "secret/data/adopt/a"));
        engines.putKv1(NAME, Map.of("key", "old"));
        // In KV v1, keys that make it look like another kind change nothing.
        sandbox.vault()
                .write(
                        "kv/adopt",
                        Json.object("key", "old", "data", Map.of("a", "b"), "metadata", Map.of("version", 1)));
        engines.pkiRole(NAME, HOUR);
        sandbox.vault()
                .write(
                        "pki/roles/adopt-leased",
                        Json.object("allow_any_name", true, "key_type", "ec", "ttl", "1h", "generate_lease", true));
        sandbox.vault().auth().policy(NAME, "path \"secret/metadata/adopt/*\" { capabilities = [\"list\"] }");
    }

    private static Path save(Sample sample, String side, Path root) {
        Path config = config(root, sample, side);
        String out = "/vault/file/" + side;
        String assign = sample.stanza().startsWith("{") ? "\"destination\": " : "destination = ";
        Directories.make(config.getParent());
        Path template = Directories.write(
                config.resolveSibling("t.ctmpl"), sample.file().replace("OUT", out));
        return Directories.write(
                config,
                sample.stanza()
                        .replace("DESTINATION", assign + Json.tree(out + "/" + sample.name()))
                        .replace("SOURCE", "source = \"/checkout/" + root.relativize(template) + "\""));
    }

    private static Path config(Path root, Sample sample, String side) {
        return root.resolve(side + TeamTemplates.ALL.indexOf(sample)).resolve("agent.hcl");
    }

    private static void adopt(Path root, Sample sample, String... options) {
        List<String> arguments =
                new ArrayList<>(List.of(config(root, sample, "after").toString(), "--write"));
        arguments.addAll(List.of(options));
        Commands.run(new AdoptCommand(), arguments);
    }

    private static long renders() {
        return agent.output()
                .lines()
                .filter(line -> line.contains("(runner) rendered "))
                .count();
    }

    private static Path rendered(String side, String name) {
        return agent.file("/vault/file/" + side + "/" + name);
    }

    /** Each run of a template empties its sources file for a moment. */
    private static List<String> sources(String name) {
        List<String> lines = new ArrayList<>();
        Wait.until(
                "the sources of " + name,
                () -> lines.addAll(Directories.read(rendered("after", name + ".sources"))
                        .lines()
                        .toList()));
        return lines;
    }
}
