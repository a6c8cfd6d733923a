package io.leasewatch.adapters.targets;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.adapters.aws.AwsErrors;
import io.leasewatch.core.Unavailable;
import io.leasewatch.core.text.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.SdkHttpResponse;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.http.auth.spi.signer.SignedRequest;
import software.amazon.awssdk.regions.PartitionMetadata;
import software.amazon.awssdk.regions.Region;

/** VPC Lattice's ListTargets, through the SDK's signer. The Lattice client could not be had for our version of the SDK. */
public final class LatticeApi {
    private static final String SERVICE = "vpc-lattice";
    private static final String BODY = "{}";

    private final SdkHttpClient http;
    private final AwsCredentialsProvider credentials;
    private final Region region;
    private final URI endpoint;

    /** @param endpoint absent for AWS's own */
    public LatticeApi(SdkHttpClient http, AwsCredentialsProvider credentials, Region region, @Nullable URI endpoint) {
        this.http = http;
        this.credentials = credentials;
        this.region = region;
        this.endpoint = endpoint != null
                ? endpoint
                : URI.create("https://%s.%s.%s"
                        .formatted(
                                SERVICE,
                                region.id(),
                                PartitionMetadata.of(region).dnsSuffix()));
    }

    /** The items of every page. */
    List<JsonNode> listTargets(String groupArn) {
        List<JsonNode> items = new ArrayList<>();
        String token = null;
        do {
            SdkHttpRequest.Builder request = SdkHttpRequest.builder()
                    .method(SdkHttpMethod.POST)
                    .uri(URI.create(endpoint + "/targetgroups/" + groupArn.substring(groupArn.lastIndexOf('/') + 1)
                            + "/listtargets"))
                    .putRawQueryParameter("maxResults", "100")
                    .putHeader("Content-Type", "application/json")
                    .putHeader("Content-Length", String.valueOf(BODY.length()));
            if (token != null) {
                request.putRawQueryParameter("nextToken", token);
            }
            JsonNode page = AwsErrors.call(SERVICE + ":ListTargets", () -> send(request.build()));
            page.path("items").forEach(items::add);
            token = page.path("nextToken").textValue();
        } while (token != null && !token.isEmpty());
        return items;
    }

    private JsonNode send(SdkHttpRequest request) {
        SignedRequest signed = AwsV4HttpSigner.create()
                .sign(sign -> sign.identity(credentials.resolveCredentials())
                        .request(request)
                        .payload(ContentStreamProvider.fromUtf8String(BODY))
                        .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, SERVICE)
                        .putProperty(AwsV4HttpSigner.REGION_NAME, region.id()));
        try {
            HttpExecuteResponse response = http.prepareRequest(HttpExecuteRequest.builder()
                            .request(signed.request())
                            .contentStreamProvider(signed.payload().orElseThrow())
                            .build())
                    .call();
            try (InputStream body =
                    response.responseBody().map(InputStream.class::cast).orElseGet(InputStream::nullInputStream)) {
                if (!response.httpResponse().isSuccessful()) {
                    throw refusal(response.httpResponse());
                }
                return Json.tree(new String(body.readAllBytes(), StandardCharsets.UTF_8))
                        .orElseThrow(() -> new Unavailable("VPC Lattice's answer is not JSON"));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The header has the error's code, and may go on after a colon. */
    private static AwsServiceException refusal(SdkHttpResponse response) {
        String code = response.firstMatchingHeader("x-amzn-ErrorType")
                .map(type -> type.split(":", 2)[0])
                .orElse(null);
        return AwsServiceException.builder()
                .statusCode(response.statusCode())
                .awsErrorDetails(AwsErrorDetails.builder().errorCode(code).build())
                .build();
    }
}
