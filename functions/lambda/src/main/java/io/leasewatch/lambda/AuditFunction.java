package io.leasewatch.lambda;

import com.amazonaws.services.lambda.runtime.Context;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import io.leasewatch.adapters.Connections;
import io.leasewatch.core.UserError;
import io.leasewatch.core.audit.Audit;
import io.leasewatch.core.audit.Pages;
import io.leasewatch.core.check.FleetCheck;
import io.leasewatch.core.compare.SecretPath;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.leak.Holders;
import io.leasewatch.core.leak.HoldersReport;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.text.Json;
import io.leasewatch.core.text.Words;
import jakarta.inject.Singleton;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Answers {@code {}}, or {@code {"clusters": [...], "after": "..."}}, with one page of an audit.
 * With {@code "holders": PATH}, and perhaps {@code "before": TIME}, it answers with the holders of that secret.
 */
@Singleton
final class AuditFunction implements Invocable<AuditFunction.Request> {
    /** Lambda's limit is 6 MiB. */
    private static final long PAGE_BYTES = 5_900_000;

    /** @param misspelt any other fields, which are refused */
    record Request(
            @Nullable List<String> clusters,
            @Nullable String after,
            @Nullable String holders,
            @Nullable String before,
            @JsonAnySetter Map<String, Object> misspelt) {}

    private final Connections connections;
    private final Settings settings;
    private final FleetCheck check;

    AuditFunction(Connections connections, Settings settings) {
        this.connections = connections;
        this.settings = settings;
        this.check = connections.check(connections.vaultLog().orElse(null));
    }

    @Override
    public Class<Request> eventType() {
        return Request.class;
    }

    @Override
    public Object invoke(Request request, Context context) {
        request.misspelt()
                .keySet()
                .forEach(field -> Words.choose(List.of("clusters", "after", "holders", "before"), field));
        List<String> clusters = Stream.ofNullable(request.clusters())
                .flatMap(List::stream)
                .map(name -> Task.idOf(String.valueOf(name)))
                .toList();
        clusters.stream()
                .filter(cluster -> !settings.covers(cluster))
                .findFirst()
                .ifPresent(cluster -> {
                    throw new UserError("this stack does not watch " + Words.quote(cluster) + "; it watches "
                            + String.join(", ", settings.clusters()));
                });
        Settings asked = settings.narrowedTo(clusters);
        Instant deadline = connections.clock().instant().plusMillis(context.getRemainingTimeInMillis() * 9L / 10);
        if (request.holders() != null) {
            return holders(
                    new Holders.Query(SecretPath.parse(request.holders()), time(request.before())), asked, deadline);
        }
        if (request.before() != null) {
            throw new UserError("before limits the holders of a secret; add holders, or leave it out");
        }
        return Pages.page(
                new Audit(check).run(asked, false, connections.region(), deadline), request.after(), PAGE_BYTES);
    }

    /** It is never split into pages: each would be a new look, and a proof must come from one. */
    private HoldersReport holders(Holders.Query query, Settings asked, Instant deadline) {
        HoldersReport report = connections.holderSearch(check).run(query, asked, false, deadline);
        if (Json.write(report).getBytes(StandardCharsets.UTF_8).length > PAGE_BYTES) {
            throw new UserError(
                    "the holders do not fit in Lambda's reply of 6 MB; ask for one cluster at a time, or use --table");
        }
        return report;
    }

    private static @Nullable Instant time(@Nullable String text) {
        try {
            return text == null ? null : Instant.parse(text);
        } catch (DateTimeParseException e) {
            throw new UserError("before is not a time; write it like 2026-01-31T09:00:00Z");
        }
    }
}
