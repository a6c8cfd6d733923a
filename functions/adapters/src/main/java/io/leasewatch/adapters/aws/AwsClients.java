package io.leasewatch.adapters.aws;

import io.leasewatch.adapters.Configuration;
import io.leasewatch.adapters.Lazy;
import io.leasewatch.core.Unavailable;
import io.leasewatch.core.UserError;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.client.builder.AwsSyncClientBuilder;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.DefaultAwsRegionProviderChain;
import software.amazon.awssdk.services.secretsmanager.SecretsManagerClient;

/** Builds AWS clients that share one Region, identity and connection pool. Their calls end by the caller's deadline. */
public final class AwsClients {
    private static final int ATTEMPTS = 4;

    static {
        // The JDK sends a POST again by itself when a connection drops, which would repeat StopTask and the like.
        System.setProperty("sun.net.http.retryPost", "false");
        // Its pool keeps five connections a host, and a sweep has more calls in flight.
        System.setProperty("http.maxConnections", "32");
    }

    private final Optional<URI> endpoint;
    private final Lazy<Region> region;
    private final Lazy<AwsCredentialsProvider> credentials;
    private final Lazy<SdkHttpClient> http = new Lazy<>(() -> new InterruptibleHttp(UrlConnectionHttpClient.builder()
            .connectionTimeout(Duration.ofSeconds(3))
            .socketTimeout(Duration.ofSeconds(10))
            .build()));

    public AwsClients(Configuration configuration) {
        this(configuration, null);
    }

    /** @param profile one that the operator named. As in the AWS CLI, it wins over keys in the environment */
    public AwsClients(Configuration configuration, @Nullable String profile) {
        this(
                configuration.address("AWS_ENDPOINT_URL"),
                new Lazy<>(() -> configuration
                        .get("AWS_REGION")
                        .or(() -> configuration.get("AWS_DEFAULT_REGION"))
                        .map(Region::of)
                        .orElseGet(() -> discoveredRegion(profile))),
                new Lazy<>(() -> profile == null
                        ? credentials(configuration)
                        : new ProfileCredentials(configuration.with("AWS_PROFILE", profile), true)));
    }

    private AwsClients(Optional<URI> endpoint, Lazy<Region> region, Lazy<AwsCredentialsProvider> credentials) {
        this.endpoint = endpoint;
        this.region = region;
        this.credentials = credentials;
    }

    /** The same identity in another Region, if one is given. */
    public AwsClients in(@Nullable String other) {
        return other == null ? this : new AwsClients(endpoint, new Lazy<>(() -> Region.of(other)), credentials);
    }

    public AwsClients as(AwsCredentialsProvider identity) {
        return new AwsClients(endpoint, region, new Lazy<>(() -> identity));
    }

    public Region region() {
        return region.get();
    }

    public AwsCredentialsProvider credentials() {
        return credentials.get();
    }

    public <B extends AwsClientBuilder<B, C> & AwsSyncClientBuilder<B, C>, C> C build(B builder) {
        return build(builder, region().id());
    }

    public <B extends AwsClientBuilder<B, C> & AwsSyncClientBuilder<B, C>, C> C build(B builder, String in) {
        endpoint.ifPresent(builder::endpointOverride);
        return builder.region(Region.of(in))
                .credentialsProvider(credentials())
                .httpClient(http.get())
                .overrideConfiguration(builder.overrideConfiguration().toBuilder()
                        .addExecutionInterceptor(new CallTimeouts())
                        .retryStrategy(AwsRetryStrategy.standardRetryStrategy().toBuilder()
                                .maxAttempts(ATTEMPTS)
                                .build())
                        .build())
                .build();
    }

    /** Reads one of leasewatch's own secrets, never one that it watches. */
    public String ownSecret(String arn) {
        return ownSecret(arn, "AWSCURRENT");
    }

    public String ownSecret(String arn, String stage) {
        String[] parts = arn.split(":", -1);
        try (SecretsManagerClient client =
                build(SecretsManagerClient.builder(), parts.length > 6 ? parts[3] : region().id())) {
            String value = AwsErrors.call(
                            "secretsmanager:GetSecretValue",
                            () -> client.getSecretValue(
                                    request -> request.secretId(arn).versionStage(stage)))
                    .secretString();
            if (value == null || value.isBlank()) {
                throw new Unavailable("the secret " + arn + " holds no text; store its value as a string");
            }
            return value.strip();
        }
    }

    private static Region discoveredRegion(@Nullable String profile) {
        try {
            return DefaultAwsRegionProviderChain.builder()
                    .profileName(profile)
                    .build()
                    .getRegion();
        } catch (SdkClientException e) {
            throw new UserError("no AWS Region is set; set AWS_REGION, or give your AWS profile a region");
        }
    }

    /** Keys in the environment come first in the SDK's chain too; taking them here spares a cold start the rest of it. */
    private static AwsCredentialsProvider credentials(Configuration configuration) {
        Optional<String> id = configuration.get("AWS_ACCESS_KEY_ID");
        Optional<String> secret = configuration.get("AWS_SECRET_ACCESS_KEY");
        if (id.isEmpty() || secret.isEmpty()) {
            return new ProfileCredentials(configuration, false);
        }
        Optional<String> session = configuration.get("AWS_SESSION_TOKEN");
        return StaticCredentialsProvider.create(
                session.isPresent()
                        ? AwsSessionCredentials.create(id.get(), secret.get(), session.get())
                        : AwsBasicCredentials.create(id.get(), secret.get()));
    }
}
