package io.leasewatch.core.judge;

import io.leasewatch.core.source.Answer;
import io.leasewatch.core.text.Times;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The password of a database static role. A rotation ends the old one at once.
 *
 * @param held the rotation that the task holds; absent when it has not said
 */
record StaticRoleCredential(String path, @Nullable Instant held) implements Credential {
    @Override
    public Reading read(Look look) {
        String holds = held == null ? look.readNoEarlierThan() : "rotated at " + Times.format(held);
        Answer answer = look.answers().at(path);
        if (!(answer instanceof Answer.Rotation rotation)) {
            return look.unanswered(Reading.Kind.STATIC_ROLE, path, holds, answer);
        }
        Instant at = rotation.rotatedAt();
        String state = "rotated at " + Times.format(rotation.stamp());
        Reading reading = Reading.of(Reading.Kind.STATIC_ROLE, rotation.name(), state, holds);
        if (held == null ? !look.missed(at, at) : !rotation.stamp().isAfter(held)) {
            return reading;
        }
        // A replacement that started within the skew would be inferred stale in its turn.
        Due due = held == null ? new Due(at, at.plus(Judge.SKEW), at, at, false) : Due.dead(Times.min(at, look.now()));
        Finding finding = look.changed(rotation.polled().orElseThrow(), rotation.name() + " was " + state, due);
        return reading.with(held == null ? look.inferred(finding) : finding);
    }
}
