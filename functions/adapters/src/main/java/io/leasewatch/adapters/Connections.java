package io.leasewatch.adapters;

import io.leasewatch.adapters.aws.AwsClients;
import io.leasewatch.adapters.dynamodb.DynamoControls;
import io.leasewatch.adapters.dynamodb.DynamoEventStore;
import io.leasewatch.adapters.dynamodb.DynamoIssued;
import io.leasewatch.adapters.dynamodb.DynamoOrders;
import io.leasewatch.adapters.dynamodb.DynamoReceipts;
import io.leasewatch.adapters.dynamodb.DynamoStore;
import io.leasewatch.adapters.dynamodb.DynamoVaultLog;
import io.leasewatch.adapters.dynamodb.Table;
import io.leasewatch.adapters.ecr.EcrImages;
import io.leasewatch.adapters.ecs.EcsFleet;
import io.leasewatch.adapters.ecs.EcsRestarter;
import io.leasewatch.adapters.ecs.RateShare;
import io.leasewatch.adapters.events.EventBus;
import io.leasewatch.adapters.injected.InjectedSources;
import io.leasewatch.adapters.sqs.Queue;
import io.leasewatch.adapters.ssm.SsmSender;
import io.leasewatch.adapters.targets.LatticeApi;
import io.leasewatch.adapters.targets.TargetGroups;
import io.leasewatch.adapters.vault.VaultClient;
import io.leasewatch.adapters.vault.VaultSetup;
import io.leasewatch.adapters.vault.VaultSources;
import io.leasewatch.core.UserError;
import io.leasewatch.core.audit.HolderSearch;
import io.leasewatch.core.call.Workers;
import io.leasewatch.core.check.FleetCheck;
import io.leasewatch.core.fleet.Fleet;
import io.leasewatch.core.plan.Planner;
import io.leasewatch.core.plan.rule.SafetyRules;
import io.leasewatch.core.scan.FleetScanner;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.LeaseId;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.source.Sources;
import io.leasewatch.core.sweep.EventPublisher;
import io.leasewatch.core.sweep.Ports;
import io.leasewatch.core.vaultlog.VaultLog;
import java.time.Clock;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.client.builder.AwsSyncClientBuilder;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.ecr.EcrClient;
import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.elasticloadbalancingv2.ElasticLoadBalancingV2Client;
import software.amazon.awssdk.services.eventbridge.EventBridgeClient;
import software.amazon.awssdk.services.iam.IamClient;
import software.amazon.awssdk.services.kms.KmsClient;
import software.amazon.awssdk.services.secretsmanager.SecretsManagerClient;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.ssm.SsmClient;

/** Every adapter, for the functions and the command line alike. Keep one: it holds the connections and the caches. */
public final class Connections {
    /** For reads that a sweep can do without. A VPC may have no route to their services. */
    private static final Duration SHORT_WAIT = Duration.ofSeconds(4);

    private final Configuration configuration;
    private final Clock clock = Clock.systemUTC();
    private final Workers workers = new Threads();
    private final AwsClients aws;
    private final Lazy<EcsClient> ecs;
    private final Lazy<SqsClient> sqs;
    private final Lazy<Table> table;
    private final Lazy<EcsFleet> fleet;
    private final Lazy<Optional<VaultClient>> vault;
    private final Lazy<Sources> vaultSources;
    private final Lazy<Sources> sources;
    private final Lazy<Optional<DynamoVaultLog>> vaultLog = new Lazy<>(this::storedLog);

    public Connections(Configuration configuration) {
        this(configuration, new AwsClients(configuration), null);
    }

    /** @param sharedVault absent to ask Vault by this configuration; given where several accounts and Regions ask one Vault */
    public Connections(Configuration configuration, AwsClients aws, @Nullable Sources sharedVault) {
        this.configuration = configuration;
        this.aws = aws;
        ecs = new Lazy<>(() -> client(EcsClient.builder()
                .overrideConfiguration(override -> override.addExecutionInterceptor(
                        new RateShare(configuration.number("LEASEWATCH_ECS_SHARE", 50, 1, 100))))));
        sqs = new Lazy<>(() -> client(SqsClient.builder()));
        table = new Lazy<>(() -> new Table(
                client(DynamoDbClient.builder()),
                configuration.require("LEASEWATCH_TABLE", "set it to the stack's TableName output, or pass --stack")));
        fleet = new Lazy<>(() -> new EcsFleet(
                ecs,
                new Lazy<>(() -> client(IamClient.builder())),
                unlessOff("LEASEWATCH_IMAGE_CHECKS", this::images),
                unlessOff("LEASEWATCH_TARGET_HEALTH", this::targetGroups),
                workers,
                clock));
        vault = new Lazy<>(() -> VaultSetup.client(configuration, aws, clock));
        vaultSources = new Lazy<>(() -> sharedVault != null
                ? sharedVault
                : new VaultSources(vault().orElse(null), VaultSetup.kv1Key(configuration, aws), clock));
        sources = new Lazy<>(this::allSources);
    }

    public Configuration configuration() {
        return configuration;
    }

    public AwsClients aws() {
        return aws;
    }

    public Clock clock() {
        return clock;
    }

    public Workers workers() {
        return workers;
    }

    public String region() {
        return aws.region().id();
    }

    /** Builds any AWS client with our Region, credentials, endpoint and timeouts. */
    public <B extends AwsClientBuilder<B, C> & AwsSyncClientBuilder<B, C>, C> C client(B builder) {
        return aws.build(builder);
    }

    public boolean hasTable() {
        return configuration.get("LEASEWATCH_TABLE").isPresent();
    }

