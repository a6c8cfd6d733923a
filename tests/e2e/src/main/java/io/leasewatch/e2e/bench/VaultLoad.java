package io.leasewatch.e2e.bench;

import io.leasewatch.sandbox.vault.Vault;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Many calls to the sandbox's Vault, on a light client, so that a rate is Vault's and not the client's. */
final class VaultLoad {
    private static final int AT_ONCE = 16;

    static {
        System.setProperty("http.maxConnections", "" + AT_ONCE);
    }

    private final Vault vault;

    VaultLoad(Vault vault) {
        this.vault = vault;
    }

    /** A GET, or with a body a POST. It throws unless Vault answers 200. */
    String call(String path, String body, String token) {
        try {
            var http = (HttpURLConnection)
                    URI.create(vault.address() + "/v1/" + path).toURL().openConnection(Proxy.NO_PROXY);
            http.setRequestProperty("X-Vault-Token", token);
            http.setReadTimeout(60_000);
            if (!body.isEmpty()) {
                http.setDoOutput(true);
                http.setRequestProperty("Content-Type", "application/json");
                http.getOutputStream().write(body.getBytes(StandardCharsets.UTF_8));
            }
            try (InputStream reply = http.getInputStream()) {
                return new String(reply.readAllBytes(), StandardCharsets.UTF_8);
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Vault failed at " + path, e);
        }
    }

    /** Does the job for every item, several at once, and gives the seconds that took. */
    static <T> double each(List<T> items, Consumer<T> job) {
        ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE);
        var next = new AtomicInteger();
        Runnable worker = () -> {
            for (int i = next.getAndIncrement(); i < items.size(); i = next.getAndIncrement()) {
                job.accept(items.get(i));
            }
        };
        Instant start = Instant.now();
        try {
            CompletableFuture.allOf(Stream.generate(() -> CompletableFuture.runAsync(worker, threads))
                            .limit(AT_ONCE)
                            .toArray(CompletableFuture<?>[]::new))
                    .join();
            return Samples.between(start, Instant.now());
        } finally {
            threads.shutdownNow();
        }
    }
}
