package io.leasewatch.core.call;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Computes each key's value once, even for concurrent callers. If that fails, every caller gets the same failure. */
public final class Memo<K, V> {
    private final Map<K, CompletableFuture<V>> values = new ConcurrentHashMap<>();

    public V get(K key, Function<K, V> compute) {
        var mine = new CompletableFuture<V>();
        CompletableFuture<V> theirs = values.putIfAbsent(key, mine);
        if (theirs == null) {
            try {
                V value = compute.apply(key);
                mine.complete(value);
                return value;
            } catch (Throwable e) {
                mine.completeExceptionally(e);
                throw e;
            }
        }
        try {
            return theirs.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
