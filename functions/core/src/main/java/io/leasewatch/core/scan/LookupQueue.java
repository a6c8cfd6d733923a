package io.leasewatch.core.scan;

import io.leasewatch.core.call.Workers;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.text.Times;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentSkipListMap;

/** Questions that wait to be asked. Each {@link LookupGroup} keeps its order, and gets an equal share of the time. */
final class LookupQueue {
    private static final int GROUPS_AT_ONCE = 4;

    /** Asks one question. */
    interface Asker {
        /**
         * @param turnEnds when the lane's share of the time is over
         * @return false if it was cut off after that, and must be asked again
         */
        boolean ask(Question question, Instant turnEnds);
    }

    private final Workers workers;
    private final Clock clock;
    private final Map<LookupGroup, Deque<Question>> groups = new ConcurrentSkipListMap<>();

    LookupQueue(Workers workers, Clock clock) {
        this.workers = workers;
        this.clock = clock;
    }

    void add(Question question) {
        groups.computeIfAbsent(LookupGroup.of(question), unused -> new ConcurrentLinkedDeque<>())
                .add(question);
    }

    List<Question> waiting() {
        return groups.values().stream().flatMap(Deque::stream).toList();
    }

    /** Begins no question after the given time. What one lane does not need of its share goes to the others. */
    void work(Instant until, int width, Asker asker) {
        for (var busy = busy(); !busy.isEmpty() && clock.instant().isBefore(until); busy = busy()) {
            Duration share = Duration.between(clock.instant(), until)
                    .dividedBy(busy.size())
                    .plusMillis(1);
            workers.each(busy, GROUPS_AT_ONCE, group -> {
                Instant turnEnds = Times.min(until, clock.instant().plus(share));
                workers.each(during(group, turnEnds), width, question -> {
                    if (!asker.ask(question, turnEnds)) {
                        group.addFirst(question);
                    }
                });
            });
        }
    }

    private List<Deque<Question>> busy() {
        return groups.values().stream().filter(group -> !group.isEmpty()).toList();
    }

    private Iterable<Question> during(Deque<Question> group, Instant turnEnds) {
        return () -> new Iterator<>() {
            @Override
            public boolean hasNext() {
                return !group.isEmpty() && clock.instant().isBefore(turnEnds);
            }

            @Override
            public Question next() {
                return group.removeFirst();
            }
        };
    }
}
