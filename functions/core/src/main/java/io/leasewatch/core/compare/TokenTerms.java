package io.leasewatch.core.compare;

import io.leasewatch.core.holding.Containers;
import io.leasewatch.core.holding.HeldCredential;
import io.leasewatch.core.receipt.Load;
import io.leasewatch.core.receipt.Render;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.vaultlog.LoggedTask;
import io.leasewatch.core.vaultlog.Reads;
import io.leasewatch.core.vaultlog.Token;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Works out the term of a lease's token where no accessor names it: from its login and renewals in Vault's log, or else from its
 * role and from whether its Agent still runs.
 */
record TokenTerms(HeldCredential held, Answer.Term lease, SecretUnderReview review) {
    /** How long a renewal's entry may be on its way. */
    private static final Duration LOG_DELAY = Duration.ofMinutes(2);

    private static final Duration ANY_MOMENT = Duration.ofMinutes(2);

    /** A {@code Term}; or an {@code Unreachable} that says why there is none. Null for a batch token, whose end the lease itself shows. */
    @Nullable
    Answer find() {
        Question.OfAuthRole question = held.authRole();
        if (question == null) {
            return unknown(
                    held.render() == null
                            ? "Vault's log lacks its login; give older logs, or in a stack run leasewatch backfill"
                            : "its sources file names no auth role; run leasewatch adopt again on the Agent's configuration. If that names no role, first let the Agent read auth/token/lookup-self, and add --follow-token");
        }
        Answer role = review.answers().to(question);
        if (role instanceof Answer.Unreachable fault && !fault.setUpGap()) {
            return fault;
        }
        LoggedTask log = review.task().log();
        LoggedTask.Login login = log == null || held.read() == null
                ? null
                : log.loginOf(held.read()).orElse(null);
        if (log != null && login != null) {
            if (login.token().batch()) {
                return null;
            }
            Answer.Term token = logged(login.token(), role instanceof Answer.AuthRole known ? known : null, log);
            // The log has lost its last renewals, and now nobody renews it.
            return outlived(token)
                            && !inUse(login.token(), log)
                            && (mayLapse()
                                    || (review.agent() == Containers.Agent.RUNS
                                            && !review.task().containers().appUsesVault()))
                    ? unrenewed(token.issuedAt(), lease.seenAt().plus(ANY_MOMENT))
                    : checked(token);
        }
        if (role instanceof Answer.AuthRole known) {
            return known.batch() ? null : byRole(known);
        }
        return unknown(
                role instanceof Answer.Unreachable gap
                        ? gap.why()
                        : "Vault has no role " + question.path() + "; run leasewatch adopt again");
    }

    /**
     * Whether a renewal of the token can't be counted on: the client has since taken another credential under another token, or it is
     * an app that has shown no sign of renewing.
     */
    boolean mayLapse() {
        LoggedTask log = review.task().log();
        Token token = log == null || held.read() == null
                ? null
                : log.loginOf(held.read()).map(LoggedTask.Login::token).orElse(null);
        if (token != null
                && !token.renewed()
                && review.agent() == Containers.Agent.NONE
                && review.renewMargin(held.credential().path()) == null) {
            return true;
        }
        boolean replaced = held.replacedAt() != null || review.leftBehind(held.credential());
        return replaced && (log == null || token == null || !inUse(token, log));
    }

    private Answer.Term logged(Token token, Answer.@Nullable AuthRole role, LoggedTask log) {
        Duration offset = Duration.between(Objects.requireNonNull(held.read()).at(), lease.issuedAt());
        Duration shift = offset.abs().compareTo(Times.SKEW) > 0 ? offset : Duration.ZERO;
        Instant issued = token.issuedAt().plus(shift);
        Instant granted = token.grantedAt().plus(shift);
        Instant end = token.end().plus(shift);
        Duration ttl = Duration.ofSeconds(Math.max(token.ttl(), token.grant()));
        Containers containers = review.task().containers();
        Containers.Agent agent = review.agent();
        boolean latest = inUse(token, log);
        boolean first = log.logins().values().stream()
                .noneMatch(other -> other.token().issuedAt().isBefore(token.issuedAt()));
        boolean renewsLate = review.renewMargin(held.credential().path()) != null;

        if (agent == Containers.Agent.EXITED
                && first
                && !containers.runsSpring()
                && !(token.renewed() && containers.appUsesVault())) {
            return unrenewed(issued, end);
        }
        // A client that renews at the last moment does so before the entry can arrive.
        boolean byAgent = agent == Containers.Agent.RUNS
                && latest
                && (log.logins().size() == 1 ? !containers.anAgentExited() : !containers.appUsesVault());
        if (byAgent || (renewsLate && (latest || token.renewed()))) {
            boolean shrunk = token.renewed() && token.grant() < token.ttl() - 1;
            return renewed(issued, ttl, role == null ? shrunk ? Duration.between(issued, end) : null : role.maxTtl());
        }
        var term = new Answer.Term(knownUntil(token, log, shift), issued, granted, end, true, ttl, null, false);
        return role == null ? term : term.limitedTo(role.maxTtl());
    }

