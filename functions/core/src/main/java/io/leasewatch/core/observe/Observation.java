package io.leasewatch.core.observe;

import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Question;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that one look found.
 *
 * @param vault the identity of the Vault that answered, if one was asked and did
 * @param unfinished the first cluster that time ran out on
 */
public record Observation(
        List<ObservedService> services,
        Map<Question, Answer> answers,
        List<Gap> gaps,
        @Nullable String vault,
        @Nullable String unfinished) {}
