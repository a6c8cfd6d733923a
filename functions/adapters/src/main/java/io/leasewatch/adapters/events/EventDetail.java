package io.leasewatch.adapters.events;

import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.text.Words;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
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
        @Nullable String family,
        @Nullable String fix,
        @Nullable String runbook,
        boolean observeMode,
        List<Notice> notices) {

    public static final int SCHEMA = 1;

    /** One of the notices that an event carries. Its fields mean what the event's own do. */
    public record Notice(
            @Nullable String cluster,
            @Nullable String service,
            @Nullable String family,
            @Nullable String secret,
            @Nullable Instant deadline,
            String detail,
            @Nullable String hold,
            @Nullable String advice,
            @Nullable String fix,
            @Nullable String runbook) {
        static Notice of(EventDetail event) {
            return new Notice(
                    event.cluster,
                    event.service,
                    event.family,
                    event.secret,
                    event.deadline,
                    event.detail,
                    event.hold,
                    event.advice,
                    event.fix,
                    event.runbook);
        }
    }

    /** An event of version 0.1.0 may lack these lists, and may still be waiting in a queue. */
    public EventDetail {
        secrets = Objects.requireNonNullElse(secrets, List.of());
        sources = Objects.requireNonNullElse(sources, List.of());
        notices = Objects.requireNonNullElse(notices, List.of());
    }

    /** @param region the stack's, for the commands in the event */
    public static EventDetail of(Event event, @Nullable String stack, @Nullable String region) {
        return event.type() == Event.Type.NOTICE
                ? ofNotices(List.of(event), stack, region)
                : of(event, event.id(), List.of(), stack, region);
    }

    /** One event for several notices to one owner. Its own fields are those of the first. */
    static EventDetail ofNotices(List<Event> events, @Nullable String stack, @Nullable String region) {
        String ids = events.stream().map(Event::id).collect(Collectors.joining(" "));
        return of(
                events.get(0),
                events.size() == 1
                        ? ids
                        : UUID.nameUUIDFromBytes(ids.getBytes(StandardCharsets.UTF_8))
                                .toString(),
                events.stream()
                        .map(event -> Notice.of(of(event, "", List.of(), stack, region)))
                        .toList(),
                stack,
                region);
    }

    private static EventDetail of(
            Event event, String id, List<Notice> notices, @Nullable String stack, @Nullable String region) {
        var commands = new Commands(stack, region);
        Event.Escalation escalation = event.subject().escalation();
        ServiceId service = event.service();
        Event.Subject subject = event.subject();
        Reason reason = subject.reason();
        return new EventDetail(
                SCHEMA,
                id,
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
                service != null && service.standalone() ? service.name().split(":", 2)[1] : null,
                escalation == null || escalation.fix() == null ? null : commands.fix(escalation.fix()),
                escalation == null || escalation.runbook() == null ? null : "docs/runbook.md#" + escalation.runbook(),
                subject.observeMode(),
                notices);
    }
}
