package io.leasewatch.core.audit;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.leasewatch.core.scan.Place;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One judged task.
 *
 * @param service absent for a standalone task
 * @param optedIn false for a task that is judged only for its injected secrets, and is never acted on
 * @param atRisk whether its remedy is held back although its deadline is near, or has been held back for a long time
 * @param warnings what will go wrong when it turns stale, and what is wrong with how it is watched
 * @param ignored its secrets that are not watched by choice, each as {@code CONTAINER/NAME}
 * @param vaultLog {@code covered}, or why Vault's audit log does not cover it; absent unless the log is used
 * @param owner the value of the owner tag of its service, or of a standalone task itself; absent if it has none
 * @param usesVault whether its task definition shows a Vault Agent or another client of Vault
 * @param restart absent if leasewatch would never restart it
 */
public record TaskReport(
        String cluster,
        @Nullable String service,
        String taskArn,
        Instant createdAt,
        boolean optedIn,
        String verdict,
        boolean atRisk,
        List<FindingReport> findings,
        PlanReport plan,
        List<SecretReport> secrets,
        List<String> warnings,
        List<String> ignored,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String vaultLog,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String owner,
        boolean usesVault,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable RestartReport restart)
        implements Place.OfTask {

    public record FindingReport(
            String secret,
            String reason,
            String evidence,
            @Nullable Instant deadline,
            @Nullable Instant actBy,
            String detail) {}

    /** With an action and no {@code heldBy}, the next sweep acts. The rest describes the hold. */
    public record PlanReport(
            String action,
            @Nullable String heldBy,
            @Nullable Instant until,
            @Nullable String why,
            @Nullable String advice,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean observeMode,
            @Nullable String command) {}

    /** The kind of restart that it gets when it needs one. */
    public record RestartReport(String action, String why) {}

    /**
     * The evidence on one secret, fresh or not.
     *
     * @param depth how deep the check went
     * @param unchecked what could be wrong with it unseen
     * @param sidecar whether ECS injects it into a sidecar, and not into the app
     * @param outsideVault whether ECS injects it and no label names a Vault path, or its label says {@code sources=none}
     */
    public record SecretReport(
            String name,
            String container,
            String verdict,
            String evidence,
            @Nullable String file,
            @Nullable RenderReport rendered,
            @Nullable RenderReport loaded,
            List<SourceReport> sources,
            String depth,
            List<String> unchecked,
            boolean sidecar,
            boolean outsideVault,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean tokenEndUnknown) {}

    /** The start of a salted digest, which can be compared only within its task. */
    public record RenderReport(String digest, Instant at) {}

    /**
     * One credential compared with its source.
     *
     * @param expiresAt when the credential ends if nobody renews it
     * @param ceiling when it ends even if it is renewed
     */
    public record SourceReport(
            String kind,
            String source,
            String state,
            String held,
            @Nullable Instant expiresAt,
            @Nullable Instant ceiling) {}
}
