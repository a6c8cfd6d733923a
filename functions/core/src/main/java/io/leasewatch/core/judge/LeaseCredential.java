package io.leasewatch.core.judge;

import io.leasewatch.core.receipt.Origin;
import io.leasewatch.core.receipt.Render;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** A dynamic secret of any engine. It ends with its own term or with its token's, whichever comes first. */
record LeaseCredential(Origin.Lease lease) implements Credential {
    @Override
    public Reading read(Look look) {
        String path = lease.path();
        Answer answer = look.answers().to(new Question.OfLease(lease.id()));
        Reading reading;
        if (answer instanceof Answer.Term term && term.alive()) {
            reading = alive(term, look);
        } else if (answer instanceof Answer.Term || answer instanceof Answer.Absent) {
            Instant since = answer instanceof Answer.Term term ? term.expiresAt() : look.now();
            reading = Reading.of(Reading.Kind.LEASE, path, "gone", "a lease")
                    .with(look.stale(
                            Reason.LEASE_GONE,
                            "the lease from " + path + " is revoked or has expired",
                            Due.dead(since)));
        } else {
            reading = look.unanswered(Reading.Kind.LEASE, path, "a lease", answer);
        }
        return look.withRole(reading);
    }

    private Reading alive(Answer.Term term, Look look) {
        Lifespan own = lifespan(term, look);
        Reading reading = Reading.of(
                Reading.Kind.LEASE,
                lease.path(),
                "valid until " + Times.format(term.expiresAt()),
                "the lease of " + Times.format(term.issuedAt()));
        Optional<Finding> ending = ending(own, "the lease from " + lease.path(), look);
        Expiry expiry = own.expiry(look.lead());
        Answer token = lease.token() == null ? null : look.answers().to(new Question.OfToken(lease.token()));
        if (token instanceof Answer.Term parent) {
            var span = new Lifespan(parent, parent.usualGrant(), parent.maxTtl());
            ending = Stream.concat(
                            ending.stream(), ending(span, "the token of the lease from " + lease.path(), look).stream())
                    .min(Comparator.comparing(
                            finding -> Objects.requireNonNull(finding.due().deadline())));
            expiry = sooner(expiry, span.expiry(look.lead()), tokenLeftBehind(look));
        } else if (token instanceof Answer.Unreachable unreachable) {
            reading = reading.warning(
                    "the token of the lease from " + lease.path() + " can end it unseen: " + unreachable.why());
            if (tokenLeftBehind(look)) {
                // Nobody renews that token, and we can't see its end, so no wait is safe.
                expiry = null;
            }
        }
        Reading dated = expiry == null ? reading : reading.expiring(expiry);
        return ending.map(dated::with).orElse(dated);
    }

    private Lifespan lifespan(Answer.Term term, Look look) {
        Long seconds = look.context().grants().get(lease.path());
        Duration usual = seconds == null ? null : Duration.ofSeconds(seconds);
        if (look.answers().at(lease.path()) instanceof Answer.Role role) {
            // If the role's default has been lowered, a smaller grant is no sign of the ceiling.
            return new Lifespan(
                    term,
                    usual != null && role.defaultTtl() != null ? Times.min(usual, role.defaultTtl()) : usual,
                    role.maxTtl());
        }
        return new Lifespan(term, usual, null);
    }

    private static Optional<Finding> ending(Lifespan span, String what, Look look) {
        String why = span.overdue() && !span.atCeiling() ? " is overdue for renewal" : " can't be renewed further";
        return span.ending(look.lead(), look.now()).map(due -> look.stale(Reason.LEASE_EXPIRING, what + why, due));
    }

    /** Whether the Agent has logged in again since, and so renews this token no more. */
    private boolean tokenLeftBehind(Look look) {
        Render rendered = look.holding().rendered();
        return rendered != null
                && rendered.knownOrigins().stream()
                        .noneMatch(origin ->
                                origin instanceof Origin.Lease other && Objects.equals(other.token(), lease.token()));
    }

    private static Expiry sooner(Expiry lease, Expiry token, boolean tokenLeftBehind) {
        List<Expiry> both = List.of(lease, token);
        Instant tokenEnd = tokenLeftBehind ? token.at() : Objects.requireNonNullElse(token.ceiling(), lease.at());
        return new Expiry(
                lease.issuedAt(),
                Times.min(lease.at(), tokenEnd),
                Times.earliest(both, Expiry::ceiling),
                Times.earliest(both, Expiry::lookAgainAt));
    }
}
