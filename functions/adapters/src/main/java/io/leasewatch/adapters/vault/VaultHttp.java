package io.leasewatch.adapters.vault;

import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import io.github.jopenlibs.vault.rest.Rest;
import io.github.jopenlibs.vault.rest.RestException;
import io.github.jopenlibs.vault.rest.RestResponse;
import io.leasewatch.core.Unavailable;
import io.leasewatch.core.text.Json;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpTimeoutException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * Calls to Vault, through the driver's REST layer on one shared HTTP client. The layers above it make a client for each
 * call, rewrite paths, swallow 4xx answers and quote replies in their errors.
 */
final class VaultHttp {
    private static final int TIMEOUT_SECONDS = 5;

    /** Vault as a whole is not answering, so asking about something else is no use. */
    static final class Down extends Unavailable {
        private static final long serialVersionUID = 1L;

        Down(String message) {
            super(message);
        }
    }

    private final URI address;
    private final @Nullable String namespace;
    private final Supplier<HttpClient> client;

    VaultHttp(URI address, @Nullable String namespace, Supplier<HttpClient> client) {
        this.address = address;
        this.namespace = namespace;
        this.client = client;
    }

    String namespace() {
        return Objects.requireNonNullElse(namespace, "");
    }

    /** A GET, or with a body a POST. Every call that we make is safe to repeat. */
    Reply send(String path, @Nullable Object body, @Nullable String token) {
        Supplier<Reply> call = () -> once(encode(path), body, token, namespace);
        Reply reply = call.get();
        if (passing(reply)) {
            reply = Failsafe.with(Retries.POLICY).get(call::get);
        }
        if (passing(reply) || reply.status() == 503) {
            throw down(reply);
        }
        return reply;
    }

    /** It is served only in the root namespace, and a standby is as good as the active node. */
    Reply health() {
        Reply reply = once("sys/health?standbyok=true&perfstandbyok=true", null, null, null);
        if (!reply.ok()) {
            throw down(reply);
        }
        return reply;
    }

    /** A rate limit, a change of leader, or a load balancer's hiccup. Any other 500 is about the one thing asked. */
    private static boolean passing(Reply reply) {
        return Set.of(412, 429, 502, 504).contains(reply.status()) || (reply.status() == 500 && reply.says("active"));
    }

    /** Apart, so that a call which succeeds never loads Failsafe. */
    private static final class Retries {
        static final RetryPolicy<Reply> POLICY = RetryPolicy.<Reply>builder()
                .handleResultIf(VaultHttp::passing)
                .abortOn(Unavailable.class)
                .withBackoff(Duration.ofMillis(200), Duration.ofSeconds(1))
                .withJitter(0.3)
                .withMaxAttempts(3)
                .build();
    }

    private Down down(Reply reply) {
        return new Down(
                switch (reply.status()) {
                    case 429 -> "Vault is rate-limiting us; raise its quota";
                    case 501, 503 -> "Vault at " + address + " is sealed or not ready; unseal it";
                    default ->
                        "Vault at " + address + " answered " + reply.status()
                                + "; check VAULT_ADDR, and that it has a leader";
                });
    }

    private Reply once(
            String encodedPath, @Nullable Object body, @Nullable String token, @Nullable String inNamespace) {
        Rest rest = new Rest(client.get())
                .url(address + "/v1/" + encodedPath)
                .header("X-Vault-Token", token)
                .header("X-Vault-Namespace", inNamespace)
                .header("X-Vault-Request", "true")
                .readTimeoutSeconds(TIMEOUT_SECONDS);
        try {
            RestResponse response = body == null
                    ? rest.get()
                    : rest.body(Json.write(body).getBytes(StandardCharsets.UTF_8))
                            .post();
            // The driver has encoded the text again, in the platform's charset.
            String text = new String(response.getBody(), Charset.defaultCharset());
            return new Reply(response.getStatus(), Json.tree(text).orElseGet(Json.MAPPER::createObjectNode));
        } catch (RestException e) {
            throw new Down(noAnswer(e));
        }
    }

    private String noAnswer(Throwable error) {
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            if (cause instanceof SSLException) {
                return "Vault's certificate at " + address
                        + " is not trusted, or it does not speak TLS; set VAULT_CACERT (in a stack, VaultCaArn) to its CA bundle";
            }
            if (cause instanceof HttpTimeoutException) {
                return "Vault at " + address + " did not answer in " + TIMEOUT_SECONDS
                        + " s; check its load, and the network path to it";
            }
        }
        return "Vault at " + address + " can't be reached; check VAULT_ADDR, and the network path to it";
    }

    private static String encode(String path) {
        return URLEncoder.encode(path, StandardCharsets.UTF_8)
                .replace("+", "%20")
                .replace("%2F", "/");
    }
}
