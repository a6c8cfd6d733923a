package io.leasewatch.core.compare;

import io.leasewatch.core.finding.Due;
import io.leasewatch.core.finding.Expiry;
import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.holding.Containers;
import io.leasewatch.core.holding.HeldCredential;
import io.leasewatch.core.receipt.Render;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Credential;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A dynamic secret of any engine. It ends with its own term or with its token's, whichever comes first. */
public record LeaseComparison(HeldCredential held, Credential.Lease lease) implements Comparison {
    @Override
    public CredentialCheck read(SecretUnderReview review) {
        String path = lease.path();
        Answer answer = review.answers().to(new Question.OfLease(lease.id()));
        CredentialCheck check;
        if (answer instanceof Answer.Term term && term.alive()) {
            check = alive(term, review);
        } else if (answer instanceof Answer.Term term) {
            check = gone(term.expiresAt(), review);
        } else if (answer instanceof Answer.NotInThisCluster) {
            check = review.inputs().grants().containsKey(path)
                    ? forgottenOrGone(review)
                    : CredentialCheck.of(CredentialCheck.Kind.LEASE, path, "not known to this cluster", "a lease")
                            .with(
                                    review.unknown(
                                            Reason.NO_EVIDENCE,
                                            "this Vault cluster is replicated, and has shown no live lease of this service from "
                                                    + path
                                                    + ", so the lease may be another cluster's; ask the cluster that the task uses"));
        } else if (answer instanceof Answer.Absent) {
            check = issuedHere(review) ? forgottenOrGone(review) : foreign(review);
        } else {
            check = review.unanswered(CredentialCheck.Kind.LEASE, path, "a lease", answer);
        }
        if (answer instanceof Answer.Term term) {
            check = check.with(new Provenance(Provenance.Currency.OWN, null, term.issuedAt(), null));
        }
        if (check.expiry() != null && check.expiry().ceiling() == null) {
            check = check.with(BlindSpot.MAX_TTL);
        }
        return Issuing.check(check.with(BlindSpot.USER_REMOVED), review);
    }

    /** Vault answers "invalid lease" for a revoked lease and for another Vault's alike. */
    private boolean issuedHere(SecretUnderReview review) {
        Answer mount = review.answers().at(lease.path());
        boolean mountKnown = !(mount instanceof Answer.Unreachable
                || (mount instanceof Answer.Absent absent && absent.wholeMount()));
        return mountKnown
                || review.inputs().grants().containsKey(lease.path())
                || review.answers().livePaths().contains(lease.path());
    }

    private CredentialCheck foreign(SecretUnderReview review) {
        CredentialCheck check =
                CredentialCheck.of(CredentialCheck.Kind.LEASE, lease.path(), "not known to this Vault", "a lease");
        String detail =
                "this Vault does not know the lease from %s, and shows no such mount, so it may be from another Vault or namespace; if the mount is here, grant leasewatch read on its roles/*";
        // For any other answer, Issuing says that the mount is missing or that Vault failed.
        return review.answers().at(lease.path()) instanceof Answer.Unreachable mount && mount.setUpGap()
                ? check.with(review.unknown(Reason.NO_EVIDENCE, detail.formatted(lease.path())))
                : check;
    }

    /** A lease that a restored Vault has forgotten still works, and a new task would read the older secrets. */
    private CredentialCheck forgottenOrGone(SecretUnderReview review) {
        CredentialCheck check = gone(review.now(), review);
        String rolledBack = review.answers().rolledBack();
        String detail =
                "Vault was restored from an older snapshot, and may only have forgotten the lease from %s; write %s again, or redeploy";
        return rolledBack == null
                ? check
                : check.with(review.unknown(Reason.SOURCE_DELETED, detail.formatted(lease.path(), rolledBack)));
    }

    private CredentialCheck gone(Instant since, SecretUnderReview review) {
        return CredentialCheck.of(CredentialCheck.Kind.LEASE, lease.path(), "gone", "a lease")
                .with(review.stale(
                        Reason.LEASE_GONE,
                        "the lease from " + lease.path() + " is revoked or has expired",
                        Due.dead(since)));
    }

    private CredentialCheck alive(Answer.Term term, SecretUnderReview review) {
        LeaseTerm own = ownTerm(term, review);
        CredentialCheck check = CredentialCheck.of(
                CredentialCheck.Kind.LEASE,
                lease.path(),
                "valid until " + Times.format(term.expiresAt()),
                "the lease of " + Times.format(term.issuedAt()));
        Optional<Finding> ending = ending(own, "the lease from " + lease.path(), review);
        Expiry expiry = own.expiry(review.lead());
        String itsToken = "the token of the lease from " + lease.path();
        Answer token = token(term, review);
        if (token instanceof Answer.Term parent) {
            LeaseTerm span = tokenTerm(parent, review);
            ending = Stream.concat(ending.stream(), ending(span, itsToken, review).stream())
                    .min(Comparator.comparing(
                            finding -> Objects.requireNonNull(finding.due().deadline())));
            expiry = sooner(
                    expiry,
                    span.expiry(review.lead()),
                    lease.tokenHidden() ? new TokenTerms(held, term, review).mayLapse() : tokenLeftBehind(review));
            if (expiry.at().isBefore(term.expiresAt())) {
                check = CredentialCheck.of(
                        check.kind(),
                        check.source(),
                        "valid until " + Times.format(expiry.at()) + ", when its token ends",
                        check.held());
            }
        } else if (token instanceof Answer.Unreachable unseen) {
            check = unseen.setUpGap()
                    ? check.warning(itsToken + " can end it unseen: " + unseen.why())
                            .with(BlindSpot.TOKEN)
                    : check.with(review.unknown(Reason.SOURCE_UNREACHABLE, itsToken + ": " + unseen.why()));
            if (held.replacedAt() != null || review.leftBehind(lease)) {
                // The Agent may have let the token go, and we can't see when it ends, so it is not safe to wait.
                expiry = null;
            }
        }
        CredentialCheck dated = expiry == null ? check : check.expiring(expiry);
        return ending.map(dated::with).orElse(dated);
    }

