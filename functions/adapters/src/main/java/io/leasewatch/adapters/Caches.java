package io.leasewatch.adapters;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** What the adapters remember between sweeps. Eviction runs on the caller's thread, as Lambda freezes any other. */
public final class Caches {
    private static final int MOST_ENTRIES = 20_000;

    private Caches() {}

    /** For facts that never change. */
    public static <K, V> Cache<K, V> lasting() {
        return bounded().build();
    }

    /** Ages by the wall clock, because the monotonic one may stand still while a function is frozen. */
    public static <K, V> Cache<K, V> expiring(Duration life, Clock clock) {
        return bounded()
                .expireAfterWrite(life)
                .ticker(() -> TimeUnit.MILLISECONDS.toNanos(clock.millis()))
                .build();
    }

    private static Caffeine<Object, Object> bounded() {
        return Caffeine.newBuilder().maximumSize(MOST_ENTRIES).executor(Runnable::run);
    }
}
