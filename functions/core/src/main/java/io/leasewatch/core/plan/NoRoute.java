package io.leasewatch.core.plan;

import java.util.Objects;
import java.util.Optional;

/** Holds a command that has no way into its container, when {@code on-failure} forbids a restart in its place. */
final class NoRoute implements Veto {
    @Override
    public String name() {
        return "no-route";
    }

    @Override
    public Optional<Hold> check(Remedy remedy, Situation situation) {
        if (remedy.replacesTasks()) {
            return Optional.empty();
        }
        return remedy.options()
                .flatMap(options -> Routes.lacking(
                        remedy.task().observed(),
                        Objects.requireNonNull(options.command()),
                        situation.orders().settings())
                        .stream())
                .findFirst()
                .flatMap(why -> hold(null, why, "open a route, or set leasewatch.on-failure=restart"));
    }
}
