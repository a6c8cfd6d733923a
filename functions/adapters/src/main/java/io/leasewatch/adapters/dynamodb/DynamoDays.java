package io.leasewatch.adapters.dynamodb;

import io.leasewatch.core.state.Day;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;

/** The daily summaries. They are kept as long as the history, so that a report has both or neither. */
record DynamoDays(Table table, Duration kept) {
    private static final String DAY = "day";

    void put(Day day) {
        table.put(Item.of(DAY, day.date().toString(), day)
                .expiring(day.firstSweep().plus(kept)));
    }

    List<Day> from(LocalDate date, Instant unexpiredAt) {
        return table.query(DAY, date.toString(), Long.MAX_VALUE, true).stream()
                .filter(item -> item.number("expiresAt") > unexpiredAt.getEpochSecond())
                .flatMap(item -> table.readable(item, Day.class))
                .toList();
    }
}
