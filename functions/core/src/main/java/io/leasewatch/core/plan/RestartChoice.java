package io.leasewatch.core.plan;

import static io.leasewatch.core.restart.RestartMethods.FORCED_DEPLOYMENT;
import static io.leasewatch.core.restart.RestartMethods.PACED_STOPS;
import static io.leasewatch.core.restart.RestartMethods.SURGE;

import io.leasewatch.core.finding.Verdict;
import io.leasewatch.core.fleet.Service;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.policy.Options;
import io.leasewatch.core.restart.RestartMethod;
import java.util.List;
import java.util.Optional;

/**
 * The kind of restart that a task gets. Unless a label says otherwise, that is a forced deployment where one is known to be
 * harmless, and a surge elsewhere. The safety rules still hold a restart that can't work or would ship new code.
 *
 * @param labelled whether a label chose it
 */
public record RestartChoice(RestartMethod method, String why, boolean labelled) {
    /** @param options those of the secrets that the restart is for */
    public static RestartChoice of(JudgedTask task, List<Options> options, JudgedService judged, Facts facts) {
        return byLabel(options)
                .orElseGet(() -> unlabelled(
                        judged,
                        ImagePull.of(task, FORCED_DEPLOYMENT, judged).stream()
                                .flatMap(pull -> pull.riskOfItsTag(facts).stream())
                                .findFirst()));
    }

    /** Empty for a secret that causes no restart. */
    public static Optional<RestartChoice> of(JudgedTask task, Options options, ReviewedService reviewed) {
        return options.mode() == Options.Mode.NOOP
                ? Optional.empty()
                : Optional.of(of(task, List.of(options), reviewed.judged(), reviewed.facts()));
    }

    /** The kind for the task's stale secrets or, while it has none, for all of them. Empty if it can get no restart. */
    public static Optional<RestartChoice> expected(JudgedTask task, ReviewedService reviewed) {
        List<Options> options = task.secrets().stream()
                .filter(secret -> !task.stale() || secret.verdict() == Verdict.STALE)
                .map(secret -> secret.policy().options())
                .filter(each -> each.mode() != Options.Mode.NOOP)
                .toList();
        return options.isEmpty()
                ? Optional.empty()
                : Optional.of(of(task, options, reviewed.judged(), reviewed.facts()))
                        .filter(choice ->
                                choice.method().obstacle(reviewed.judged()).isEmpty());
    }

    /** The kinds that ECR's answers may lead to, for what is worked out before it is asked. */
    static List<RestartMethod> candidates(JudgedTask task, Options options, JudgedService judged) {
        return List.of(
                of(task, List.of(options), judged, Facts.NONE).method(),
                byLabel(List.of(options))
                        .orElseGet(() -> unlabelled(judged, Optional.empty()))
                        .method());
    }

    /** The questions for ECR on which the choice depends, given the answers so far. */
    public static List<Fact<?>> needs(JudgedTask task, List<Options> options, JudgedService judged, Facts facts) {
        return byLabel(options).isPresent()
                        || !unlabelled(judged, Optional.empty()).method().deploys()
                ? List.of()
                : ImagePull.questions(ImagePull.of(task, FORCED_DEPLOYMENT, judged), facts);
    }

    /** Where secrets' labels differ, the one that does the least harm wins. */
    private static Optional<RestartChoice> byLabel(List<Options> options) {
        if (options.stream().allMatch(each -> each.restart() == Options.Restart.STOP)) {
            return labelled(PACED_STOPS, "leasewatch.restart asks for it");
        }
        if (options.stream().anyMatch(each -> each.restart() == Options.Restart.SURGE)) {
            return labelled(SURGE, "leasewatch.restart asks for it");
        }
        return options.stream().anyMatch(each -> each.restart() == Options.Restart.REDEPLOY)
                ? labelled(
                        FORCED_DEPLOYMENT,
                        "leasewatch.restart asks for it, and so accepts any new code that its tags bring")
                : Optional.empty();
    }

    /** @param riskyTag why a tag had better not be resolved again, if so */
    private static RestartChoice unlabelled(JudgedService judged, Optional<String> riskyTag) {
        Service service = judged.service();
        if (service == null) {
            return chosen(FORCED_DEPLOYMENT, "that is the default");
        }
        if (service.daemon() && service.counts().floor() == 0) {
            return chosen(PACED_STOPS, "a deployment of this daemon could stop every task at once");
        }
        if (!service.rolling()) {
            return chosen(SURGE, "CodeDeploy and external controllers take no forced deployment");
        }
        if (service.halted()) {
            return chosen(FORCED_DEPLOYMENT, "its last deployment failed, so ECS starts no task without another");
        }
        Optional<String> harm = riskyTag.map(why -> "a forced deployment would pull each tag again, and " + why)
                .or(() -> Optional.of(
                                "its minimumHealthyPercent lets a deployment stop tasks before it has replaced them")
                        .filter(unused ->
                                service.counts().floor() < service.counts().desired()));
        if (harm.isEmpty()) {
            return chosen(FORCED_DEPLOYMENT, "each image is pinned, has not moved, or names one release");
        }
        return SURGE.obstacle(judged)
                .map(obstacle -> chosen(FORCED_DEPLOYMENT, obstacle + ", although " + harm.get()))
                .orElseGet(() -> chosen(SURGE, harm.get()));
    }

    private static Optional<RestartChoice> labelled(RestartMethod method, String why) {
        return Optional.of(new RestartChoice(method, why, true));
    }

    private static RestartChoice chosen(RestartMethod method, String why) {
        return new RestartChoice(method, why, false);
    }
}