    /** A token that has been renewed is overdue only if the log has gone on without its renewal, so a log that stops restarts nothing. */
    private Instant knownUntil(Token token, LoggedTask log, Duration shift) {
        Duration delay = log.arriving()
                ? Times.min(LOG_DELAY, Duration.ofSeconds(token.grant()).dividedBy(20))
                : Duration.ZERO;
        Instant newest = Times.min(
                review.now(),
                Objects.requireNonNullElse(log.newest(), token.grantedAt()).plus(shift));
        return (token.renewed() ? newest : review.now()).minus(delay);
    }

    /** The token is from the time of the lease. For a later lease it may be older, and the Agent's next login then shows as a render. */
    private Answer byRole(Answer.AuthRole role) {
        Instant issued = lease.issuedAt();
        Instant firstEnd = issued.plus(role.ttl());
        Render rendered = review.holding().rendered();
        Containers.Agent agent = review.agent();
        if (rendered != null && mayLapse()) {
            if (!inFirstRender()) {
                return unknown("the Agent has taken another lease, and nothing shows how old this one's token is");
            }
            // The Agent renews by 75% of each grant, so from a quarter to all of one was left when it let go.
            // A token that outlives the quarter may end at any moment.
            Instant earliest = Times.max(firstEnd, rendered.at().plus(role.ttl().dividedBy(4)));
            Instant end = Times.max(
                    earliest,
                    Times.min(rendered.at().plus(role.ttl()), lease.seenAt().plus(ANY_MOMENT)));
            return checked(unrenewed(issued, role.maxTtl() == null ? end : Times.min(end, issued.plus(role.maxTtl()))));
        }
        if (agent == Containers.Agent.RUNS || agent == Containers.Agent.EXITED) {
            return checked(
                    agent == Containers.Agent.RUNS
                            ? renewed(issued, role.ttl(), role.maxTtl())
                            : unrenewed(issued, firstEnd));
        }
        return unknown(
                "nothing shows whether its Agent still runs; run leasewatch adopt again on the Agent's configuration");
    }

    /** The lease stays in the file when only another secret beside it changes. */
    private boolean inFirstRender() {
        Load first = review.holding().first();
        return first == null || first.render().knownOrigins().contains(held.credential());
    }

    private Answer.Term unrenewed(Instant issued, Instant end) {
        return new Answer.Term(review.now(), issued, issued, end, false, null, null, true);
    }

    /** The term of a token that its client renews in time, until its ceiling. */
    private Answer.Term renewed(Instant issued, Duration ttl, @Nullable Duration maxTtl) {
        Instant now = review.now();
        Instant ceiling = maxTtl == null ? Instant.MAX : issued.plus(maxTtl);
        Instant granted = Times.max(issued, Times.min(now, ceiling.minus(ttl)));
        return new Answer.Term(now, issued, granted, Times.min(granted.plus(ttl), ceiling), true, ttl, maxTtl, true);
    }

    private boolean outlived(Answer.Term token) {
        return lease.seenAt().isAfter(token.expiresAt().plus(Times.SKEW));
    }

    /** A lease that is alive after the end of its token shows that we have that end wrong. */
    private Answer checked(Answer.Term token) {
        return outlived(token)
                ? unknown("the token has outlived the end that "
                        + (held.render() == null
                                ? "Vault's log shows, so the log lacks its renewals"
                                : "its role gives it"))
                : token;
    }

    /** A receipt can show a new lease before the log shows whether the Agent logged in again for it, and the log may never do so. */
    private boolean inUse(Token token, LoggedTask log) {
        boolean latest = log.logins().values().stream()
                .noneMatch(other -> other.token().issuedAt().isAfter(token.issuedAt()));
        Render rendered = review.holding().rendered();
        if (!latest || rendered == null || !review.leftBehind(held.credential())) {
            return latest;
        }
        Instant since = rendered.at().minus(Times.SKEW);
        return token.grantedAt().isAfter(rendered.at().plus(Times.SKEW))
                || log.paths().stream()
                        .map(Reads::latest)
                        .anyMatch(read -> read.at().isAfter(since)
                                && log.loginOf(read)
                                        .filter(login -> login.token().equals(token))
                                        .isPresent());
    }

    private static Answer unknown(String why) {
        return new Answer.Unreachable(why, true, false);
    }
}
