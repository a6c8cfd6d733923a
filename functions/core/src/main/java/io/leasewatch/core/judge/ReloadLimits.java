package io.leasewatch.core.judge;

import io.leasewatch.core.compare.CredentialCheck;
import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.fleet.TaskDefinition;
import io.leasewatch.core.holding.Holding;
import io.leasewatch.core.policy.Key;
import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.text.Words;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** When a signal or script can't give a process the new secret, or can't yet. */
final class ReloadLimits {
    private ReloadLimits() {}

    /** Why no signal or script can be relied on for this secret, with the fix. Null if one can, or if none is sent. */
    static @Nullable String obstacle(
            SecretPolicy secret, Holding holding, List<CredentialCheck> checks, TaskDefinition definition) {
        if (secret.options().command() == null) {
            return null;
        }
        String command = Words.of(secret.options().mode());
        if (holding.inEnvironment()) {
            return "exec --env-file put %s in the app's environment, which no %s can change; set its change-mode to restart"
                    .formatted(secret.file(), command);
        }
        // The Agent reads KV v2 again at a fixed interval. Of any other kind, nothing says when it renders.
        boolean untimed = checks.stream()
                .anyMatch(check ->
                        check.kind() != CredentialCheck.Kind.KV2 && check.kind() != CredentialCheck.Kind.UNKNOWN);
        return untimed && rendersUnseen(secret, definition)
                ? "nothing shows when the Agent has rendered %s, so a %s could come too early; add the hook and %s"
                        .formatted(secret.name(), command, Key.FILE.label(secret.name()))
                : null;
    }

    /** Where no receipt will show the render, the time until which a reload could come before it. Null once it has passed. */
    static @Nullable Instant unseenRenderBy(
            SecretPolicy secret, List<Finding> stale, TaskDefinition definition, Instant now) {
        Instant renderBy = Times.earliest(stale, finding -> finding.due().renderBy());
        if (renderBy == null || secret.options().command() == null || !rendersUnseen(secret, definition)) {
            return null;
        }
        Instant withSkew = renderBy.plus(Times.SKEW);
        return now.isBefore(withSkew) ? withSkew : null;
    }

    private static boolean rendersUnseen(SecretPolicy secret, TaskDefinition definition) {
        return secret.file() == null && definition.hasAgent();
    }
}
