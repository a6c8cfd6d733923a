package io.leasewatch.core.scan;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.holding.ObservedService;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.LeaseId;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.state.Bookmark;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Everything that one pass over ECS, the table and the sources found.
 *
 * @param vault the identity of the Vault that answered, if one was asked and did
 * @param unfinished whether time ran out before everything was read
 * @param next where the next full sweep should begin; absent if this one left nothing out
 * @param listed the tasks' live leases that Vault's lists show; an audit asks for no list
 */
public record Observation(
        List<ObservedService> services,
        Map<Question, Answer> answers,
        List<Gap> gaps,
        @Nullable String vault,
        boolean unfinished,
        @Nullable Bookmark next,
        Set<LeaseId> listed) {
    /** @throws Unavailable if no task could be read because something went wrong */
    public void requireATask() {
        if (!gaps.isEmpty()
                && services.stream().allMatch(service -> service.tasks().isEmpty())) {
            throw new Unavailable(gaps.get(0).detail());
        }
    }
}
