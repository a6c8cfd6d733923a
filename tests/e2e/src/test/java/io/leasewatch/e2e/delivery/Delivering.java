package io.leasewatch.e2e.delivery;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.leasewatch.adapters.ssm.SsmSender;
import io.leasewatch.core.reload.Command;
import io.leasewatch.core.reload.Outcome;
import io.leasewatch.core.reload.ReloadSender;
import io.leasewatch.core.reload.ReloadTarget;
import io.leasewatch.core.reload.Route;
import io.leasewatch.sandbox.Checkout;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.aws.Account;
import io.leasewatch.sandbox.aws.Gateway;
import io.leasewatch.sandbox.ecs.Cluster;
import io.leasewatch.sandbox.ecs.Container;
import io.leasewatch.sandbox.ecs.Host;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.kms.KmsClient;
import software.amazon.awssdk.services.ssm.SsmClient;

/** The product's courier, the real SDK, the template's own document, and tasks that both routes can reach. */
abstract class Delivering {
    static final Duration PATIENCE = Duration.ofSeconds(90);
    static final Command HUP = new Command.Signal("SIGHUP");
    static final String APP = "trap 'echo hup' HUP; echo up; while :; do sleep 600 & wait; done";
    /** Like the hook's tests, those that use this are repeated under busybox. */
    static final String SHELL =
            System.getProperty("hook.shell", "sh").startsWith("busybox") ? "/bin/busybox" : "/bin/sh";

    static final String DOCUMENT = "reload-under-test";
    static final JsonNode CONTENT = documentOfTheTemplate();
    static final Sandbox SANDBOX = Sandbox.shared();
    static final ReloadSender COURIER = courier(SANDBOX.aws(), "testing");

    final Cluster cluster = SANDBOX.ecs().cluster("delivery-" + UUID.randomUUID());

    @BeforeEach
    void deploy() {
        SANDBOX.ssm().runCommand().deploy(DOCUMENT, CONTENT);
    }

    @AfterEach
    void reset() {
        cluster.clear();
        SANDBOX.ssm().exec().faults();
        SANDBOX.ssm().exec().handshake(false);
        SANDBOX.ssm().exec().encryptWith(null);
    }

    /** An app that prints "hup" at each SIGHUP. */
    Container app() {
        return app("busybox");
    }

    Container app(String image) {
        Container app = container(image, "sh", "-c", APP);
        Wait.until(app.task()::story, () -> app.output().equals("up\n"));
        return app;
    }

    Container container(String image, String... command) {
        JsonNode app = Json.object("name", "app", "image", image, "command", List.of(command), "stopTimeout", 0)
                .set("environment", Json.tree(List.of(Json.object("name", "WHO", "value", "the app"))));
        var definition = SANDBOX.ecs().register(Json.object("family", "app", "containerDefinitions", List.of(app)));
        return cluster.service("app", definition)
                .launchType("EC2")
                .enableExec()
                .runStandalone()
                .awaitRunning()
                .container("app");
    }

    static ReloadTarget by(Route route, Container container) {
        return new ReloadTarget(
                route,
                container.task().cluster().name(),
                container.task().arn(),
                container.name(),
                container.runtimeId(),
                container.task().host().map(Host::instanceId).orElseThrow());
    }

    static Command script(String... arguments) {
        return new Command.Script(List.of(arguments), Duration.ofSeconds(60));
    }

    /** Sends, and collects until the outcome is final. */
    static Outcome deliver(ReloadTarget destination, Command command) {
        return settle(destination, COURIER.send(destination, command, PATIENCE));
    }

    static Outcome settle(ReloadTarget destination, Outcome first) {
        var outcome = new AtomicReference<>(first);
        Wait.until(
                "an outcome",
                () -> outcome.updateAndGet(last ->
                                        last.ticket() == null ? last : COURIER.collect(destination, last.ticket()))
                                .status()
                        != Outcome.Status.PENDING);
        return outcome.get();
    }

    static ReloadSender courier(Gateway aws, String secretKey) {
        return courier(aws, AwsBasicCredentials.create("courier", secretKey), DOCUMENT);
    }

    static ReloadSender courier(Gateway aws, AwsCredentials credentials, String document) {
        var keys = StaticCredentialsProvider.create(credentials);
        SsmClient ssm = at(aws, keys, SsmClient.builder());
        EcsClient ecs = at(aws, keys, EcsClient.builder());
        KmsClient kms = at(aws, keys, KmsClient.builder());
        return new SsmSender(() -> ssm, () -> ecs, () -> kms, keys, Region.of(Account.REGION), document);
    }

    private static <C> C at(Gateway aws, StaticCredentialsProvider keys, AwsClientBuilder<?, C> builder) {
        builder.endpointOverride(URI.create(aws.url()));
        builder.region(Region.of(Account.REGION));
        builder.credentialsProvider(keys);
        return builder.build();
    }

    private static JsonNode documentOfTheTemplate() {
        try {
            return new YAMLMapper()
                    .readTree(Checkout.file("template.yaml").toFile())
                    .at("/Resources/ReloadDocument/Properties/Content");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
