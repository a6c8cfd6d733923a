package io.leasewatch.core.observe;

import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.receipt.Delivery;
import io.leasewatch.core.receipt.Filing;
import io.leasewatch.core.receipt.Load;
import io.leasewatch.core.receipt.Origin;
import io.leasewatch.core.receipt.Receipt;
import io.leasewatch.core.receipt.Render;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one process holds of one secret, by the best evidence there is.
 *
 * @param loaded absent without a receipt for the file. When its digest is the rendered one, it is the render, since
 *     the sources of equal content may have moved on
 * @param drifted whether the process may hold something other than the file's content
 * @param since the process read nothing before this
 * @param first the file's first render
 * @param loads the identities of the loads that the task has reported for this container
 */
public record Holding(
        Evidence evidence,
        @Nullable Render loaded,
        @Nullable Render rendered,
        boolean drifted,
        Instant since,
        @Nullable Load first,
        Set<String> loads) {
    public static Holding of(SecretPolicy secret, ObservedTask task) {
        Optional<Delivery> delivery = task.deliveries().stream()
                .filter(sent -> sent.sameSecret(secret.container(), secret.name()))
                .findFirst();
        Instant createdAt = task.task().createdAt();
        if (secret.file() == null) {
            return delivery.map(sent -> unreported(Evidence.DELIVERED, sent.at()))
                    .orElseGet(() -> unreported(Evidence.INFERRED, createdAt));
        }
        return (task.filing() instanceof Filing.Filed filed
                        ? filed.receipt().file(secret.file())
                        : Optional.<Receipt.File>empty())
                .map(file -> reported(file, secret.container(), delivery.orElse(null), createdAt))
                .orElseGet(() -> unreported(Evidence.INFERRED, createdAt));
    }

    private static Holding unreported(Evidence evidence, Instant since) {
        return new Holding(evidence, null, null, false, since, null, Set.of());
    }

    private static Holding reported(
            Receipt.File file, String container, @Nullable Delivery delivery, Instant createdAt) {
        List<Load> named = file.loads().stream()
                .filter(load -> load.by().equals(container))
                .toList();
        List<Load> loads =
                named.isEmpty() ? file.loads().stream().filter(Load::anonymous).toList() : named;
        Set<String> identities = loads.stream().map(Load::identity).collect(Collectors.toUnmodifiableSet());
        Render rendered = file.rendered();
        Evidence evidence;
        Load load;
        if (delivery != null
                && delivery.render() != null
                && delivery.supersedes().containsAll(identities)) {
            evidence = Evidence.DELIVERED;
            load = new Load(
                    container,
                    delivery.render(),
                    rendered != null && rendered.at().isAfter(delivery.render().at()));
        } else if (loads.isEmpty()) {
            evidence = Evidence.INFERRED;
            load = file.first();
        } else {
            evidence = Evidence.CONFIRMED;
            load = loads.stream().filter(file::driftedFrom).findFirst().orElse(loads.get(0));
        }
        if (load == null) {
            return unreported(Evidence.INFERRED, createdAt);
        }
        boolean same = rendered != null && rendered.sameContent(load.render()) && rendered.origins() != null;
        return new Holding(
                evidence,
                same ? rendered : load.render(),
                rendered,
                file.driftedFrom(load),
                createdAt,
                file.first(),
                identities);
    }

    /** When the loaded content was rendered, or else the earliest that it can have been read. */
    public Instant datesFrom() {
        return loaded == null ? since : loaded.at();
    }

    /** When the Agent wrote this content over an earlier one; absent for the first render. */
    public @Nullable Instant rewrittenAt(@Nullable Render render) {
        return render != null
                        && first != null
                        && (first.changed() || !first.render().sameContent(render))
                        && render.at().isAfter(first.render().at())
                ? render.at()
                : null;
    }

    /** Those of the loaded render and of the file. */
    public Stream<Origin> origins() {
        return Stream.of(loaded, rendered).filter(Objects::nonNull).flatMap(render -> render.knownOrigins().stream());
    }
}
