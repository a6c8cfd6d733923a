package io.leasewatch.core.world;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Virtual time, what is due to happen, and the story of what has. */
public final class Timeline {
    /** A Monday. */
    public static final Instant START = Instant.parse("2026-01-05T12:00:00Z");

    private record Due(Instant at, long order, Runnable work) {}

    private record Line(Instant at, Object who, String what) {}

    private final PriorityQueue<Due> queue =
            new PriorityQueue<>(Comparator.comparing(Due::at).thenComparingLong(Due::order));
    private final List<Line> story = new ArrayList<>();
    private Instant now = START;
    private long order;

    public Instant now() {
        return now;
    }

    public void after(Duration delay, Runnable work) {
        queue.add(new Due(now.plus(delay), order++, work));
    }

    /** Work that lets time pass may be overtaken by other work, which is how sweeps come to overlap. */
    public void pass(Duration length) {
        Instant end = now.plus(length);
        while (!queue.isEmpty() && !queue.peek().at().isAfter(end)) {
            Due due = queue.remove();
            now = due.at().isAfter(now) ? due.at() : now;
            due.work().run();
        }
        now = end.isAfter(now) ? end : now;
    }

    public boolean reached(Instant time) {
        return time != null && !now.isBefore(time);
    }

    public Clock clock(Supplier<Duration> skew) {
        return new Clock() {
            @Override
            public Instant instant() {
                return now.plus(skew.get());
            }

            @Override
            public ZoneId getZone() {
                return ZoneOffset.UTC;
            }

            @Override
            public Clock withZone(ZoneId zone) {
                throw new UnsupportedOperationException();
            }
        };
    }

    public void note(Object who, String what) {
        story.add(new Line(now, who, what));
    }

    public String story() {
        return story.stream()
                .map(line -> "%tT.%<tL %s %s".formatted(line.at().atOffset(ZoneOffset.UTC), line.who(), line.what()))
                .collect(Collectors.joining("\n"));
    }
}
