package io.leasewatch.core.scan;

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
 * @param unfinished the first cluster that was not read to its end because time ran out
 * @param next where the next full sweep should begin; absent if this one left nothing out
 * @param listed the tasks' live leases that Vault's lists show; an audit asks for no list
 */
public record Observation(
        List<ObservedService> services,
        Map<Question, Answer> answers,
        List<Gap> gaps,
        @Nullable String vault,
        @Nullable String unfinished,
        @Nullable Bookmark next,
        Set<LeaseId> listed) {}
