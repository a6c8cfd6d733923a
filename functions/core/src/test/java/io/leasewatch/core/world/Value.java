package io.leasewatch.core.world;

import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** One version of a stored secret, or one lease, certificate or token. */
public final class Value {
    public final int number;
    public final Instant createdAt;

    /** An app that reads it crashes. */
    public final boolean bad;

    /** Its max_ttl, or the certificate's end. Absent for a stored secret. */
    public final Instant ceiling;

    private final Duration ttl;
    /** The number of the first version that has the same data, and of the first that has the same in the keys that templates use. */
    int data;

    int content;

    /** What a receipt names as the accessor of a lease's token. */
    String accessor;

    Value token;
    Instant revokedAt;
    Instant abandonedAt;
    Instant deletedAt;

    Value(int number, Instant createdAt, boolean bad, Instant ceiling, Duration ttl) {
        this.number = number;
        this.createdAt = createdAt;
        this.bad = bad;
        this.ceiling = ceiling;
        this.ttl = ttl;
        this.data = number;
        this.content = number;
    }

    /** Whether an earlier version had its content. */
    public boolean repeats() {
        return content != number;
    }

    public boolean sameData(Value other) {
        return data == other.data;
    }

    /** Whether a task that has one of these values of a secret would gain nothing from the other. */
    public boolean sameContent(Value other) {
        return content == other.content;
    }

    /** The token that a lease ends with; absent unless its service has an auth role. */
    public Value token() {
        return token;
    }

    public List<Value> withItsToken() {
        return token == null ? List.of(this) : List.of(this, token);
    }

    /** Whether nobody renews it any more. */
    public boolean abandoned() {
        return abandonedAt != null;
    }

    public Instant revokedAt() {
        return revokedAt;
    }

    Duration renewalPeriod() {
        return Duration.ofSeconds(ttl.toSeconds() * 2 / 3);
    }

    /** What a login or a renewal grants at this time. */
    Duration grant(Instant at) {
        return Times.min(ttl, Duration.between(at, ceiling));
    }

    /** The Agent renews at two thirds of each grant, for as long as it has the lease. */
    Instant renewedAt(Instant now) {
        long period = renewalPeriod().toSeconds();
        long cared = (abandonedAt == null ? now : abandonedAt).getEpochSecond() - createdAt.getEpochSecond();
        long renewable = ceiling.getEpochSecond() - createdAt.getEpochSecond() - 1;
        return createdAt.plusSeconds(Math.min(cared, renewable) / period * period);
    }

    /** When it ends, or ended, as things stand now. */
    public Instant end(Instant now) {
        return token == null ? ownEnd(now) : Times.min(ownEnd(now), token.end(now));
    }

    /** The same if its token lasts, which is what a lookup of a lease shows. */
    public Instant ownEnd(Instant now) {
        if (revokedAt != null || ttl == null) {
            return revokedAt != null ? revokedAt : ceiling;
        }
        Instant term = renewedAt(now).plus(ttl);
        return term.isBefore(ceiling) ? term : ceiling;
    }

    public boolean dead(Instant now) {
        return ceiling != null && !now.isBefore(end(now));
    }

    public String digest() {
        return "d16e57d16e57d16e" + content;
    }
}
