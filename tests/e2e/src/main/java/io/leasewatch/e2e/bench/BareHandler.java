package io.leasewatch.e2e.bench;

import com.amazonaws.services.lambda.runtime.Context;
import com.amazonaws.services.lambda.runtime.RequestStreamHandler;
import io.github.jopenlibs.vault.Vault;
import io.github.jopenlibs.vault.VaultConfig;
import io.github.jopenlibs.vault.VaultException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import software.amazon.awssdk.auth.credentials.EnvironmentVariableCredentialsProvider;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.QueryRequest;

/** The yardstick for a cold start: one DynamoDB call and one Vault call, with the product's libraries and no framework. */
public final class BareHandler implements RequestStreamHandler {
    private final DynamoDbClient dynamo = DynamoDbClient.builder()
            .region(Region.of(System.getenv("AWS_REGION")))
            .endpointOverride(URI.create(System.getenv("AWS_ENDPOINT_URL")))
            .credentialsProvider(EnvironmentVariableCredentialsProvider.create())
            .httpClient(UrlConnectionHttpClient.create())
            .build();

    @Override
    public void handleRequest(InputStream input, OutputStream output, Context context) throws IOException {
        int items = dynamo.query(QueryRequest.builder()
                        .tableName(System.getenv("LEASEWATCH_TABLE"))
                        .keyConditionExpression("pk = :pk")
                        .expressionAttributeValues(Map.of(":pk", AttributeValue.fromS("memory")))
                        .build())
                .items()
                .size();
        try {
            VaultConfig config = new VaultConfig()
                    .address(System.getenv("VAULT_ADDR"))
                    .token(System.getenv("VAULT_TOKEN"))
                    .engineVersion(1)
                    .build();
            int status = Vault.create(config)
                    .logical()
                    .read("secret/metadata/app-0")
                    .getRestResponse()
                    .getStatus();
            output.write(("[" + items + "," + status + "]").getBytes(StandardCharsets.UTF_8));
        } catch (VaultException e) {
            throw new IOException(e);
        }
    }
}
