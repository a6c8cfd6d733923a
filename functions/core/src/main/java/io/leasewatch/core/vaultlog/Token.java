package io.leasewatch.core.vaultlog;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.time.Instant;

/**
 * What the log shows of one token's term, on Vault's clock. It is stored by its field names.
 *
 * @param ttl the seconds that its login granted
 * @param grantedAt its last renewal, or else its login
 * @param grant the seconds that were granted then
 * @param batch whether it is a batch token, to whose end Vault cuts each of its leases
 */
public record Token(
        Instant issuedAt,
        long ttl,
        Instant grantedAt,
        long grant,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean batch) {
    /** Some clients renew a token as soon as they have it, which shows nothing of what they do later. */
    private static final Duration AT_LOGIN = Duration.ofSeconds(2);

    public Instant end() {
        return grantedAt.plusSeconds(grant);
    }

    public boolean renewed() {
        return grantedAt.isAfter(issuedAt.plus(AT_LOGIN));
    }

    Token and(Token other) {
        Token last = other.grantedAt.isAfter(grantedAt) ? other : this;
        return new Token(
                Times.min(issuedAt, other.issuedAt),
                Math.max(ttl, other.ttl),
                last.grantedAt,
                last.grant,
                batch || other.batch);
    }
}
