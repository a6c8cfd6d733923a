package io.leasewatch.cli.terminal;

import io.leasewatch.core.UserError;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.text.Words;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;

/** A time as it is typed in an option: a duration before now, a date in UTC, or a time with its offset. */
public final class TypedTime {
    private TypedTime() {}

    /** @param intoTheDay what to add to the start of a date */
    public static Instant parse(String option, String typed, Duration intoTheDay, Instant now) {
        try {
            if (!typed.contains("-")) {
                return now.minus(Times.parse(typed));
            }
            return typed.contains("T")
                    ? OffsetDateTime.parse(typed).toInstant()
                    : LocalDate.parse(typed)
                            .atStartOfDay(ZoneOffset.UTC)
                            .toInstant()
                            .plus(intoTheDay);
        } catch (DateTimeParseException | UserError e) {
            throw new UserError(option + " " + Words.quote(typed)
                    + " is not a time; write it like 7d, 2026-01-31 or 2026-01-31T09:00Z");
        }
    }
}
