package io.leasewatch.core.plan;

import io.leasewatch.core.judge.JudgedSecret;
import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.state.Advice;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.vaultlog.LoggedTask;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Holds a signal or script while a file is behind its source: the app would load the old one, or half of a pair. It
 * does not yield, as that would send a useless signal. Once the wait is over, the remedy becomes a restart instead. A restart for a KV write waits too,
 * while evidence is on its way that the write changed nothing.
 */
public final class AwaitingRender implements SafetyRule {
    private static final Duration LOG_POLL = Duration.ofSeconds(4);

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
        if (remedy.due(input.now())) {
            return Optional.empty();
        }
        if (remedy.replacesTasks()) {
            return undecided(remedy, input);
        }
        List<JudgedSecret> behind = remedy.waiting();
        if (behind.isEmpty()) {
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

    /** A restart waits to see whether a write changed anything, unless another of the task's secrets needs it anyway. */
    private Optional<Hold> undecided(Remedy remedy, RuleInput input) {
        Instant until = Times.earliest(remedy.secrets(), JudgedSecret::undecidedUntil);
        boolean needed = remedy.secrets().stream()
                .anyMatch(secret -> secret.undecidedUntil() == null
                        && !secret.awaitsSync()
                        && !secret.staleFindings().stream()
                                .allMatch(finding -> finding.due().reissued()));
        if (until == null || needed || input.expedited() || Times.reached(until, input.now())) {
            return Optional.empty();
        }
        LoggedTask log = remedy.task().observed().log();
        // A receipt wakes the sweep when it arrives, and an entry of the log does not.
        return Optional.of(new Hold(
                name(),
                until,
                "the write may have changed nothing for the task; the Agent's next render or Vault's log will show that, and if neither does, the task is restarted",
                Advice.expedite(input.id()),
                kind(),
                log != null && log.arriving() ? LOG_POLL : null));
    }
}
