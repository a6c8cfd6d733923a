package io.leasewatch.core.leak;

import io.leasewatch.core.compare.JudgedCredential;
import io.leasewatch.core.compare.Provenance;
import io.leasewatch.core.holding.Evidence;
import io.leasewatch.core.holding.HeldCredential;
import io.leasewatch.core.judge.JudgedSecret;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.source.Credential;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.text.Words;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One credential of a task, as a list of holders shows it.
 *
 * @param secret absent if it is not watched, so that no sweep would act for it
 */
record TaskCredential(JudgedCredential credential, @Nullable JudgedSecret secret) {
    /** A path that only an ignored label names is a guess, so it is left out where anything else shows that source. */
    static List<TaskCredential> of(JudgedTask task) {
        List<TaskCredential> all = new ArrayList<>();
        task.secrets()
                .forEach(secret -> secret.credentials().stream()
                        .filter(each -> each.held().credential().hasASource())
                        .sorted(Comparator.comparing(JudgedCredential::takenAt))
                        .forEach(each -> all.add(new TaskCredential(each, secret))));
        for (JudgedCredential other : task.unwatched()) {
            if (other.held().seenIn() != HeldCredential.SeenIn.LABEL
                    || all.stream().noneMatch(known -> known.credential.source().equals(other.source()))) {
                all.add(new TaskCredential(other, null));
            }
        }
        all.removeIf(each -> each.credential.held().credential() instanceof Credential.Missed);
        return all;
    }

    HoldersReport.Held report() {
        return new HoldersReport.Held(
                secret == null ? null : secret.policy().name(),
                Words.of(credential.check().kind()),
                credential.source(),
                words(),
                credential.version(),
                serial(),
                credential.takenAt().truncatedTo(ChronoUnit.SECONDS),
                credential.is(Provenance.Currency.CURRENT),
                Words.of(secret == null ? Evidence.INFERRED : credential.held().evidence(secret.holding())),
                Words.of(credential.held().seenIn()));
    }

    private @Nullable String serial() {
        return credential.held().credential() instanceof Credential.Certificate certificate
                        && !certificate.serial().isEmpty()
                ? certificate.serial()
                : null;
    }

    private String words() {
        Provenance known = credential.provenance();
        boolean pinned = credential.is(Provenance.Currency.PINNED);
        if (known.version() != null) {
            return "version " + known.version()
                    + (pinned ? ", pinned" : credential.version() == null ? " or later" : "");
        }
        if (credential.held().credential() instanceof Credential.Undated) {
            return "a value with no lease";
        }
        return switch (credential.check().kind()) {
            case LEASE -> known.issuedAt() == null ? "lease" : "lease of " + Times.format(known.issuedAt());
            case CERTIFICATE -> serial() == null ? "certificate" : "serial " + serial();
            case KV2 -> "an unknown version";
            case STATIC_ROLE ->
                known.writtenAt() == null ? "an earlier password" : "password of " + Times.format(known.writtenAt());
            case KV1, INJECTED, UNKNOWN ->
                pinned ? "a pinned version" : "value of " + Times.format(credential.takenAt());
        };
    }
}
