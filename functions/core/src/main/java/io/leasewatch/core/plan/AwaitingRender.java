package io.leasewatch.core.plan;

import io.leasewatch.core.judge.JudgedSecret;
import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.state.Advice;
import io.leasewatch.core.text.Times;
import java.util.List;
import java.util.Optional;

/**
 * Holds a signal or script while a file is behind its source: the app would load the old one, or half of a pair. It
 * does not yield, as that would send a useless signal. Once the wait is over, the remedy becomes a restart instead.
 */
public final class AwaitingRender implements SafetyRule {

    @Override
    public String name() {
        return "awaiting-render";
    }

    @Override
    public Kind kind() {
        return Kind.PLANNED;
    }

    @Override
    public Optional<Hold> check(Remedy remedy, RuleInput input) {
        List<JudgedSecret> behind = remedy.replacesTasks() ? awaitedByChoice(remedy, input) : remedy.waiting();
        if (behind.isEmpty() || remedy.due(input.now())) {
            return Optional.empty();
        }
        SecretPolicy secret = behind.get(0).policy();
        return hold(
                Times.earliest(behind, Remedies::renderDeadline),
                secret.file() == null
                        ? "no receipt will show when the Agent has rendered " + secret.name()
                                + ", so it is given the whole of render-timeout"
                        : "the Agent has not yet rendered " + secret.file() + "; if it does not, the task is restarted",
                Advice.expedite(input.id()));
    }

    /** With {@code await-render}, a restart waits to see whether a write changed the file at all. */
    private static List<JudgedSecret> awaitedByChoice(Remedy remedy, RuleInput input) {
        boolean all = remedy.secrets().stream()
                .allMatch(secret -> secret.policy().options().timing().awaitRender()
                        && secret.renderBy() != null
                        && !secret.holding().drifted()
                        && !Remedies.renderOverdue(secret, input));
        return all ? remedy.secrets() : List.of();
    }
}
