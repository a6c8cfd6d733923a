package io.leasewatch.core.world;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofSeconds;

import io.leasewatch.core.source.Question;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * How long outside calls take. Like the adapters, a call gives up at the caller's deadline, or after its own timeout, and
 * may then still have its effect.
 */
public final class Delays {
    /** A call that hangs. */
    public static final Duration FOREVER = ofDays(1);

    private static final Duration VAULT_TIMEOUT = ofSeconds(5);
    private static final Duration AWS_TIMEOUT = ofSeconds(45);
    private static final Set<String> CACHED = Set.of("Fleet.definition", "Fleet.roleId");

    /** Asked at each outside call with its name, such as {@code Fleet.tasks}, and its arguments. It may throw, as a bug would. */
    public BiFunction<String, List<Object>, Duration> of = (call, arguments) -> Duration.ZERO;

    private final Set<List<Object>> cache = new HashSet<>();

    /** Whether the adapter answers from its memory, which needs no time. */
    boolean staysInside(String call, List<Object> arguments) {
        return call.equals("Reader.expect") || (CACHED.contains(call) && cache.contains(List.of(call, arguments)));
    }

    void answered(String call, List<Object> arguments) {
        if (CACHED.contains(call)) {
            cache.add(List.of(call, arguments));
        }
    }

    static Duration timeout(String call, List<Object> arguments) {
        return call.startsWith("Reader.") && arguments.stream().noneMatch(Question.OfInjected.class::isInstance)
                ? VAULT_TIMEOUT
                : AWS_TIMEOUT;
    }
}
