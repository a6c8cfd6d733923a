package io.leasewatch.adapters.ssm.channel;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.regions.Region;

/** Opens data channels. Safe across threads. */
public final class Dialer {
    private final AwsCredentialsProvider credentials;
    private final Region region;
    private @Nullable HttpClient http;

    public Dialer(AwsCredentialsProvider credentials, Region region) {
        this.credentials = credentials;
        this.region = region;
    }

    public DataChannel open(String streamUrl, String token, DataKeys keys, Duration limit) throws ChannelException {
        WebSocket.Builder upgrade = http().newWebSocketBuilder().connectTimeout(limit.plusMillis(1));
        signature(streamUrl).forEach((name, values) -> {
            // The JDK sets Host itself, to the value that was signed.
            if (!name.equalsIgnoreCase("Host")) {
                values.forEach(value -> upgrade.header(name, value));
            }
        });
        var receiver = new Wire.Receiver();
        try {
            WebSocket socket =
                    upgrade.buildAsync(URI.create(streamUrl), receiver).get();
            return new DataChannel(new Wire(socket, receiver), token, keys);
        } catch (ExecutionException failure) {
            throw ChannelException.broken(
                    failure.getCause() instanceof WebSocketHandshakeException refusal
                            ? "ssmmessages refused the session's connection with HTTP "
                                    + refusal.getResponse().statusCode()
                            : "ssmmessages could not be reached; a function in a VPC needs a way to it");
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw ChannelException.broken("the wait for the session was interrupted");
        }
    }

    private Map<String, List<String>> signature(String streamUrl) {
        SdkHttpRequest request = SdkHttpRequest.builder()
                .method(SdkHttpMethod.GET)
                .uri(URI.create(streamUrl.replaceFirst("^ws", "http")))
                .build();
        if (request.rawQueryParameters().containsKey("X-Amz-Signature")) {
            return Map.of();
        }
        return AwsV4HttpSigner.create()
                .sign(signing -> signing.identity(credentials.resolveCredentials())
                        .request(request)
                        .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, "ssmmessages")
                        .putProperty(AwsV4HttpSigner.REGION_NAME, region.id()))
                .request()
                .headers();
    }

    private synchronized HttpClient http() {
        if (http == null) {
            http = HttpClient.newHttpClient();
        }
        return http;
    }
}
