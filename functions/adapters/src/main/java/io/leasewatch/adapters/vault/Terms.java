package io.leasewatch.adapters.vault;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.adapters.SetUpGap;
import io.leasewatch.core.source.Accessor;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.LeaseId;
import io.leasewatch.core.text.Times;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Looks up leases and tokens, and puts their times on our clock by Vault's relative TTL. */
final class Terms {
    /** Vault rounds the time to a second and then cuts the TTL down to one, so it is this far off with true clocks. */
    private static final Duration ROUNDING = Duration.ofMillis(1600);

    private final VaultClient vault;
    private final AuthRoles authRoles;
    private final Clock clock;
    private volatile @Nullable Answer tokensDenied;

    Terms(VaultClient vault, AuthRoles authRoles, Clock clock) {
        this.authRoles = authRoles;
        this.vault = vault;
        this.clock = clock;
    }

    Answer lease(LeaseId id) {
        Instant asked = clock.instant();
        Reply reply = vault.post("sys/leases/lookup", Map.of("lease_id", id.value()));
        if (reply.status() == 400 && reply.says("invalid lease")) {
            return Answer.Absent.ofPath();
        }
        if (!reply.ok()) {
            throw reply.refusal("update", "sys/leases/lookup");
        }
        return term(reply.data(), asked, clock.instant());
    }

    /** This right is optional, so one denial spares the sweep the rest. */
    Answer token(Accessor accessor) {
        Answer denied = tokensDenied;
        if (denied != null) {
            return denied;
        }
        Instant asked = clock.instant();
        Reply reply = vault.post("auth/token/lookup-accessor", Map.of("accessor", accessor.value()));
        if (reply.says("invalid accessor")) {
            return Answer.Absent.ofPath();
        }
        if (reply.ok()) {
            Answer answer = term(reply.data(), asked, clock.instant());
            return answer instanceof Answer.Term term ? authRoles.limit(term, reply.data()) : answer;
        }
        Answer refused = SetUpGap.answerFor(reply.refusal("update", "auth/token/lookup-accessor"));
        if (reply.denied()) {
            tokensDenied = refused;
        }
        return refused;
    }

    static Answer term(JsonNode data, Instant asked, Instant answered) {
        Instant expires = Fields.optionalTime(data, "expire_time");
        if (expires == null) {
            return new Answer.Pinned();
        }
        long ttl = data.path("ttl").asLong();
        boolean renewable = data.path("renewable").asBoolean();
        // When the clocks agree as closely as the TTL can show, Vault's own times are the more exact.
        Instant onVault = expires.minusSeconds(ttl);
        boolean agree = onVault.isAfter(asked.minus(ROUNDING)) && onVault.isBefore(answered.plus(ROUNDING));
        Duration shift = agree ? Duration.ZERO : Duration.between(onVault.minusMillis(500), answered);
        Instant issued = Fields.time(data, "issue_time").plus(shift);
        Instant renewed = Fields.optionalTime(data, "last_renewal");
        // A lease whose revocation is queued, or keeps failing, is still listed.
        boolean over = ttl < 0 || (ttl == 0 && !renewable);
        Duration period = Fields.seconds(data, "period");
        return Answer.Term.of(
                asked,
                issued,
                renewed == null ? issued : renewed.plus(shift),
                over ? Times.min(expires.plus(shift), asked) : expires.plus(shift),
                renewable,
                period != null ? period : Fields.seconds(data, "creation_ttl"),
                Fields.seconds(data, "explicit_max_ttl"));
    }
}
