package io.leasewatch.sandbox.app;

import io.leasewatch.sandbox.ecs.Service;
import io.leasewatch.sandbox.ecs.Task;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;

/** What the login app has printed, as counts. */
public record Logins(List<Line> lines) {
    private static final Pattern LINE = Pattern.compile("(?m)^(\\d+) (good|failed|loaded) (\\S+)\n");

    /** A login that was {@code good} or {@code failed}, or a credential that was {@code loaded}. */
    public record Line(Instant at, String what, String user) {}

    /** Those of every task that a service has had. */
    public static Logins of(Service service) {
        return of(service.allTasks());
    }

    /** Those of one task. */
    public static Logins of(Task task) {
        return of(List.of(task));
    }

    public long good() {
        return count("good");
    }

    public long failed() {
        return count("failed");
    }

    /** The database users that were loaded, at a start or on SIGHUP, oldest first. */
    public List<String> loaded() {
        return lines.stream()
                .filter(line -> line.what().equals("loaded"))
                .map(Line::user)
                .toList();
    }

    /** Only those at or after a time. */
    public Logins since(Instant time) {
        return new Logins(
                lines.stream().filter(line -> !line.at().isBefore(time)).toList());
    }

    @Override
    public String toString() {
        return good() + " good and " + failed() + " failed logins";
    }

    private long count(String what) {
        return lines.stream().filter(line -> line.what().equals(what)).count();
    }

    private static Logins of(List<Task> tasks) {
        return new Logins(tasks.stream()
                .flatMap(task -> task.containers().stream())
                .flatMap(container -> LINE.matcher(container.output()).results())
                .map(match ->
                        new Line(Instant.ofEpochMilli(Long.parseLong(match.group(1))), match.group(2), match.group(3)))
                .sorted(Comparator.comparing(Line::at))
                .toList());
    }
}
