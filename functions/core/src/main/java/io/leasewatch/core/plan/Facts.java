package io.leasewatch.core.plan;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The answers that have been fetched. It is immutable. */
public record Facts(Map<Fact<?>, Object> answers) {
    public static final Facts NONE = new Facts(Map.of());

    /** Empty if the question was not asked, or got no answer. */
    @SuppressWarnings("unchecked") // The method "with" gives each question an answer of its own type.
    public <T> Optional<T> get(Fact<T> fact) {
        return Optional.ofNullable((T) answers.get(fact));
    }

    public <T> Facts with(Fact<T> fact, T answer) {
        Map<Fact<?>, Object> more = new HashMap<>(answers);
        more.put(fact, answer);
        return new Facts(Map.copyOf(more));
    }
}
