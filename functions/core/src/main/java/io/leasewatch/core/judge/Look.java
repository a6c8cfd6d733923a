package io.leasewatch.core.judge;

import io.leasewatch.core.observe.Evidence;
import io.leasewatch.core.observe.Holding;
import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.receipt.Origin;
import io.leasewatch.core.receipt.Render;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Answers;
import io.leasewatch.core.source.Change;
import io.leasewatch.core.source.VaultPath;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One render of one secret, as a credential sees it.
 *
 * @param render absent when nothing is reported
 */
record Look(SecretPolicy secret, Holding holding, @Nullable Render render, Context context) {
    /** A longer gap between two looks may hide a second change, after the one that the Agent rendered. */
    private static final Duration ONE_CHANGE = Duration.ofMinutes(2);

    Instant now() {
        return context.now();
    }

    Answers answers() {
        return context.answers();
    }

    Duration lead() {
        return Times.max(secret.options().timing().leadTime(), context.lead());
    }

    List<Origin> origins() {
        return render == null ? List.of() : render.knownOrigins();
    }

    /** The paths that the labels name and the task does not. */
    List<VaultPath> unreportedPaths() {
        return secret.paths().stream()
                .filter(path -> origins().stream().noneMatch(origin -> answers().samePlace(origin.path(), path.path())))
                .toList();
    }

    /** When the Agent read the source again. A rewrite shows that only if no other source could have caused it. */
    @Nullable
    Instant rereadAt() {
        return origins().size() + unreportedPaths().size() == 1 ? holding.rewrittenAt(render) : null;
    }

    /** Whether a change that came between these two times is, by inference, not in what is held. */
    boolean missed(Instant changedAfter, Instant changedBy) {
        Instant reread = rereadAt();
        Instant earliest = Times.max(changedAfter, changedBy.minus(ONE_CHANGE));
        boolean caughtUp = reread != null && !reread.isBefore(earliest.truncatedTo(ChronoUnit.SECONDS));
        return !caughtUp && changedBy.isAfter(holding.since().minus(Judge.SKEW));
    }

    String readNoEarlierThan() {
        return "read after " + Times.format(holding.since());
    }

    Finding stale(Reason reason, String detail, Due due) {
        return new Finding(secret.name(), reason, holding.evidence(), detail, due, null);
    }

    Finding unknown(Reason reason, String detail) {
        return stale(reason, detail, Due.NEVER);
    }

    /** The same finding, for when it rests on times and not on what the task named. */
    Finding inferred(Finding finding) {
        Evidence evidence = render == null ? holding.evidence() : Evidence.INFERRED;
        return new Finding(
                finding.secret(), finding.reason(), evidence, finding.detail(), finding.due(), finding.change());
    }

    /** A change that leaves the old value working, as far as we know. The Agent has from the first one to render. */
    Finding changed(Change change, String detail, Instant first, Instant latest) {
        var due =
                new Due(null, null, latest, first.plus(secret.options().timing().renderTimeout()), false);
        return changed(change, detail, due);
    }

    Finding changed(Change change, String detail, Due due) {
        return new Finding(secret.name(), Reason.SOURCE_CHANGED, holding.evidence(), detail, due, change);
    }

    /** Adds that the role which issued a credential is gone, if so: a new task could not get one. */
    Reading withRole(Reading reading) {
        String detail = "the role behind " + reading.source() + " is deleted; create it again";
        return answers().at(reading.source()) instanceof Answer.Absent
                ? reading.with(unknown(Reason.SOURCE_DELETED, detail))
                : reading;
    }

    /** For an answer that is not the one this kind of credential needs. */
    Reading unanswered(Reading.Kind kind, String source, String held, Answer answer) {
        if (answer instanceof Answer.Unreachable unreachable) {
            return Reading.of(kind, source, "unreachable", held)
                    .with(unknown(Reason.SOURCE_UNREACHABLE, source + ": " + unreachable.why()));
        }
        if (answer instanceof Answer.Untold untold) {
            return Reading.of(kind, source, "not known", held)
                    .with(unknown(Reason.NO_EVIDENCE, source + ": " + untold.why()));
        }
        if (answer instanceof Answer.Absent) {
            return Reading.of(kind, source, "deleted", held)
                    .with(unknown(
                            Reason.SOURCE_DELETED, source + " does not exist; write it again, or correct the path"));
        }
        return Reading.of(kind, source, "of another kind", held)
                .with(unknown(
                        Reason.BAD_CONFIG,
                        source + " is not the kind of secret that the sources file says; correct the template"));
    }
}
