package io.leasewatch.cli.control;

import io.leasewatch.cli.terminal.TypedTime;
import io.leasewatch.core.UserError;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.text.Words;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A period as it is typed in {@code --since} and {@code --until}. It includes its start, and not its end. */
record Period(Instant since, Instant until) {
    private static final Duration LONGEST = Duration.ofDays(3650);

    /** @param until absent for now. A date includes the whole of that day */
    static Period parse(String since, @Nullable String until, Instant now) {
        Instant start = TypedTime.parse("--since", since, Duration.ZERO, now);
        if (start.isAfter(now)) {
            throw new UserError("--since " + Words.quote(since) + " is in the future; it is now " + Times.format(now));
        }
        Instant end = until == null ? now : Times.min(now, TypedTime.parse("--until", until, Duration.ofDays(1), now));
        if (until != null && !end.isAfter(start)) {
            throw new UserError("--until " + Words.quote(until) + " is not after --since, which is "
                    + Times.format(start) + "; give an earlier --since");
        }
        return new Period(Times.max(start, now.minus(LONGEST)), end);
    }
}
