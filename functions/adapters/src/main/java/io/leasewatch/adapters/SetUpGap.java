package io.leasewatch.adapters;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.source.Answer;

/** A call failed because of leasewatch's own set-up, such as a right that it lacks. The service itself is working. */
public final class SetUpGap extends Unavailable {
    private static final long serialVersionUID = 1L;

    public SetUpGap(String message) {
        super(message);
    }

    /** The answer for a lookup that failed in this way or in any other. */
    public static Answer.Unreachable answerFor(Unavailable failure) {
        return new Answer.Unreachable(failure.why(), failure instanceof SetUpGap, failure instanceof RateLimited);
    }
}
