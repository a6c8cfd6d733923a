package io.leasewatch.core.audit;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.leasewatch.core.judge.Depth;
import io.leasewatch.core.text.Words;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * How much of the fleet an audit checked. Each running task is counted once, as watched or as unwatched.
 *
 * @param watched the tasks that have opted in
 * @param unwatched the tasks that have not
 * @param auditedOnly those of the unwatched tasks that still have a verdict, because ECS injects secrets into them
 * @param depth how many secrets were checked to each depth
 * @param vaultLog how many tasks Vault's audit log covers, and how many it does not for each reason; empty without it
 */
public record Coverage(
        int watched,
        int unwatched,
        int auditedOnly,
        Depths depth,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, Integer> vaultLog) {
    public Coverage {
        vaultLog = Objects.requireNonNullElse(vaultLog, Map.of());
    }

    /** A count of secrets for each {@link Depth}. */
    public record Depths(int source, int file, int time, int none) {}

    public static Coverage of(List<TaskReport> tasks, List<Report.Unwatched> unwatched) {
        int watched = (int) tasks.stream().filter(TaskReport::optedIn).count();
        return new Coverage(
                watched,
                unwatched.size(),
                tasks.size() - watched,
                new Depths(
                        count(tasks, Depth.SOURCE),
                        count(tasks, Depth.FILE),
                        count(tasks, Depth.TIME),
                        count(tasks, Depth.NONE)),
                byLogCoverage(tasks, unwatched));
    }

    private static Map<String, Integer> byLogCoverage(List<TaskReport> tasks, List<Report.Unwatched> unwatched) {
        Map<String, Integer> counts = new TreeMap<>();
        Stream.concat(
                        tasks.stream().filter(TaskReport::optedIn).map(TaskReport::vaultLog),
                        unwatched.stream().map(Report.Unwatched::vaultLog))
                .filter(Objects::nonNull)
                .forEach(word -> counts.merge(word, 1, Integer::sum));
        return counts;
    }

    /** Every running task that was read. */
    public int tasks() {
        return watched + unwatched;
    }

    private static int count(List<TaskReport> tasks, Depth depth) {
        String word = Words.of(depth);
        return (int) tasks.stream()
                .flatMap(task -> task.secrets().stream())
                .filter(secret -> word.equals(secret.depth()))
                .count();
    }
}