    /** Absent for a batch token, whose end the lease itself shows. */
    private @Nullable Answer token(Answer.Term term, SecretUnderReview review) {
        if (lease.tokenHidden()) {
            return new TokenTerms(held, term, review).find();
        }
        return lease.token() == null ? null : review.answers().to(new Question.OfToken(lease.token()));
    }

    /** The terms of the lease and of its token, as far as Vault gave them. */
    public Map<Question, LeaseTerm> terms(SecretUnderReview review) {
        Map<Question, LeaseTerm> terms = new LinkedHashMap<>();
        for (Question question : lease.questions()) {
            if (review.answers().to(question) instanceof Answer.Term term) {
                terms.put(
                        question,
                        question instanceof Question.OfLease ? ownTerm(term, review) : tokenTerm(term, review));
            }
        }
        return terms;
    }

    private LeaseTerm tokenTerm(Answer.Term answered, SecretUnderReview review) {
        Answer.Term term = asItWillEnd(answered, review);
        return new LeaseTerm(term, term.usualGrant(), term.maxTtl(), term.maxTtlExact(), tokenMargin(review));
    }

    /** A term can't be renewed if the Agent has exited, nothing else in the task uses Vault, and nothing has renewed it so far. */
    private Answer.Term asItWillEnd(Answer.Term term, SecretUnderReview review) {
        return LeaseTerm.onFirstGrant(term)
                        && review.agent() == Containers.Agent.EXITED
                        && !review.task().containers().anyUsesVault()
                        && renewMargin(review) == null
                ? term.unrenewable()
                : term;
    }

    private LeaseTerm ownTerm(Answer.Term answered, SecretUnderReview review) {
        Answer.Term term = asItWillEnd(answered, review);
        Long seconds = review.inputs().grants().get(lease.path());
        Duration usual = seconds == null ? null : Duration.ofSeconds(seconds);
        if (review.answers().at(lease.path()) instanceof Answer.Role role) {
            // Vault cuts a lease to the end of a batch token, which can come long before the role's max_ttl.
            boolean batch = lease.tokenHidden() ? token(term, review) == null : lease.token() == null;
            // If the role's default TTL has been lowered, a shorter renewal does not mean that max_ttl is near.
            return new LeaseTerm(
                    term,
                    usual != null && role.defaultTtl() != null ? Times.min(usual, role.defaultTtl()) : usual,
                    role.maxTtl(),
                    role.maxTtlExact() && !batch,
                    renewMargin(review));
        }
        return new LeaseTerm(term, usual, null, false, renewMargin(review));
    }

    private @Nullable Duration renewMargin(SecretUnderReview review) {
        return review.renewMargin(lease.path());
    }

    /** Spring renews its token later than its leases. */
    private @Nullable Duration tokenMargin(SecretUnderReview review) {
        Duration margin = renewMargin(review);
        boolean assumed = margin != null
                && review.secret().options().timing().renewMargin() == null
                && review.task().containers().runsSpring();
        return assumed ? RenewalHabits.SPRING_TOKEN : margin;
    }

    private static Optional<Finding> ending(LeaseTerm span, String what, SecretUnderReview review) {
        String why = span.overdue() && !span.atCeiling() ? " is overdue for renewal" : " can't be renewed further";
        return span.ending(review.lead(), review.now())
                .map(due -> review.stale(Reason.LEASE_EXPIRING, what + why, due));
    }

    /** Whether the Agent has logged in again since it took this lease. It then no longer renews the lease's token. */
    private boolean tokenLeftBehind(SecretUnderReview review) {
        Render rendered = review.holding().rendered();
        return rendered != null
                && rendered.knownOrigins().stream()
                        .noneMatch(origin -> origin instanceof Credential.Lease other
                                && Objects.equals(other.token(), lease.token()));
    }

    private static Expiry sooner(Expiry lease, Expiry token, boolean tokenMayLapse) {
        List<Expiry> both = List.of(lease, token);
        Instant tokenEnd = tokenMayLapse ? token.at() : Objects.requireNonNullElse(token.ceiling(), lease.at());
        return new Expiry(
                lease.issuedAt(),
                Times.min(lease.at(), tokenEnd),
                Times.earliest(both, Expiry::ceiling),
                Times.earliest(both, Expiry::lookAgainAt));
    }
}
