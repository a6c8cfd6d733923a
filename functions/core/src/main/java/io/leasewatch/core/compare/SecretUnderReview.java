package io.leasewatch.core.compare;

import io.leasewatch.core.finding.Due;
import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.holding.Containers;
import io.leasewatch.core.holding.Evidence;
import io.leasewatch.core.holding.Holding;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.receipt.Render;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Answers;
import io.leasewatch.core.source.Change;
import io.leasewatch.core.source.ChangeRecord;
import io.leasewatch.core.source.Credential;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.source.VaultPath;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One secret of one task while it is being judged, with helpers that build its findings.
 *
 * @param render the version of the file that is under review; absent if no receipt lists the file
 * */
public record SecretUnderReview(
        ObservedTask task,
        SecretPolicy secret,
        Holding holding,
        @Nullable Render render,
        JudgingInputs inputs) {
    /**
     * If two sweeps are further apart than this, the source may have changed twice between them, and the Agent may have
     * rendered only the first change.
     */
    private static final Duration ONE_CHANGE = Duration.ofMinutes(2);

    public static SecretUnderReview asHeld(
            ObservedTask task, SecretPolicy secret, Holding holding, JudgingInputs inputs) {
        return new SecretUnderReview(task, secret, holding, holding.loaded(), inputs);
    }

    /** The leases, versions and certificates in the content under review. */
    List<Credential> origins() {
        return render == null ? holding.held() : render.knownOrigins();
    }

    /** Whether the file has been rendered again without this lease or certificate. */
    boolean leftBehind(Credential credential) {
        Render rendered = holding.rendered();
        return rendered != null && !rendered.knownOrigins().contains(credential);
    }

    /** A time by which the copy that ECS injects was last written. Absent if there is no copy, or its date is not known. */
    public @Nullable Instant copiedAt() {
        ChangeRecord seen = secret.valueFrom() == null
                ? null
                : answers().changeRecordOf(new Question.OfInjected(secret.valueFrom()));
        return seen == null || seen.changedBy() == null
                ? null
                : seen.changedBy().plus(Times.SKEW);
    }

    public Instant now() {
        return inputs.now();
    }

    public Answers answers() {
        return inputs.answers();
    }

    public Duration lead() {
        return Times.max(secret.options().timing().leadTime(), inputs.lead());
    }

    /** When the content under review was rendered, or else the earliest time at which it can have been read. */
    Instant datesFrom() {
        return render == null ? holding.since() : render.at();
    }

    /** Whether the task has not said what it holds from this path, which a label names. */
    boolean unreported(VaultPath path) {
        return origins().stream().noneMatch(origin -> answers().samePlace(origin.path(), path.path()));
    }

    /** When the Agent last read the source. A rewrite of the file shows this only if the file has a single source. */
    @Nullable
    Instant rereadAt() {
        if (render == null) {
            return null;
        }
        long sources = origins().size()
                + render.unleased().size()
                + secret.paths().stream().filter(this::unreported).count();
        return sources == 1 ? holding.rewrittenAt(render) : null;
    }

    /** Whether, judging by times alone, the process lacks a change that was made between these two times. */
    boolean missed(Instant changedAfter, Instant changedBy) {
        Instant reread = rereadAt();
        Instant earliest = Times.max(changedAfter, changedBy.minus(ONE_CHANGE));
        boolean caughtUp = reread != null && !reread.isBefore(earliest.truncatedTo(ChronoUnit.SECONDS));
        return !caughtUp && changedBy.isAfter(holding.since().minus(Times.SKEW));
    }

    String readNoEarlierThan() {
        return "read after " + Times.format(holding.since());
    }

    public Finding stale(Reason reason, String detail, Due due) {
        return finding(reason, detail, due);
    }

    public Finding unknown(Reason reason, String detail) {
        return finding(reason, detail, Due.NEVER);
    }

    private Finding finding(Reason reason, String detail, Due due) {
        return Finding.of(secret.name(), reason, holding.evidence(), detail, due, null);
    }

    /** Marks a finding as inferred, because it rests on times and not on a version that the task reported. */
    Finding inferred(Finding finding) {
        Evidence evidence = render == null ? holding.evidence() : Evidence.INFERRED;
        return new Finding(
                finding.secret(),
                finding.reason(),
                evidence,
                finding.detail(),
                finding.due(),
                finding.change(),
                finding.holdsRestart());
    }

    /**
     * A finding for a change that has no deadline, because the old value may still work. The Agent's time to render is
     * counted from the first change that the process lacks.
     */
    Finding changed(Change change, String detail, Instant first, Instant latest) {
        var due = new Due(null, null, latest, renderBy(first), false, null);
        return changed(change, detail, due);
    }

    Finding changed(Change change, String detail, Due due) {
        return Finding.of(secret.name(), Reason.SOURCE_CHANGED, holding.evidence(), detail, due, change);
    }

    /** The reading for a source that is unreachable, deleted, or of another kind than expected. */
    CredentialCheck unanswered(CredentialCheck.Kind kind, String source, String held, Answer answer) {
        if (answer instanceof Answer.Unreachable unreachable) {
            Finding finding = unknown(Reason.SOURCE_UNREACHABLE, source + ": " + unreachable.why());
            return CredentialCheck.of(kind, source, "unreachable", held)
                    .with(unreachable.setUpGap() ? finding.withoutHold() : finding);
        }
        if (answer instanceof Answer.Untold untold) {
            return CredentialCheck.of(kind, source, "not known", held)
                    .with(unknown(Reason.NO_EVIDENCE, source + ": " + untold.why()));
        }
        if (answer instanceof Answer.Absent absent && absent.wholeMount()) {
            return CredentialCheck.of(kind, source, "not mounted", held)
                    .with(unknown(Reason.SOURCE_DELETED, Issuing.notMounted(source)));
        }
        if (answer instanceof Answer.Absent) {
            return CredentialCheck.of(kind, source, "deleted", held)
                    .with(unknown(
                            Reason.SOURCE_DELETED, source + " does not exist; write it again, or correct the path"));
        }
        return CredentialCheck.of(kind, source, "of another kind", held)
                .with(unknown(
                                Reason.BAD_CONFIG,
                                source + " is not the kind of secret that the sources file says; correct the template")
                        .withoutHold());
    }

    Containers.Agent agent() {
        return task.containers().agent(render);
    }

    /** When to stop waiting for the Agent to render a change of this time. */
    public Instant renderBy(Instant changedAt) {
        return agent() == Containers.Agent.EXITED
                ? changedAt
                : changedAt.plus(secret.options().timing().renderTimeout());
    }

    /** How long before a lease's end its client renews it, if that is later than Vault Agent would. */
    @Nullable
    Duration renewMargin(String path) {
        Duration label = secret.options().timing().renewMargin();
        if (label != null || task.definition().hasAgent()) {
            return label;
        }
        Long shown = inputs.margins().get(path);
        if (shown == null) {
            return task.containers().runsSpring() ? RenewalHabits.SPRING_LEASE : null;
        }
        return shown == RenewalHabits.NOT_LATE ? null : Duration.ofSeconds(shown);
    }
}