    public Table table() {
        return table.get();
    }

    public DynamoStore store() {
        return new DynamoStore(table());
    }

    public DynamoReceipts receipts() {
        return new DynamoReceipts(table(), clock);
    }

    /** What is stored of Vault's audit log. Empty unless the stack has a log group, or a shared table. */
    public Optional<DynamoVaultLog> vaultLog() {
        return vaultLog.get();
    }

    private Optional<DynamoVaultLog> storedLog() {
        return configuration
                .get("LEASEWATCH_VAULT_LOG_TABLE_ARN")
                .map(arn -> DynamoVaultLog.shared(sharedTable(arn), workers, clock))
                .or(() -> configuration
                        .get("LEASEWATCH_VAULT_LOG_GROUP")
                        .map(group -> DynamoVaultLog.own(table(), group, workers, clock)));
    }

    private Table sharedTable(String arn) {
        if (!arn.matches("arn:[a-z-]+:dynamodb:[a-z0-9-]+:\\d{12}:table/[\\w.-]+")) {
            throw new UserError(
                    "LEASEWATCH_VAULT_LOG_TABLE_ARN is not a table's ARN; set it to the output VaultLogTableArn");
        }
        return new Table(aws.build(DynamoDbClient.builder(), arn.split(":", -1)[3]), arn);
    }

    public DynamoControls controls() {
        return new DynamoControls(table());
    }

    public DynamoEventStore eventStore() {
        return new DynamoEventStore(
                table(), Duration.ofDays(configuration.number("LEASEWATCH_HISTORY_DAYS", 400, 1, 3650)));
    }

    public Fleet fleet() {
        return fleet.get();
    }

    /** Empty if no Vault is configured. */
    public Optional<VaultClient> vault() {
        return vault.get();
    }

    /** Vault alone, without the secrets that ECS injects. */
    public Sources vaultSources() {
        return vaultSources.get();
    }

    public Sources sources() {
        return sources.get();
    }

    public Queue queue(String variable) {
        return new Queue(sqs, configuration.require(variable, "the stack sets it"));
    }

    /** A check that uses this log. Keep it for as long as its caches are wanted. */
    public FleetCheck check(@Nullable VaultLog log) {
        return new FleetCheck(
                new FleetScanner.Inputs(fleet(), hasTable() ? receipts() : null, log, sources(), workers, clock),
                hasTable() ? store() : null,
                new Planner(SafetyRules.inOrder()));
    }

    public HolderSearch holderSearch(FleetCheck check) {
        return new HolderSearch(
                check, fleet(), vaultSources(), () -> hasTable() ? new DynamoIssued(table()).all() : List.of());
    }

    public Ports ports() {
        var sender = new SsmSender(
                new Lazy<>(() -> client(SsmClient.builder())),
                ecs,
                new Lazy<>(() -> client(KmsClient.builder())),
                aws.credentials(),
                aws.region(),
                configuration.document().orElse(null));
        EventPublisher publisher = configuration
                .get("LEASEWATCH_EVENT_BUS")
                .map(bus -> new EventBus(
                        new Lazy<>(() -> client(EventBridgeClient.builder())),
                        bus,
                        configuration.get("LEASEWATCH_STACK").orElse(null),
                        region()))
                .orElse(null);
        return new Ports(
                fleet(),
                sources(),
                new Ports.Table(store(), receipts(), eventStore()),
                new EcsRestarter(ecs),
                sender,
                new DynamoOrders(
                        new Lazy<>(() -> client(DynamoDbClient.builder())),
                        configuration.get("LEASEWATCH_ORDERS_TABLE").orElse(null),
                        clock),
                publisher,
                workers,
                clock,
                vaultLog().orElse(null));
    }

    private Sources allSources() {
        Sources inVault = vaultSources();
        var injected = new InjectedSources(
                region -> aws.build(SecretsManagerClient.builder(), region),
                region -> aws.build(SsmClient.builder(), region),
                region());
        return () -> {
            Sources.Reader ofVault = inVault.open();
            InjectedSources.Asking ofAws = injected.open();
            return new Sources.Reader() {
                @Override
                public Optional<String> vaultIdentity() {
                    return ofVault.vaultIdentity();
                }

                @Override
                public void expect(Collection<Question> questions) {
                    ofAws.expect(questions);
                }

                @Override
                public Optional<Set<LeaseId>> leasesFrom(String path) {
                    return ofVault.leasesFrom(path);
                }

                @Override
                public Answer ask(Question question) {
                    return question instanceof Question.OfInjected ? ofAws.ask(question) : ofVault.ask(question);
                }
            };
        };
    }

    private <T> @Nullable Supplier<T> unlessOff(String variable, Supplier<T> make) {
        return configuration.choice(variable, "true", "false").equals("true") ? new Lazy<>(make) : null;
    }

    private EcrImages images() {
        return new EcrImages(region -> aws.build(impatient(EcrClient.builder()), region), clock);
    }

    private TargetGroups targetGroups() {
        return new TargetGroups(
                new Lazy<>(() -> client(impatient(ElasticLoadBalancingV2Client.builder()))),
                new Lazy<>(() -> new LatticeApi(
                        UrlConnectionHttpClient.builder()
                                .connectionTimeout(SHORT_WAIT)
                                .socketTimeout(SHORT_WAIT)
                                .build(),
                        aws.credentials(),
                        aws.region(),
                        configuration.address("AWS_ENDPOINT_URL").orElse(null))));
    }

    private static <B extends AwsClientBuilder<B, ?>> B impatient(B builder) {
        return builder.overrideConfiguration(override -> override.apiCallTimeout(SHORT_WAIT));
    }
}
