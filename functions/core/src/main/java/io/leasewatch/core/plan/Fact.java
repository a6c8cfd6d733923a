package io.leasewatch.core.plan;

import io.leasewatch.core.fleet.EcrAnswer;
import io.leasewatch.core.fleet.EcrImage;
import io.leasewatch.core.judge.JudgedService;
import java.util.List;
import java.util.Set;

/**
 * A question whose answer costs an outside call, so it is asked only when a safety rule {@linkplain SafetyRule#needs needs} it.
 *
 * @param <T> the type of the answer
 */
public sealed interface Fact<T> {
    /** Which of these tasks have scale-in protection. The answer is their ARNs. */
    record Protection(String cluster, List<String> taskArns) implements Fact<Set<String>> {
        /** Asks about the stale tasks that may be acted on. */
        public static Protection of(JudgedService service) {
            return new Protection(
                    service.id().cluster(),
                    service.staleAndOptedIn()
                            .map(task -> task.task().arn())
                            .sorted()
                            .toList());
        }
    }

    /** What ECR holds under this tag or digest. */
    record Image(EcrImage image) implements Fact<EcrAnswer> {}

    /** The digests of the images, one for each platform, that this multi-platform image lists. */
    record Platforms(EcrImage index) implements Fact<Set<String>> {}
}
