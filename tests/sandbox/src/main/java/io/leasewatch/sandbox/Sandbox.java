package io.leasewatch.sandbox;

import io.leasewatch.sandbox.app.AppTask;
import io.leasewatch.sandbox.app.LoginApp;
import io.leasewatch.sandbox.aws.Caller;
import io.leasewatch.sandbox.aws.Gateway;
import io.leasewatch.sandbox.aws.Place;
import io.leasewatch.sandbox.ecs.Ecs;
import io.leasewatch.sandbox.lambda.Runtimes;
import io.leasewatch.sandbox.postgres.Postgres;
import io.leasewatch.sandbox.process.Launch;
import io.leasewatch.sandbox.process.Processes;
import io.leasewatch.sandbox.ssm.SystemsManager;
import io.leasewatch.sandbox.stack.Stack;
import io.leasewatch.sandbox.stack.Stacks;
import io.leasewatch.sandbox.vault.Vault;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Everything, behind one object to close. moto, Vault and PostgreSQL each start when first needed. */
public final class Sandbox implements AutoCloseable {
    private static @Nullable Sandbox shared;

    private final Processes processes;
    private final Gateway aws;
    private final Ecs ecs;
    private final SystemsManager ssm;
    private final Runtimes runtimes;
    private final Stacks stacks;
    private final Supplier<Vault> vault;
    private final Supplier<Postgres> postgres;
    private final Map<Place, Sandbox> places;

    public Sandbox() {
        this(Place.FIRST, null);
    }

    private Sandbox(Place place, @Nullable Sandbox first) {
        processes = first == null ? new Processes() : first.processes;
        aws = first == null ? new Gateway(processes) : first.aws.beside(place);
        ecs = new Ecs(processes, aws);
        ssm = SystemsManager.of(processes, aws, ecs);
        runtimes = first == null ? new Runtimes(processes) : first.runtimes;
        stacks = new Stacks(processes, aws, runtimes);
        vault = first == null ? once(this::startVault) : first.vault;
        postgres = first == null ? once(() -> new Postgres(processes)) : first.postgres;
        places = first == null ? new ConcurrentHashMap<>(Map.of(place, this)) : first.places;
        ecs.images().register(LoginApp.IMAGE, LoginApp.image(processes));
        ssm.runCommand().findDocumentsIn(stacks::document);
    }

    /** The one sandbox that the tests of a JVM share. It closes when the JVM exits. */
    public static synchronized Sandbox shared() {
        if (shared == null) {
            shared = new Sandbox();
            shared.processes.archiveClasses();
        }
        return shared;
    }

    /** Another account or Region, with its own ECS and stacks, and the same Vault and PostgreSQL. */
    public Sandbox in(String account, String region) {
        return places.computeIfAbsent(new Place(account, region), place -> new Sandbox(place, this));
    }

    private Vault startVault() {
        Vault started = Vault.dev(processes);
        return equals(shared) ? started.withStandingAuditDevice() : started;
    }

    public Processes processes() {
        return processes;
    }

    public Gateway aws() {
        return aws;
    }

    public Ecs ecs() {
        return ecs;
    }

    public SystemsManager ssm() {
        return ssm;
    }

    public Stacks stacks() {
        return stacks;
    }

    /** The shared Vault. A test that seals one should start its own, with {@link Vault#dev}. */
    public Vault vault() {
        return vault.get();
    }

    public Postgres postgres() {
        return postgres.get();
    }

    /** Makes a role for dynamic PostgreSQL users in the shared Vault, and gives the path of its credentials. */
    public String databaseRole(String name, Duration ttl, Duration maxTtl) {
        return vault().engines().databaseRole(postgres(), name, ttl, maxTtl);
    }

    /** Describes the usual task: Vault Agent, the reporter and an app. */
    public AppTask appTask(String family) {
        return new AppTask(this, family);
    }

    /** Deploys a stack that watches the cluster of the same name, and logs in to the shared Vault. */
    public Stack deploy(String name, Map<String, String> parameters) {
        return deploy(name, vault(), parameters);
    }

    /**
     * Deploys a stack that watches the cluster of the same name. This Vault gets a role of that name for the stack's
     * functions, under the shipped policy. The parameters win over those that this sets.
     */
    public Stack deploy(String name, Vault server, Map<String, String> parameters) {
        ecs.cluster(name);
        Place place = aws.place();
        String role = place.equals(Place.FIRST) ? name : String.join("-", name, place.account(), place.region());
        Map<String, String> all =
                new HashMap<>(Map.of("Clusters", name, "VaultAddress", server.address(), "VaultRole", role));
        server.caFile().ifPresent(ca -> all.put("VaultCaArn", secret(name + "-vault-ca", Directories.read(ca))));
        all.putAll(parameters);
        Stack stack = stacks.deploy(name, all);
        server.auth()
                .awsRole(
                        aws,
                        role,
                        List.of(stack.output("VaultPrincipalArns").split(",", -1)),
                        Json.object(
                                "token_policies",
                                server.auth().watchdogPolicies("true".equals(all.get("EnableKv1"))),
                                "token_no_default_policy",
                                true,
                                "token_type",
                                "batch",
                                "token_ttl",
                                "1h"));
        return stack;
    }

    /** Creates a secret in Secrets Manager, and gives its ARN. */
    public String secret(String name, String value) {
        return aws.admin("secretsmanager:CreateSecret", Json.object("Name", name, "SecretString", value))
                .json()
                .path("ARN")
                .asText();
    }

    /** Describes a run of the real AWS CLI, as an administrator. */
    public Launch awsCli(String... arguments) {
        return processes
                .tool("aws", arguments)
                .env(aws.environment(
                        aws.place().equals(Place.FIRST)
                                ? Caller.user("operator")
                                : aws.identities().user("operator")))
                .env("PATH", Tools.get().bin() + ":/usr/bin:/bin")
                .env("AWS_PAGER", "");
    }

    @Override
    public void close() {
        processes.close();
    }

    private static <T> Supplier<T> once(Supplier<T> make) {
        Map<String, T> made = new ConcurrentHashMap<>();
        return () -> made.computeIfAbsent("", key -> make.get());
    }
}
