package io.leasewatch.core.state;

import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.fleet.ServiceId;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One change, as it is published and kept in the history.
 *
 * @param by the function, or the operator, that saw or made it
 * @param tasks the ARNs of up to 20 of the tasks concerned
 * @param staleSeconds how long the finding had been open
 */
public record Event(
        Type type,
        Instant at,
        String by,
        @Nullable ServiceId service,
        Subject subject,
        List<String> tasks,
        @Nullable Long staleSeconds,
        String detail) {
    private static final int MOST_TASKS = 20;

    public Event {
        tasks = List.copyOf(tasks.subList(0, Math.min(tasks.size(), MOST_TASKS)));
    }

    public enum Type {
        FINDING_OPENED,
        FINDING_CLOSED,
        ACTION_TAKEN,
        ACTION_VERIFIED,
        ACTION_FAILED,
        ACTION_HELD,
        BREAKER_OPENED,
        /** An operator's pause, resume, reset or expedite. It is kept in the history only. */
        CONTROL,
        /** What a script last printed. It may hold secrets, so it is kept in the history only. */
        SCRIPT_OUTPUT,
        /** A service has started to need a person. */
        AT_RISK,
        AT_RISK_ENDED,
        /** Something that a person should do in working hours. */
        NOTICE;

        /** Whether it is delivered to the service's owner. */
        public boolean forPeople() {
            return this == AT_RISK || this == AT_RISK_ENDED || this == NOTICE;
        }
    }

    /**
     * What a person who gets a page or a notice needs to know.
     *
     * @param owner the value of the service's owner tag
     * @param hold why leasewatch is not fixing it
     * @param advice what the person can do
     * @param fix a command that does it, without the stack and Region
     * @param runbook the name of its entry in the runbook
     */
    public record Escalation(
            @Nullable String owner,
            String hold,
            @Nullable String advice,
            @Nullable String fix,
            @Nullable String runbook) {}

    /** The reason why a finding closed. */
    public enum Closure {
        /** The secret is still watched, and no task has the finding. */
        FIXED,
        /** The tasks still run, but the secret is no longer checked. Nothing says that they were fixed. */
        UNWATCHED,
        /** The service was deleted, or has no running task. */
        GONE
    }

    /**
     * What the event is about. Each part is absent where it does not apply.
     *
     * @param outcome may be absent from an old event
     * @param secrets in an event about an action or a risk; may be absent from an old one
     * @param observeMode whether {@code heldBy} is {@code paused} because the stack only observes
     */
    public record Subject(
            @Nullable String secret,
            @Nullable Reason reason,
            @Nullable Action action,
            @Nullable String heldBy,
            @Nullable Instant deadline,
            @Nullable Closure outcome,
            @Nullable SecretNames secrets,
            @Nullable Escalation escalation,
            boolean observeMode) {
        public static final Subject NONE = Subject.of(null, null, null, null, null);

        public static Subject of(
                @Nullable String secret,
                @Nullable Reason reason,
                @Nullable Action action,
                @Nullable String heldBy,
                @Nullable Instant deadline) {
            return new Subject(secret, reason, action, heldBy, deadline, null, null, null, false);
        }

        public static Subject of(Action action) {
            return Subject.of(null, null, action, null, null);
        }

        public static Subject of(Claim claim) {
            return of(claim.action())
                    .about(SecretNames.of(
                            claim.goal().findings().keySet(), claim.goal().sources()));
        }

        public Subject about(SecretNames named) {
            return new Subject(secret, reason, action, heldBy, deadline, outcome, named, escalation, observeMode);
        }

        public Subject withOutcome(@Nullable Closure how) {
            return new Subject(secret, reason, action, heldBy, deadline, how, secrets, escalation, observeMode);
        }

        public Subject inObserveMode(boolean observing) {
            return new Subject(secret, reason, action, heldBy, deadline, outcome, secrets, escalation, observing);
        }

        public List<String> secretNames() {
            return Stream.concat(Stream.ofNullable(secret), secrets == null ? Stream.empty() : secrets.names().stream())
                    .distinct()
                    .toList();
        }

        public List<String> sources() {
            return secrets == null ? List.of() : secrets.sources();
        }

        public @Nullable String owner() {
            return escalation == null ? null : escalation.owner();
        }
    }

    /**
     * Returns an id that is the same for every copy of an event, so that a consumer can drop duplicates.
     *
     * <p>Stored events are keyed by it, so the text that it is made from must never change. Leave new fields out of it.
     */
    public String id() {
        String text = "Event[type=" + type.name()
                + ", at=" + iso(at)
                + ", by=" + by
                + ", service=" + (service == null ? null : service.cluster() + "/" + service.name())
                + ", subject=Subject[secret=" + subject.secret()
                + ", reason=" + name(subject.reason())
                + ", action=" + name(subject.action())
                + ", heldBy=" + subject.heldBy()
                + ", deadline=" + iso(subject.deadline())
                + "], tasks=[" + String.join(", ", tasks)
                + "], staleSeconds=" + staleSeconds
                + ", detail=" + detail + "]";
        return UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8)).toString();
    }

    private static String iso(@Nullable Instant time) {
        return time == null ? "null" : DateTimeFormatter.ISO_INSTANT.format(time);
    }

    private static String name(@Nullable Enum<?> constant) {
        return constant == null ? "null" : constant.name();
    }
}
