package io.leasewatch.core.compare;

import io.leasewatch.core.finding.Due;
import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The password of a database or LDAP static role. A rotation ends the old one at once.
 *
 * @param held the rotation that the task holds; absent when it has not said
 */
record StaticRoleComparison(String path, @Nullable Instant held) implements Comparison {
    @Override
    public CredentialCheck read(SecretUnderReview review) {
        String holds = held == null ? review.readNoEarlierThan() : "rotated at " + Times.format(held);
        Answer answer = review.answers().at(path);
        if (!(answer instanceof Answer.Rotation rotation)) {
            return review.unanswered(CredentialCheck.Kind.STATIC_ROLE, path, holds, answer)
                    .with(Provenance.of(Provenance.Currency.UNKNOWN, null))
                    .with(BlindSpot.NEXT_ROTATION);
        }
        Instant at = rotation.rotatedAt();
        Instant heldSince = held == null ? null : at.plus(Duration.between(rotation.stamp(), held));
        String state = "rotated at " + Times.format(rotation.stamp());
        CredentialCheck check = CredentialCheck.of(CredentialCheck.Kind.STATIC_ROLE, rotation.name(), state, holds)
                .with(BlindSpot.NEXT_ROTATION);
        if (held == null ? !review.missed(at, at) : !rotation.stamp().isAfter(held)) {
            boolean copyIsOlder =
                    held == null && at.isAfter(Objects.requireNonNullElse(review.copiedAt(), Instant.MAX));
            return check.with(
                    copyIsOlder
                            ? Provenance.of(Provenance.Currency.SUPERSEDED, null)
                            : Provenance.of(Provenance.Currency.CURRENT, Objects.requireNonNullElse(heldSince, at)));
        }
        // Wait until the clock skew has passed. A replacement that started sooner would be inferred stale as well.
        Due due = held == null
                ? new Due(at, at.plus(Times.SKEW), at, at, false, null)
                : Due.dead(Times.min(at, review.now()));
        Finding finding = review.changed(rotation.polled().orElseThrow(), rotation.name() + " was " + state, due);
        return check.with(held == null ? review.inferred(finding) : finding)
                .with(Provenance.of(Provenance.Currency.SUPERSEDED, heldSince));
    }
}
