package io.leasewatch.core.rollout;

import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.judge.JudgedSecret;
import io.leasewatch.core.receipt.Render;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Change;
import io.leasewatch.core.source.Credential;
import io.leasewatch.core.text.Times;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Says which changes a remedy would bring into a service, and names them for people. */
public final class Changes {
    /** Stands for the source of a file that changed though none of its known sources did, as when it comes from Consul. */
    static final String UNKNOWN_SOURCE = "(unknown source)";

    /** The most changes that are tracked for one service. Services that read the same paths track the same ones. */
    public static final int MOST_TRACKED = 40;

    private Changes() {}

    /**
     * The changes to known sources that the secret lacks. While Vault can't be asked, a signal can still load a KV version
     * that the Agent has rendered, so the sources file says which.
     */
    static List<Change> ofKnownSources(JudgedSecret secret) {
        Render loaded = secret.holding().loaded();
        Render rendered = secret.holding().rendered();
        if (!secret.changes().isEmpty()
                || loaded == null
                || rendered == null
                || secret.findings().stream().noneMatch(Finding::sourceUnavailable)) {
            return secret.changes();
        }
        return rendered.knownOrigins().stream()
                .filter(origin -> origin instanceof Credential.Kv2
                        && !loaded.knownOrigins().contains(origin))
                .map(Credential.Kv2.class::cast)
                .map(Changes::of)
                .toList();
    }

    private static Change of(Credential.Kv2 kv) {
        return new Change(
                kv.path().replaceFirst("/data/", "/"),
                new Answer.Kv2.Version(kv.version(), kv.stamp(), kv.stamp(), null, false).identity());
    }

    /** Whether the secret comes from the change's source, and nothing shows that the process has that version or a later one. */
    static boolean mayLack(JudgedSecret secret, Change change) {
        List<Credential.Kv2> versions = secret.holding().held().stream()
                .filter(Credential.Kv2.class::isInstance)
                .map(Credential.Kv2.class::cast)
                .filter(kv -> of(kv).source().equals(change.source()))
                .toList();
        if (versions.isEmpty()) {
            return secret.checks().stream().anyMatch(check -> check.source().equals(change.source()));
        }
        Instant written =
                Instant.parse(change.version().substring(change.version().indexOf('@') + 1));
        return versions.stream().anyMatch(kv -> !kv.pinned() && kv.stamp().isBefore(written));
    }

    /** A KV v2 version is its number, an @ and its time. Other sources have a time alone. */
    static boolean isKv2(Change change) {
        return change.version().contains("@");
    }

    /** When the secret's file changed, if no known source explains that. */
    static Optional<Instant> unexplainedDrift(JudgedSecret secret) {
        Render loaded = secret.holding().loaded();
        Render rendered = secret.holding().rendered();
        if (loaded == null
                || rendered == null
                || !secret.changes().isEmpty()
                || !loaded.knownOrigins().equals(rendered.knownOrigins())) {
            return Optional.empty();
        }
        return secret.findings().stream()
                .filter(finding -> finding.reason() == Reason.RENDER_DRIFT
                        && !finding.due().reissued())
                .findFirst()
                .map(finding -> finding.due().changedAt());
    }

    /** For example, "version 3 of secret/app". */
    public static String describe(Change change) {
        if (change.source().equals(UNKNOWN_SOURCE)) {
            return "the files that changed at " + Times.format(Instant.parse(change.version()));
        }
        return isKv2(change)
                ? "version " + change.version().substring(0, change.version().indexOf('@')) + " of " + change.source()
                : change.source() + " as of " + change.version();
    }
}
