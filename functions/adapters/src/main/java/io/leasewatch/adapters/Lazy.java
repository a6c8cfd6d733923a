package io.leasewatch.adapters;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Made on first use, so that a cold start pays only for what it needs. A failure is not remembered. */
public final class Lazy<T> implements Supplier<T> {
    private final Supplier<T> make;
    private volatile @Nullable T value;

    public Lazy(Supplier<T> make) {
        this.make = make;
    }

    @Override
    public T get() {
        T made = value;
        return made != null ? made : makeOnce();
    }

    private synchronized T makeOnce() {
        T made = value;
        if (made == null) {
            made = make.get();
            value = made;
        }
        return made;
    }
}
