package io.leasewatch.core.source;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a source says now. Every time is on our clock, corrected for Vault's. */
public sealed interface Answer {
    /**
     * The source answered that there is no such thing.
     *
     * @param wholeMount whether Vault has no secrets engine at that path at all
     */
    record Absent(boolean wholeMount) implements Answer {
        public static Absent ofPath() {
            return new Absent(false);
        }
    }

    /**
     * The source gave no answer. The reason is safe to show.
     *
     * @param setUpGap true for a standing gap in leasewatch's own set-up, such as a right that it lacks on this one
     *     source. That says nothing about what a task can read. False for a fault, such as a seal or a rate limit
     * @param rateLimited whether a quota refused the question, so that it should be among the first next time
     */
    record Unreachable(String why, boolean setUpGap, boolean rateLimited) implements Answer {

        public static Unreachable byFault(String why) {
            return new Unreachable(why, false, false);
        }
    }

    /** The source exists, but its metadata does not show whether what a task holds is current. */
    record Untold(String why) implements Answer {}

    /** The reference names one fixed version, so a restart would change nothing. */
    record Pinned() implements Answer {}

    /**
     * The term of a lease or a token: when it was last renewed, and when it ends.
     *
     * @param seenAt when Vault said so; a renewal may have come since, so the term is judged as of then
     * @param startedAt the last renewal, or else the issue
     * @param usualGrant what a renewal grants below the ceiling, if Vault said
     * @param maxTtl the longest life from issue, if Vault said
     * @param maxTtlExact whether its role has been read, so that no lower limit than {@code maxTtl} can apply
     */
    record Term(
            Instant seenAt,
            Instant issuedAt,
            Instant startedAt,
            Instant expiresAt,
            boolean renewable,
            @Nullable Duration usualGrant,
            @Nullable Duration maxTtl,
            boolean maxTtlExact)
            implements Answer {
        public static Term of(
                Instant seenAt,
                Instant issuedAt,
                Instant startedAt,
                Instant expiresAt,
                boolean renewable,
                @Nullable Duration usualGrant,
                @Nullable Duration maxTtl) {
            return new Term(seenAt, issuedAt, startedAt, expiresAt, renewable, usualGrant, maxTtl, false);
        }

        /** Returns this term with the limit that its role sets. Null means that the role sets none. */
        public Term limitedTo(@Nullable Duration limit) {
            Duration least = limit == null || (maxTtl != null && maxTtl.compareTo(limit) < 0) ? maxTtl : limit;
            return new Term(seenAt, issuedAt, startedAt, expiresAt, renewable, usualGrant, least, true);
        }

        public Term unrenewable() {
            return new Term(seenAt, issuedAt, startedAt, expiresAt, false, usualGrant, maxTtl, maxTtlExact);
        }

        /** Vault goes on listing a lease whose revocation is failing, with an expiry in the past. */
        public boolean alive() {
            return expiresAt.isAfter(seenAt);
        }

        /** When this much of the grant has passed. */
        public Instant after(int percent) {
            return startedAt.plus(grant().multipliedBy(percent).dividedBy(100));
        }

        /** Whether Vault Agent would have renewed it by now. It does so by 75% of each grant. */
        public boolean late() {
            return seenAt.isAfter(after(80));
        }

        public Duration grant() {
            return Duration.between(startedAt, expiresAt);
        }
    }

    /**
     * KV v2 metadata.
     *
     * @param name the path without {@code data/}, which is the same for every spelling
     * @param versions those that Vault still lists, oldest first
     * @param seenAt when Vault was asked, if that was noted; a task may have read a later version since
     */
    record Kv2(
            String name,
            int current,
            List<Version> versions,
            @Nullable Instant seenAt) implements Answer {
        /** A standby may not have a new version yet, and Vault's clock is known only to a second. */
        private static final Duration REPLICATION_TIME = Duration.ofSeconds(5);

        /**
         * @param stamp its creation time on Vault's clock; numbers start again when a secret is removed and made anew
         * @param deletedAt may lie ahead
         */
        public record Version(
                int number,
                Instant stamp,
                Instant createdAt,
                @Nullable Instant deletedAt,
                boolean destroyed) {
            public String identity() {
                return number + "@" + stamp;
            }
        }

        /**
         * Returns whether Vault has lost a version: a task had read it when Vault answered, and it is later than
         * Vault's newest.
         */
        public boolean hasLost(int number, Instant stamp, Instant now) {
            return version(current)
                    .filter(newest -> number > current && stamp.isAfter(newest.stamp()))
                    .map(newest -> newest.createdAt().plus(Duration.between(newest.stamp(), stamp)))
                    .filter(written -> written.plus(REPLICATION_TIME).isBefore(seenAt == null ? now : seenAt))
                    .isPresent();
        }

        public Optional<Version> version(int number) {
            return versions.stream()
                    .filter(version -> version.number() == number)
                    .findFirst();
        }
    }

    /** A database or LDAP static role. The stamp is the last rotation on Vault's clock. */
    record Rotation(String name, Instant stamp, Instant rotatedAt) implements Answer {}

    /**
     * A path that issues leases or certificates. The limits are absent where they could not be read.
     *
     * @param maxTtlExact whether the role itself was read; otherwise {@code maxTtl} is only its mount's limit
     * @param certificateLeases whether each certificate has a lease, and so is revoked when its token ends
     * @param obstacle why the role can issue nothing now, with the fix
     * @param issuer the CA that signs its certificates
     */
    record Role(
            boolean certificates,
            @Nullable Duration defaultTtl,
            @Nullable Duration maxTtl,
            boolean maxTtlExact,
            boolean certificateLeases,
            @Nullable String obstacle,
            @Nullable Issuer issuer)
            implements Answer {
        /** @param refusesLongerLeaf false if it is known to issue a certificate that would otherwise outlast it */
        public record Issuer(Instant endsAt, boolean refusesLongerLeaf) {}
    }

    /**
     * The limits that a role of an auth method sets on its tokens.
     *
     * @param ttl what a login, and each renewal, grants
     * @param maxTtl the longest life from the login; absent for a periodic token
     */
    record AuthRole(Duration ttl, @Nullable Duration maxTtl, boolean batch) implements Answer {}

    /** This cluster does not know the lease. It is replicated, so the lease may be another cluster's, from the same mount. */
    record NotInThisCluster() implements Answer {}

    record Revocation(@Nullable Instant revokedAt) implements Answer {}

    /**
     * The current version of a source that does not always say when it became current. See {@link ChangeRecord}.
     *
     * @param keyId names the key of a digest; versions under different keys can't be compared
     * @param changedAt when this version became current at the earliest, if the source says
     * @param touchedAt the last edit of any kind, if the source says
     * @param doubtful whether that last edit may itself have made this version current
     * @param endsOldValue whether the value before stops working at the moment of a change
     */
    record Current(
            String name,
            String version,
            String keyId,
            @Nullable Instant changedAt,
            @Nullable Instant touchedAt,
            boolean doubtful,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean endsOldValue)
            implements Answer {}

    /** The source's name and current version, for the kinds that are polled between sweeps. */
    default Optional<Change> polled() {
        if (this instanceof Kv2 kv) {
            return kv.version(kv.current()).map(version -> new Change(kv.name(), version.identity()));
        }
        return this instanceof Rotation rotation
                ? Optional.of(new Change(rotation.name(), rotation.stamp().toString()))
                : Optional.empty();
    }
}
