package io.leasewatch.adapters.vault;

import io.leasewatch.adapters.DaemonThreads;
import java.io.IOException;
import java.net.Authenticator;
import java.net.CookieHandler;
import java.net.ProxySelector;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.PushPromiseHandler;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;

/**
 * The shared HTTP client, as the driver sees it for one call. It limits the whole exchange, where the JDK's timeout ends
 * with the reply's headers. It also keeps {@code Retry-After}, as the driver drops every header.
 */
final class Exchange extends HttpClient {
    private static final ExecutorService THREADS = DaemonThreads.pool("leasewatch-vault");

    /** Vault logs it, so that a subscription or a shipper can leave out our entries, however we logged in. */
    private static final String USER_AGENT = "leasewatch-client/" + io.leasewatch.adapters.Version.CURRENT;

    private final HttpClient shared;
    private final Duration limit;
    private Duration retryAfter = Duration.ZERO;

    Exchange(HttpClient shared, Duration limit) {
        this.shared = shared;
        this.limit = limit;
    }

    /** Zero if the reply did not say. Vault gives it in seconds, never as a date. */
    Duration retryAfter() {
        return retryAfter;
    }

    /** It does not use {@code sendAsync}, which starts a new thread for each reply on a machine with two cores. */
    @Override
    public <T> HttpResponse<T> send(HttpRequest request, BodyHandler<T> body) throws IOException, InterruptedException {
        HttpRequest named = HttpRequest.newBuilder(request, (name, value) -> true)
                .setHeader("User-Agent", USER_AGENT)
                .build();
        Future<HttpResponse<T>> pending = THREADS.submit(() -> shared.send(named, body));
        try {
            HttpResponse<T> response = pending.get(limit.toNanos(), TimeUnit.NANOSECONDS);
            retryAfter = response.headers()
                    .firstValue("Retry-After")
                    .filter(value -> value.matches("\\d{1,9}"))
                    .map(value -> Duration.ofSeconds(Long.parseLong(value)))
                    .orElse(Duration.ZERO);
            return response;
        } catch (TimeoutException e) {
            throw new HttpTimeoutException("the reply did not end in time");
        } catch (ExecutionException e) {
            throw new IOException(e.getCause());
        } finally {
            pending.cancel(true);
        }
    }

    @Override
    public <T> CompletableFuture<HttpResponse<T>> sendAsync(HttpRequest request, BodyHandler<T> body) {
        throw new UnsupportedOperationException("it would have no time limit");
    }

    @Override
    public <T> CompletableFuture<HttpResponse<T>> sendAsync(
            HttpRequest request, BodyHandler<T> body, PushPromiseHandler<T> pushes) {
        return sendAsync(request, body);
    }

    @Override
    public Optional<CookieHandler> cookieHandler() {
        return shared.cookieHandler();
    }

    @Override
    public Optional<Duration> connectTimeout() {
        return shared.connectTimeout();
    }

    @Override
    public Redirect followRedirects() {
        return shared.followRedirects();
    }

    @Override
    public Optional<ProxySelector> proxy() {
        return shared.proxy();
    }

    @Override
    public SSLContext sslContext() {
        return shared.sslContext();
    }

    @Override
    public SSLParameters sslParameters() {
        return shared.sslParameters();
    }

    @Override
    public Optional<Authenticator> authenticator() {
        return shared.authenticator();
    }

    @Override
    public Version version() {
        return shared.version();
    }

    @Override
    public Optional<Executor> executor() {
        return shared.executor();
    }
}
