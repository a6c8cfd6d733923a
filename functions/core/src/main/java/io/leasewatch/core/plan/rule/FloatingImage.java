package io.leasewatch.core.plan.rule;

import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.plan.Fact;
import io.leasewatch.core.plan.Facts;
import io.leasewatch.core.plan.Hold;
import io.leasewatch.core.plan.Remedy;
import io.leasewatch.core.plan.ReviewedService;
import io.leasewatch.core.plan.RuleInput;
import io.leasewatch.core.plan.SafetyRule;
import io.leasewatch.core.policy.Options;
import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.policy.Settings;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Holds a restart that would ship new code. Where ECR can tell, that is when a tag has moved. Where it can't, it is when
 * the tag is {@code latest}.
 */
final class FloatingImage implements SafetyRule {
    private static final String ADVICE =
            "deploy it yourself or pin the image; leasewatch.restart=redeploy accepts the new code";

    @Override
    public String name() {
        return "floating-image";
    }

    @Override
    public List<Fact<?>> needs(Remedy remedy, RuleInput input) {
        return ImagePull.questions(
                guarded(ImagePull.of(remedy, input.judged()), remedy.options()),
                input.reviewed().facts());
    }

    @Override
    public Optional<Hold> check(Remedy remedy, RuleInput input) {
        Facts facts = input.reviewed().facts();
        List<ImagePull> pulls = guarded(ImagePull.of(remedy, input.judged()), remedy.options());
        Optional<String> why = why(pulls, facts);
        // This hold is checked each minute for as long as it lasts, so one failed call must not end it.
        if (why.isEmpty()
                && holdingSince(input.state()).isPresent()
                && pulls.stream().anyMatch(pull -> pull.unanswered(facts))) {
            why = Optional.of("a tag had moved when ECR last answered");
        }
        return why.flatMap(text -> hold(null, text, ADVICE));
    }

    @Override
    public Optional<String> warning(JudgedTask task, SecretPolicy secret, ReviewedService reviewed, Settings settings) {
        List<ImagePull> pulls =
                guarded(ImagePull.of(task, secret.options(), reviewed.judged()), Stream.of(secret.options()));
        return why(pulls, reviewed.facts()).map(why -> "it won't be restarted: " + why + "; " + ADVICE);
    }

    /** The pulls that could bring new code. There are none if a label has chosen to redeploy whatever that brings. */
    static List<ImagePull> guarded(List<ImagePull> pulls, Stream<Options> options) {
        return options.anyMatch(each -> each.restart() == Options.Restart.REDEPLOY)
                ? List.of()
                : pulls.stream()
                        .filter(pull -> pull.by() != ImagePull.By.DIGEST)
                        .toList();
    }

    /** Whether the pull is held for being of {@code latest}, when nothing shows whether that has moved. */
    static boolean heldOnSuspicion(ImagePull pull) {
        return pull.by() == ImagePull.By.TAG && pull.container().floats();
    }

    private static Optional<String> why(List<ImagePull> pulls, Facts facts) {
        return pulls.stream().flatMap(pull -> why(pull, facts).stream()).findFirst();
    }

    private static Optional<String> why(ImagePull pull, Facts facts) {
        String image = pull.container().image();
        if (pull.moved(facts)) {
            return Optional.of(image + " has moved to another image than the one that is running, so a restart would"
                    + " ship new code");
        }
        return pull.doubt(facts)
                .filter(doubt -> heldOnSuspicion(pull))
                .map(doubt -> "a restart would pull whatever " + image + " has become (" + doubt + ")");
    }
}
