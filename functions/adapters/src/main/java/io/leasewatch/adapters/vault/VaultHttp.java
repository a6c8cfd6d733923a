package io.leasewatch.adapters.vault;

import io.github.jopenlibs.vault.SslConfig;
import io.github.jopenlibs.vault.VaultConfig;
import io.github.jopenlibs.vault.VaultException;
import io.github.jopenlibs.vault.api.Auth;
import io.github.jopenlibs.vault.api.Logical;
import io.github.jopenlibs.vault.response.AuthResponse;
import io.github.jopenlibs.vault.response.VaultResponse;
import io.github.jopenlibs.vault.rest.RestResponse;
import io.leasewatch.core.Unavailable;
import io.leasewatch.core.call.Deadline;
import io.leasewatch.core.text.Json;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpTimeoutException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * Calls to Vault through the driver, on one shared HTTP client. The driver's errors quote Vault's replies, so none of
 * them leaves this class.
 */
final class VaultHttp {
    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    /** The pauses before each further attempt after a passing failure. */
    private static final List<Duration> BACKOFF =
            List.of(Duration.ZERO, Duration.ofMillis(200), Duration.ofMillis(400));

    /**
     * The mount of a path that we ask for, or the endpoint under {@code sys}. It never reaches as far as a lease's id.
     * Lists of leases count apart, so that slow ones don't stop the lookups that take their place.
     */
    private static final Pattern MOUNT = Pattern.compile(
            "sys/leases/lookup(?=/)|sys/[^/]+|auth/[^/]+|.+?(?=/(?:metadata|data|roles?|static-roles?|cert|config)/)|[^/]*");

    /** Vault as a whole is not answering, so asking about something else is no use. */
    static final class Down extends Unavailable {
        private static final long serialVersionUID = 1L;

        Down(String message) {
            super(message);
        }
    }

    /** One of the driver's login calls. */
    interface LoginCall {
        AuthResponse at(Auth auth, String encodedMount) throws VaultException;
    }

    private interface Call {
        VaultResponse with(VaultConfig config) throws VaultException;
    }

