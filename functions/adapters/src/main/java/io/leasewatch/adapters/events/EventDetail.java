package io.leasewatch.adapters.events;

import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.text.Words;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An event's {@code detail}. Fields are only ever added within a schema version, and each is always present. */
public record EventDetail(
        int schema,
        String id,
        String type,
        Instant at,
        @Nullable String stack,
        String by,
        @Nullable String cluster,
        @Nullable String service,
        List<String> tasks,
        @Nullable String secret,
        @Nullable String reason,
        @Nullable String verdict,
        @Nullable String action,
        @Nullable String heldBy,
        @Nullable Instant deadline,
        @Nullable Long staleSeconds,
        String detail,
        @Nullable String outcome,
        List<String> secrets,
        List<String> sources,
        @Nullable String owner,
        @Nullable String hold,
        @Nullable String advice,
        @Nullable String command,
        @Nullable String family) {
    public static final int SCHEMA = 1;

    /** An event of version 0.1.0 may lack these lists, and may still be waiting in a queue. */
    public EventDetail {
        secrets = Objects.requireNonNullElse(secrets, List.of());
        sources = Objects.requireNonNullElse(sources, List.of());
    }

    /** @param region the stack's, for the commands in the event */
    public static EventDetail of(Event event, @Nullable String stack, @Nullable String region) {
        var commands = new Commands(stack, region);
        Event.Escalation escalation = event.subject().escalation();
        ServiceId service = event.service();
        Event.Subject subject = event.subject();
        Reason reason = subject.reason();
        return new EventDetail(
                SCHEMA,
                event.id(),
                Words.of(event.type()),
                event.at(),
                stack,
                event.by(),
                service == null ? null : service.cluster(),
                service == null || service.standalone() ? null : service.name(),
                event.tasks(),
                subject.secret(),
                reason == null ? null : Words.of(reason),
                reason == null ? null : Words.of(reason.verdict()),
                subject.action() == null ? null : Words.of(subject.action()),
                subject.heldBy(),
                subject.deadline(),
                event.staleSeconds(),
                event.detail(),
                subject.outcome() == null ? null : Words.of(subject.outcome()),
                subject.secretNames(),
                subject.sources(),
                subject.owner(),
                escalation == null ? null : escalation.hold(),
                escalation == null || escalation.advice() == null ? null : commands.completed(escalation.advice()),
                commands.toLookInto(event),
                service != null && service.standalone() ? service.name().split(":", 2)[1] : null);
    }
}
