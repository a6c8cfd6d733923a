package io.leasewatch.core.plan.rule;

import io.leasewatch.core.fleet.EcrAnswer;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.plan.Fact;
import io.leasewatch.core.plan.Facts;
import io.leasewatch.core.plan.Hold;
import io.leasewatch.core.plan.ImagePull;
import io.leasewatch.core.plan.Remedy;
import io.leasewatch.core.plan.ReviewedService;
import io.leasewatch.core.plan.RuleInput;
import io.leasewatch.core.plan.SafetyRule;
import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.state.Advice;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Holds a restart for a few minutes while ECR does not answer. After that it goes unchecked, as it does at once when we
 * may not ask: that we can't see ECR says nothing about whether a task can start.
 */
final class ImageUnchecked implements SafetyRule {
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final Duration LONG_HOLD = Duration.ofHours(1);

    @Override
    public String name() {
        return "image-unchecked";
    }

    @Override
    public Kind kind() {
        return Kind.PLANNED;
    }

    @Override
    public boolean yields() {
        return true;
    }

    @Override
    public List<Fact<?>> needs(Remedy remedy, RuleInput input) {
        return ImagePull.questions(ImagePull.of(remedy, input.judged()), Facts.NONE);
    }

    @Override
    public Optional<Hold> check(Remedy remedy, RuleInput input) {
        Instant until = input.heldSince(this).plus(PATIENCE);
        if (Times.reached(until, input.now())) {
            return Optional.empty();
        }
        Facts facts = input.reviewed().facts();
        Instant actBy = remedy.actBy();
        return ImagePull.of(remedy, input.judged()).stream()
                .filter(pull -> pull.unanswered(facts))
                .findFirst()
                .filter(pull -> !waitedAlready(input))
                .flatMap(pull -> hold(
                        actBy == null ? until : Times.min(until, actBy),
                        "until ECR answers about %s (%s), and then it goes unchecked if need be"
                                .formatted(pull.image(), pull.doubt(facts).orElseThrow()),
                        Advice.expedite(input.id())));
    }

    /**
     * Only one hold is stored for a service. If it is a later safety rule's, the last sweep got past this one. If it is an earlier
     * safety rule's and lasts, it may be a sibling task's, and would keep this wait from ever being timed.
     */
    private boolean waitedAlready(RuleInput input) {
        ServiceState.Held held = input.state().held();
        boolean byALaterRule = SafetyRules.inOrder().stream()
                .dropWhile(rule -> !(rule instanceof ImageUnchecked))
                .skip(1)
                .anyMatch(rule -> rule.holdingSince(input.state()).isPresent());
        return byALaterRule || (held != null && Times.reached(held.since().plus(LONG_HOLD), input.now()));
    }

    /** Names the images that a restart would pull unchecked, and why. */
    @Override
    public Optional<String> warning(JudgedTask task, SecretPolicy secret, ReviewedService reviewed, Settings settings) {
        Facts facts = reviewed.facts();
        List<ImagePull> pulls = ImagePull.of(task, secret.options(), reviewed);
        List<ImagePull> guarded = FloatingImage.guarded(pulls, List.of(secret.options()));
        Map<String, List<String>> imagesByDoubt = new LinkedHashMap<>();
        boolean mayBeNew = false;
        for (ImagePull pull : pulls) {
            EcrAnswer answer = pull.answer(facts);
            boolean byTag = guarded.contains(pull);
            // A sweep asks ECR only about what it would restart. Only an audit asks about the rest.
            boolean worthSaying = pull.image() == null ? byTag : answer != null;
            boolean saidByAnotherVeto = byTag
                    && FloatingImage.why(pull, List.of(secret.options()), facts).isPresent();
            Optional<String> doubt = pull.doubt(facts)
                    .filter(why ->
                            worthSaying && !saidByAnotherVeto && (byTag || !(answer instanceof EcrAnswer.Found)));
            if (doubt.isPresent()) {
                mayBeNew |= byTag;
                imagesByDoubt
                        .computeIfAbsent(doubt.get(), unused -> new ArrayList<>())
                        .add(pull.container().image());
            }
        }
        if (imagesByDoubt.isEmpty()) {
            return Optional.empty();
        }
        String images = imagesByDoubt.entrySet().stream()
                .map(entry -> String.join(", ", entry.getValue()) + " (" + entry.getKey() + ")")
                .collect(Collectors.joining("; "));
        return Optional.of(
                mayBeNew
                        ? "a restart would ship new code if one of these tags has moved, which is not checked: "
                                + images
                        : "a replacement could not start if one of these images is gone, which is not checked: "
                                + images);
    }
}
