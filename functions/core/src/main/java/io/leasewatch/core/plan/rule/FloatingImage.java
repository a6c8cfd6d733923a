package io.leasewatch.core.plan.rule;

import io.leasewatch.core.fleet.ImageTags;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.plan.Fact;
import io.leasewatch.core.plan.Facts;
import io.leasewatch.core.plan.Hold;
import io.leasewatch.core.plan.ImagePull;
import io.leasewatch.core.plan.Remedy;
import io.leasewatch.core.plan.RestartChoice;
import io.leasewatch.core.plan.ReviewedService;
import io.leasewatch.core.plan.RuleInput;
import io.leasewatch.core.plan.SafetyRule;
import io.leasewatch.core.policy.Options;
import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.restart.RestartMethods;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Holds a restart that would pull a tag which has moved, or which can't be checked and is of a kind that moves. */
final class FloatingImage implements SafetyRule {

    @Override
    public String name() {
        return "floating-image";
    }

    @Override
    public List<Fact<?>> needs(Remedy remedy, RuleInput input) {
        Facts facts = input.reviewed().facts();
        List<Options> options = remedy.options().toList();
        List<Fact<?>> toChoose =
                remedy.replacesTasks() ? RestartChoice.needs(remedy.task(), options, input.judged(), facts) : List.of();
        return Stream.concat(
                        toChoose.stream(),
                        ImagePull.questions(guarded(ImagePull.of(remedy, input.judged()), options), facts).stream())
                .toList();
    }

    @Override
    public List<Fact<?>> needsForWarning(JudgedTask task, SecretPolicy secret, ReviewedService reviewed) {
        return secret.options().mode() == Options.Mode.NOOP
                ? List.of()
                : RestartChoice.needs(task, List.of(secret.options()), reviewed.judged(), reviewed.facts());
    }

    @Override
    public Optional<Hold> check(Remedy remedy, RuleInput input) {
        Facts facts = input.reviewed().facts();
        List<Options> options = remedy.options().toList();
        List<ImagePull> pulls = guarded(ImagePull.of(remedy, input.judged()), options);
        Optional<String> why = pulls.stream()
                .flatMap(pull -> why(pull, options, facts).stream())
                .findFirst();
        // This hold is checked each minute for as long as it lasts, so one failed call must not end it.
        if (why.isEmpty()
                && holdingSince(input.state()).isPresent()
                && pulls.stream().anyMatch(pull -> pull.unanswered(facts))) {
            why = Optional.of("a tag had moved when ECR last answered");
        }
        return why.flatMap(text -> hold(null, text, advice(input.judged())));
    }

    @Override
    public Optional<String> warning(JudgedTask task, SecretPolicy secret, ReviewedService reviewed, Settings settings) {
        List<Options> options = List.of(secret.options());
        Facts facts = reviewed.facts();
        // A sweep asks ECR only about what it would restart, and a tag that nobody asked about is no cause for a
        // warning.
        return guarded(ImagePull.of(task, secret.options(), reviewed), options).stream()
                .filter(pull -> pull.image() == null || pull.answer(facts) != null)
                .flatMap(pull -> why(pull, options, facts).stream())
                .findFirst()
                .map(why -> "it won't be restarted: " + why + "; " + advice(reviewed.judged()));
    }

    /** The pulls that could bring new code. There are none if a label has chosen to redeploy whatever that brings. */
    static List<ImagePull> guarded(List<ImagePull> pulls, List<Options> options) {
        return options.stream().anyMatch(each -> each.restart() == Options.Restart.REDEPLOY)
                ? List.of()
                : pulls.stream()
                        .filter(pull -> pull.by() != ImagePull.By.DIGEST)
                        .toList();
    }

    /** With {@code restart=stop}, a tag that can't be checked is held only if it is {@code latest} and nothing pins it. */
    static Optional<String> why(ImagePull pull, List<Options> options, Facts facts) {
        boolean accepted = options.stream().allMatch(each -> each.restart() == Options.Restart.STOP)
                && !pull.moved(facts)
                && !(pull.by() == ImagePull.By.TAG
                        && ImageTags.isLatest(pull.container().image()));
        return pull.mayBringNewCode(facts)
                .filter(why -> !accepted)
                .map(why -> why + ", so a restart could ship new code");
    }

    private static String advice(JudgedService judged) {
        boolean deployable = RestartMethods.FORCED_DEPLOYMENT.obstacle(judged).isEmpty();
        return "deploy it yourself, or name the image by its digest or full version"
                + (deployable ? "; leasewatch.restart=redeploy accepts the new code" : "");
    }
}
