package io.leasewatch.core.audit;

import io.leasewatch.core.alert.Forecast;
import io.leasewatch.core.check.CheckResult;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.scan.Place;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The first credential of a service that will fail, or has, and that leasewatch won't replace.
 *
 * @param why why leasewatch won't
 * @param command one that fixes it, without the stack and Region; absent if none would be safe
 */
public record ForecastReport(
        String cluster,
        @Nullable String service,
        String taskArn,
        @Nullable String owner,
        Instant failsAt,
        String secret,
        String source,
        String problem,
        String why,
        String advice,
        @Nullable String command)
        implements Place.OfTask {
    static final Comparator<ForecastReport> SOONEST =
            Comparator.comparing(ForecastReport::failsAt).thenComparing(ForecastReport::taskArn);

    static List<ForecastReport> of(CheckResult check) {
        return check.plans().stream()
                .flatMap(plan -> Forecast.of(plan).stream().limit(1).map(first -> {
                    ServiceId id = plan.reviewed().id();
                    return new ForecastReport(
                            id.cluster(),
                            id.standalone() ? null : id.name(),
                            first.task().task().arn(),
                            check.settings()
                                    .ownerOf(
                                            plan.reviewed().judged().service(),
                                            first.task().task()),
                            first.failsAt().truncatedTo(ChronoUnit.SECONDS),
                            first.secret(),
                            first.source(),
                            first.problem(),
                            first.fix().why(),
                            first.fix().advice(),
                            first.fix().command());
                }))
                .sorted(SOONEST)
                .toList();
    }
}
