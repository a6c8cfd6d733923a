package io.leasewatch.sandbox.aws;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The calls so far, oldest first, to narrow down and count. */
public record Calls(List<Call> list) {
    /** Those to an action, such as {@code ecs:StopTask}, or to a whole service, such as {@code ecs}. */
    public Calls to(String name) {
        return where(
                call -> call.name().equals(name) || call.request().service().equals(name));
    }

    /** Those by one caller. */
    public Calls by(Caller caller) {
        return where(call -> call.caller().equals(caller));
    }

    /** Those that began at or after a time. */
    public Calls since(Instant time) {
        return where(call -> !call.at().isBefore(time));
    }

    /** Those that pass a test. */
    public Calls where(Predicate<Call> test) {
        return new Calls(list.stream().filter(test).toList());
    }

    public int count() {
        return list.size();
    }

    /** How many went to each action. */
    public Map<String, Long> counts() {
        return list.stream().collect(Collectors.groupingBy(Call::name, TreeMap::new, Collectors.counting()));
    }
}
