package io.leasewatch.adapters.dynamodb;

import io.leasewatch.core.state.Day;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.state.EventStore;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The history, in a partition for each month, and the events that wait to be published. */
public final class DynamoEventStore implements EventStore {
    private static final String HISTORY = "history#";
    /** 0.1.0 kept the events about risks apart. One that it had yet to publish is in both partitions. */
    private static final String RISKS = "history#risks#";

    private static final String OUTBOX = "outbox";
    private static final int DEFERRED_A_SWEEP = 500;
    private static final Duration OUTBOX_LIFE = Duration.ofDays(14);
    private static final DateTimeFormatter SORTABLE = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private final Table table;
    private final Duration kept;

    public DynamoEventStore(Table table, Duration kept) {
        this.table = table;
        this.kept = kept;
    }

    @Override
    public void keep(Event event) {

        table.put(Item.of(HISTORY + month(event.at()), sortKey(event), event)
                .expiring(event.at().plus(kept)));
    }

    /** Oldest first. DynamoDB removes expired items late, so they are left out here. */
    public List<Event> history(Instant since, Instant now) {
        // An operator's clock may be ahead of this one, and across a month's end.
        YearMonth last = month(now.plus(Duration.ofDays(1)));
        return Stream.iterate(month(since), month -> !month.isAfter(last), month -> month.plusMonths(1))
                .flatMap(month -> Stream.of(HISTORY + month, RISKS + month))
                .flatMap(partition -> table.query(partition, SORTABLE.format(since), Long.MAX_VALUE, true).stream())
                .filter(item -> item.number("expiresAt") > now.getEpochSecond())
                .flatMap(item -> table.readable(item, Event.class))
                .map(DynamoEventStore::withObserveMode)
                .distinct()
                .sorted(Comparator.comparing(Event::at).thenComparing(Event::type))
                .toList();
    }

    @Override
    public void defer(Event event) {
        table.put(Item.of(OUTBOX, sortKey(event), event).expiring(event.at().plus(OUTBOX_LIFE)));
    }

    @Override
    public List<Event> deferred() {
        return table.query(OUTBOX, null, DEFERRED_A_SWEEP, true).stream()
                .flatMap(item -> table.readable(item, Event.class))
                .toList();
    }

    @Override
    public void published(Event deferred) {
        table.delete(Item.key(OUTBOX, sortKey(deferred)), Table.Guard.NONE);
    }

    @Override
    public void keepDay(Day day) {
        new DynamoDays(table, kept).put(day);
    }

    @Override
    public List<Day> days(LocalDate from) {
        return days(from, Instant.EPOCH);
    }

    /** Leaves out the days that have expired, as {@link #history} does their events, so that such a day never looks quiet. */
    public List<Day> days(LocalDate from, Instant now) {
        return new DynamoDays(table, kept).from(from, now);
    }

    /** In the events of 0.1.0, only the wording tells observe mode from a pause. */
    private static Event withObserveMode(Event event) {
        Event.Subject subject = event.subject();
        String why = subject.escalation() == null
                ? event.detail()
                : subject.escalation().hold();
        return "paused".equals(subject.heldBy()) && why.matches("(while )?the stack is in observe mode.*")
                ? new Event(
                        event.type(),
                        event.at(),
                        event.by(),
                        event.service(),
                        subject.inObserveMode(true),
                        event.tasks(),
                        event.staleSeconds(),
                        event.detail())
                : event;
    }

    private static YearMonth month(Instant time) {
        return YearMonth.from(time.atOffset(ZoneOffset.UTC));
    }

    private static String sortKey(Event event) {
        return SORTABLE.format(event.at()) + "#" + event.id();
    }
}
