package io.leasewatch.core.check;

import io.leasewatch.core.Bugs;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.scan.Gap;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Keeps an unexpected exception in one service from ending the look at the others. That service is reported as a gap.
 */
final class Isolation {
    private final List<Gap> gaps = new ArrayList<>();

    /** Applies the step to each service, and returns the results of those for which it did not throw. */
    <T, R> List<R> map(List<T> services, Function<T, ServiceId> id, Function<T, R> step) {
        List<R> results = new ArrayList<>();
        for (T service : services) {
            try {
                results.add(step.apply(service));
            } catch (RuntimeException e) {
                failed(id.apply(service), e);
            }
        }
        return results;
    }

    void failed(ServiceId service, RuntimeException error) {
        gaps.add(new Gap(service.cluster(), service.name() + ": " + Bugs.describe(error)));
    }

    List<Gap> gaps() {
        return gaps;
    }
}