    private final URI address;
    private final @Nullable String namespace;
    private final Supplier<HttpClient> client;
    private final Breakers breakers = new Breakers(Clock.systemUTC());
    private final Quotas quotas = new Quotas(Clock.systemUTC());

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
        return retried(
                path,
                config -> body == null
                        ? new Logical(config).read(encode(path))
                        : new Logical(config).write(encode(path), fields(body)),
                token,
                namespace);
    }

    Reply list(String folder, String token) {
        return retried(folder, config -> new Logical(config).list(encode(folder)), token, namespace);
    }

    Reply logIn(String mount, LoginCall login) {
        return retried("auth/" + mount, config -> login.at(new Auth(config), encode(mount)), null, namespace);
    }

    private Reply retried(String path, Call request, @Nullable String token, @Nullable String inNamespace) {
        String mount = MOUNT.matcher(path).results().findFirst().orElseThrow().group();
        Reply reply = withinQuota(mount, request, token, inNamespace);
        for (int i = 0; i < BACKOFF.size() && passing(reply); i++) {
            sleep(BACKOFF.get(i));
            reply = withinQuota(mount, request, token, inNamespace);
        }
        if (reply.status() == 503 && reply.says("sealed")) {
            throw down(reply);
        }
        if (passing(reply) || reply.status() == 503) {
            throw breakers.failed(mount, down(reply).why());
        }
        breakers.answered(mount);
        return reply;
    }

    /** It is served only in the root namespace, and a standby is as good as the active node. Each sweep begins with it, so it also gives every mount a new chance. */
    Reply health() {
        breakers.reset();
        quotas.tryAgain();
        Reply reply = retried(
                "sys/health",
                config -> new Logical(config).read("sys/health?standbyok=true&perfstandbyok=true"),
                null,
                null);
        if (!reply.ok()) {
            throw down(reply);
        }
        return reply;
    }

    /** A change of leader, or a load balancer's hiccup. Any other 500 is about the one thing asked. */
    private static boolean passing(Reply reply) {
        return Set.of(412, 502, 504).contains(reply.status()) || (reply.status() == 500 && reply.says("active"));
    }

    /** Repeats the call while a quota refuses it, for as long as {@link Quotas} sees any hope. */
    private Reply withinQuota(String mount, Call request, @Nullable String token, @Nullable String inNamespace) {
        while (true) {
            quotas.await(mount);
            breakers.check(mount);
            HttpClient shared = client.get();
            Duration limit = Deadline.current().left(TIMEOUT);
            if (limit.isZero()) {
                throw cutOff();
            }
            var exchange = new Exchange(shared, limit);
            Reply reply = once(mount, request, exchange, token, inNamespace);
            if (reply.status() != 429) {
                quotas.accepted(mount);
                return reply;
            }
            quotas.refused(mount, exchange.retryAfter());
        }
    }

    /** Ends early at the deadline. */
    static void sleep(Duration time) {
        try {
            Thread.sleep(Deadline.current().left(time).toMillis() + 1);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Unavailable("the wait for Vault was interrupted");
        }
    }

    /** This is not {@link Down}: the call may have had very little time. */
    private Unavailable cutOff() {
        return new Unavailable("Vault at " + address + " did not answer before our time ran out");
    }

    private Down down(Reply reply) {
        return new Down(
                switch (reply.status()) {
                    case 501, 503 -> "Vault at " + address + " is sealed or not ready; unseal it";
                    case 472 ->
                        "Vault at " + address
                                + " is a disaster recovery secondary, which serves nothing; set VAULT_ADDR to the primary, or promote it";
                    case 474 ->
                        "Vault at " + address
                                + " is a standby that is cut off from the active node; check the cluster's network";
                    case 530 ->
                        "Vault at " + address
                                + " has been removed from its cluster; set VAULT_ADDR to the cluster, or take that node out of the load balancer";
                    default ->
                        "Vault at " + address + " answered " + reply.status()
                                + "; check VAULT_ADDR, and that it has a leader";
                });
    }

    private Reply once(
            String mount, Call call, Exchange exchange, @Nullable String token, @Nullable String inNamespace) {
        try {
            RestResponse response =
                    call.with(config(exchange, token, inNamespace)).getRestResponse();
            // The driver has encoded the text again, in the platform's charset.
            String text = new String(response.getBody(), Charset.defaultCharset());
            return new Reply(response.getStatus(), Json.tree(text).orElseGet(Json.MAPPER::createObjectNode));
        } catch (VaultException e) {
            if (e.getHttpStatusCode() == 0) {
                throw Deadline.current().passed() ? cutOff() : noAnswer(mount, e);
            }
            // The driver throws for a 5xx or a refused login, with Vault's reply in its message.
            return new Reply(
                    e.getHttpStatusCode(), Json.MAPPER.createObjectNode().put("errors", e.getMessage()));
        }
    }

    /**
     * Engine version 1 stops the driver from putting {@code data/} into paths. {@code build()} is not called, because it
     * would add a token from the environment to calls that must go without one.
     */
    private VaultConfig config(Exchange exchange, @Nullable String token, @Nullable String inNamespace)
            throws VaultException {
        VaultConfig config = new VaultConfig()
                .address(address.toString())
                .httpClient(exchange)
                .sslConfig(new SslConfig())
                .engineVersion(1)
                .token(token);
        return inNamespace == null ? config : config.nameSpace(inNamespace);
    }

    /** The driver would send a list as a string, unless it is given its own kind of JSON value. */
    private static Map<String, Object> fields(Object body) {
        Map<String, Object> fields = new LinkedHashMap<>();
        io.github.jopenlibs.vault.json.Json.parse(Json.write(body))
                .asObject()
                .forEach(member -> fields.put(member.getName(), member.getValue()));
        return fields;
    }

    private Unavailable noAnswer(String mount, Throwable error) {
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            if (cause instanceof SSLException) {
                return new Down(
                        "Vault's certificate at " + address
                                + " is not trusted, or it does not speak TLS; set VAULT_CACERT (in a stack, VaultCaArn) to its CA bundle");
            }
            if (cause instanceof HttpTimeoutException) {
                String why = "Vault at " + address + " did not answer in " + TIMEOUT.toSeconds()
                        + " s; check its load, and the network path to it";
                return cause instanceof HttpConnectTimeoutException ? new Down(why) : breakers.failed(mount, why);
            }
        }
        return new Down("Vault at " + address + " can't be reached; check VAULT_ADDR, and the network path to it");
    }

    private static String encode(String path) {
        return URLEncoder.encode(path, StandardCharsets.UTF_8)
                .replace("+", "%20")
                .replace("%2F", "/");
    }
}
