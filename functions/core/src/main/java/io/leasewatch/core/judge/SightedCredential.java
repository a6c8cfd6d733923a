package io.leasewatch.core.judge;

import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Change;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.source.Sighting;
import io.leasewatch.core.text.Times;
import java.time.Instant;
import java.util.Objects;

/** A KV v1 value or an injected secret. The task can't name its version, so it is judged by when that changed. */
record SightedCredential(Reading.Kind kind, String source, Question question) implements Credential {
    static Credential kv1(String path) {
        return new SightedCredential(Reading.Kind.KV1, path, new Question.AtPath(path));
    }

    static Credential injected(String valueFrom) {
        return new SightedCredential(Reading.Kind.INJECTED, valueFrom, new Question.OfInjected(valueFrom));
    }

    @Override
    public Reading read(Look look) {
        String holds = look.readNoEarlierThan();
        Answer answer = look.answers().to(question);
        if (answer instanceof Answer.Pinned) {
            return Reading.of(kind, source, "pinned", "the pinned version");
        }
        Sighting seen = answer instanceof Answer.Current current
                ? look.answers().sightings().get(current.name())
                : null;
        if (seen == null) {
            return look.unanswered(kind, source, holds, answer);
        }
        Instant by = seen.changedBy();
        String state = by == null ? "no change seen" : "changed by " + Times.format(by);
        Reading reading = Reading.of(kind, source, state, holds);
        if (by != null && look.missed(Objects.requireNonNull(seen.changedAfter()), by)) {
            var change = new Change(seen.current().name(), by.toString());
            return reading.with(look.inferred(look.changed(change, source + " " + state, by, by)));
        }
        Instant blind = seen.unknownBefore();
        if (blind != null && look.missed(blind, blind)) {
            String detail = "%s may have changed unseen before %s, and the task is older; it is known once replaced";
            return reading.with(
                    look.inferred(look.unknown(Reason.NO_EVIDENCE, detail.formatted(source, Times.format(blind)))));
        }
        return reading;
    }
}
