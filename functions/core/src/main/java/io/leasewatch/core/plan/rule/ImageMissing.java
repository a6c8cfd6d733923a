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
import java.util.List;
import java.util.Optional;

/** Holds a restart whose replacement could not pull its image, as after a lifecycle rule has deleted a pinned digest. */
final class ImageMissing implements SafetyRule {
    private static final String ADVICE = "push the image again, or deploy one that exists";

    @Override
    public String name() {
        return "image-missing";
    }

    @Override
    public List<Fact<?>> needs(Remedy remedy, RuleInput input) {
        return ImagePull.questions(ImagePull.of(remedy, input.judged()), Facts.NONE);
    }

    @Override
    public List<Fact<?>> needsForWarning(JudgedTask task, SecretPolicy secret, ReviewedService reviewed) {
        return ImagePull.questions(ImagePull.of(task, secret.options(), reviewed), reviewed.facts());
    }

    @Override
    public Optional<Hold> check(Remedy remedy, RuleInput input) {
        Facts facts = input.reviewed().facts();
        List<ImagePull> pulls = ImagePull.of(remedy, input.judged());
        Optional<String> why = why(pulls, facts);
        // This hold is checked each minute for as long as it lasts, so one failed call must not end it.
        if (why.isEmpty()
                && holdingSince(input.state()).isPresent()
                && pulls.stream().anyMatch(pull -> pull.unanswered(facts))) {
            why = Optional.of("an image was gone when ECR last answered");
        }
        return why.flatMap(text -> hold(null, text, ADVICE));
    }

    @Override
    public Optional<String> warning(JudgedTask task, SecretPolicy secret, ReviewedService reviewed, Settings settings) {
        return why(ImagePull.of(task, secret.options(), reviewed), reviewed.facts())
                .map(why -> "it won't be restarted: " + why + "; " + ADVICE);
    }

    private static Optional<String> why(List<ImagePull> pulls, Facts facts) {
        return pulls.stream()
                .filter(pull -> pull.answer(facts) instanceof EcrAnswer.Missing)
                .findFirst()
                .map(pull -> "a replacement would pull " + pull.image() + ", which is gone from ECR");
    }
}
