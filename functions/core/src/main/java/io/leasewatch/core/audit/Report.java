package io.leasewatch.core.audit;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.leasewatch.core.finding.Verdict;
import io.leasewatch.core.scan.Gap;
import io.leasewatch.core.scan.Place;
import io.leasewatch.core.text.Words;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An audit. Fields are only ever added within a schema version.
 *
 * @param summary of the whole audit, even when this is one page of it
 * @param gaps what could not be read; tasks in a gap are in no list
 * @param next present if there are more pages: the value of {@code after} that gets the next one
 * @param coverage of the whole audit, like the summary
 * @param mode {@code observe} or {@code enforce}; absent if no stack was read
 * @param places where the command line looked; empty in a reply of the stack's function
 * @param forecast soonest first; each entry is on the page that has its task
 */
public record Report(
        int schema,
        Instant generatedAt,
        @Nullable String account,
        @Nullable String region,
        Summary summary,
        List<TaskReport> tasks,
        List<Unwatched> unwatched,
        List<Gap> gaps,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String next,
        Coverage coverage,
        @Nullable String mode,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Place> places,
        List<ForecastReport> forecast) {
    public static final int SCHEMA = 1;

    public Report {
        places = Objects.requireNonNullElse(places, List.of());
        forecast = Objects.requireNonNullElse(forecast, List.of());
    }

    /** Each judged task is counted under one verdict. Those that are {@code atRisk} are counted there as well. */
    public record Summary(int fresh, int stale, int unknown, int atRisk) {

        public static Summary of(List<TaskReport> tasks) {
            return new Summary(
                    count(tasks, Verdict.FRESH), count(tasks, Verdict.STALE), count(tasks, Verdict.UNKNOWN), (int)
                            tasks.stream().filter(TaskReport::atRisk).count());
        }

        private static int count(List<TaskReport> tasks, Verdict verdict) {
            return (int) tasks.stream()
                    .filter(task -> task.verdict().equals(Words.of(verdict)))
                    .count();
        }
    }

    /**
     * A task that has not opted in.
     *
     * @param service absent for a standalone task
     * @param labels those to add to the service as tags, or else to the container, with capitals where a value must be filled in
     * @param vaultLog as in {@link TaskReport}
     * @param owner as in {@link TaskReport}
     */
    public record Unwatched(
            String cluster,
            @Nullable String service,
            String taskArn,
            boolean usesVault,
            String container,
            Map<String, String> labels,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String vaultLog,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String owner)
            implements Place.OfTask {}

    /** 0 if all is fresh, 1 if anything is stale, 3 if nothing is stale but something is unknown or nothing is watched. */
    public int exitCode() {
        if (summary.stale() > 0) {
            return 1;
        }
        return summary.unknown() > 0 || summary.fresh() == 0 || !gaps.isEmpty() ? 3 : 0;
    }
}
