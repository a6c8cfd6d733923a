package io.leasewatch.lambda;

import com.amazonaws.services.lambda.runtime.Context;
import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.adapters.Connections;
import io.leasewatch.core.Mistake;
import io.leasewatch.core.audit.Audit;
import io.leasewatch.core.audit.Pages;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.text.Words;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** Answers {@code {}}, or {@code {"clusters": [...], "after": "..."}}, with one page of an audit. */
@Singleton
final class AuditFunction implements Invocable {
    /** Lambda's limit is 6 MiB. */
    private static final long PAGE_BYTES = 5_900_000;

    private final Connections connections;
    private final Settings settings;
    private final Audit audit;

    AuditFunction(Connections connections, Settings settings) {
        this.connections = connections;
        this.settings = settings;
        this.audit = connections.audit();
    }

    @Override
    public Object invoke(JsonNode input, Context context) {
        input.fieldNames().forEachRemaining(field -> Words.choose(List.of("clusters", "after"), field));
        JsonNode named = input.path("clusters");
        List<String> clusters = (named.isTextual() ? Stream.of(named) : named.valueStream())
                .map(node -> Task.idOf(node.asText()))
                .toList();
        clusters.stream()
                .filter(cluster -> !settings.covers(cluster))
                .findFirst()
                .ifPresent(cluster -> {
                    throw new Mistake("this stack does not watch " + Words.quote(cluster) + "; it watches "
                            + String.join(", ", settings.clusters()));
                });
        Settings asked = clusters.isEmpty()
                ? settings
                : new Settings(clusters, settings.enforcing(), settings.budget(), settings.routes());
        Instant deadline = connections.clock().instant().plusMillis(context.getRemainingTimeInMillis() * 9L / 10);
        return Pages.page(
                audit.run(asked, false, connections.region(), deadline),
                input.path("after").asText(null),
                PAGE_BYTES);
    }
}
