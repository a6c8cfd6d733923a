package io.leasewatch.core.rollout;

import io.leasewatch.core.compare.CredentialCheck;
import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.fleet.Service;
import io.leasewatch.core.judge.JudgedSecret;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.Trial;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Decides when a service has proven a change: it has stayed fresh with it, and as healthy as it was before, for its soak time. */
record Soak(ServiceState state, JudgedService judged) {
    /** However late a failure came, a task need not outlive more than this to show that the failure has passed. */
    private static final Duration LONGEST_ONSET = Duration.ofHours(1);

    Duration length() {
        return judged.options().map(options -> options.timing().soak()).reduce(Duration.ZERO, Times::max);
    }

    /** @param undisturbed false if a task has stopped since the last look */
    Trial advanced(String source, Trial trial, boolean undisturbed, Instant now) {
        if (!undisturbed
                || state.claim() != null
                || !asWellAsBefore(trial)
                || !freshWith(source, trial)
                || !pastItsFailure(trial, now)) {
            return trial.soaking(null);
        }
        Instant since = Objects.requireNonNullElse(trial.soakingSince(), now);
        return Times.reached(since.plus(length()), now) ? trial.proven(now) : trial.soaking(since);
    }

    /** A service that was down has to be well to prove anything. */
    boolean asWellAsBefore(Trial trial) {
        int excused = trial.before().down() ? 0 : trial.before().unhealthy();
        return judged.steady()
                || (judged.observed().complete()
                        && !judged.deploying()
                        && judged.healthy().size() >= Math.max(1, judged.desired() - excused));
    }

    /**
     * ECS replaces a task that fails, and the new one is healthy until the change has had time to harm it too. So a failure has passed
     * only when some task has been healthy for longer than the harm took to show.
     */
    private boolean pastItsFailure(Trial trial, Instant now) {
        Service service = judged.service();
        return trial.failure() == null
                || ((service == null || !service.halted())
                        && judged.tasks().stream()
                                .anyMatch(task ->
                                        judged.healthy().contains(task.task().arn()) && outlives(task, trial, now)));
    }

    /** Whether the task has run for longer than the trial's failure took to show. */
    static boolean outlives(JudgedTask task, Trial trial, Instant now) {
        Duration onset = Duration.between(
                trial.taking().at(), Objects.requireNonNull(trial.failure()).at());
        return Times.reached(task.task().runningSince().plus(Times.min(LONGEST_ONSET, onset)), now);
    }

    private boolean freshWith(String source, Trial trial) {
        boolean behind = judged.findings()
                .anyMatch(finding -> finding.sourceUnavailable()
                        || (finding.change() != null
                                && finding.change().source().equals(source)));
        return !behind
                && !judged.tasks().isEmpty()
                && carriers(trial)
                        .allMatch(secret -> source.equals(Changes.UNKNOWN_SOURCE)
                                ? secret.holding().loaded() != null
                                        && Changes.unexplainedDrift(secret).isEmpty()
                                : known(secret));
    }

    /** No evidence is no proof. A lease or certificate that shares the file and can't be judged is another matter. So is a gap
     * in Vault's log, which lasts as long as the task, and hides nothing that its start and its health don't show.
     */
    private static boolean known(JudgedSecret secret) {
        List<Finding> ofOthers = secret.checks().stream()
                .filter(reading -> reading.kind() == CredentialCheck.Kind.LEASE
                        || reading.kind() == CredentialCheck.Kind.CERTIFICATE)
                .flatMap(reading -> reading.findings().stream())
                .toList();
        return secret.findings().stream()
                .allMatch(finding -> finding.stale()
                        || ofOthers.contains(finding)
                        || (secret.holding().coverage() != null && finding.reason() == Reason.NO_EVIDENCE));
    }

    private Stream<JudgedSecret> carriers(Trial trial) {
        return judged.tasks().stream()
                .flatMap(task -> task.secrets().stream())
                .filter(secret ->
                        trial.taking().secrets().contains(secret.policy().name()));
    }
}
