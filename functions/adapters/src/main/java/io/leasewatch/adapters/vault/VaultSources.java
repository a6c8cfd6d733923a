package io.leasewatch.adapters.vault;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Cache;
import io.leasewatch.adapters.Caches;
import io.leasewatch.adapters.SetUpGap;
import io.leasewatch.core.Unavailable;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.LeaseId;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.source.Sources;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Answers a sweep's questions from Vault, and stops asking once Vault as a whole is not answering. */
public final class VaultSources implements Sources {
    /** Vault gives its time in whole seconds. */
    private static final Duration CLOCKS_AGREE = Duration.ofSeconds(1);

    private static final int MOST_FAILURES_IN_A_ROW = 5;
    private static final Pattern ISSUES = Pattern.compile("(.+)/(?:issue|sign|sign-verbatim)/[^/]+");

    private final @Nullable VaultClient vault;
    private final @Nullable Mounts mounts;
    private final @Nullable Listings listings;
    private final @Nullable Supplier<String> kv1Key;
    private final Clock clock;
    private final Cache<String, String> authRoleIds;
    private final Cache<Question, Answer> authRoleLimits;

    /**
     * @param vault absent if none is configured
     * @param kv1Key absent unless KV v1 was opted in to
     */
    public VaultSources(@Nullable VaultClient vault, @Nullable Supplier<String> kv1Key, Clock clock) {
        this.vault = vault;
        this.mounts = vault == null ? null : new Mounts(vault, clock);
        this.listings = vault == null ? null : new Listings(vault, clock);
        this.kv1Key = kv1Key;
        this.clock = clock;
        // A role that is deleted and made again has a new id under the same name.
        this.authRoleIds = Caches.expiring(Duration.ofHours(1), clock);
        // Roles seldom change, and each read is two entries in Vault's log.
        this.authRoleLimits = Caches.expiring(Duration.ofMinutes(15), clock);
    }

    @Override
    public Reader open() {
        return vault == null || mounts == null
                ? unconfigured("no Vault is configured; set VAULT_ADDR (in a stack, VaultAddress)")
                : new Asking(vault, mounts);
    }

    /** Answers every question with this reason. */
    public static Reader unconfigured(String why) {
        return new Unconfigured(why);
    }

    private record Unconfigured(String why) implements Reader {
        @Override
        public void expect(Collection<Question> questions) {}

        @Override
        public Optional<Set<LeaseId>> leasesFrom(String path) {
            return Optional.empty();
        }

        @Override
        public Optional<String> vaultIdentity() {
            return Optional.empty();
        }

        @Override
        public Answer ask(Question question) {
            return new Answer.Unreachable(why, true, false);
        }
    }

    private final class Asking implements Reader {
        private final VaultClient client;
        private final AuthRoles authRoles;
        private final Terms terms;

        private volatile boolean replicated;
        private final Paths paths;
        private final AtomicInteger failures = new AtomicInteger();
        private volatile Duration shift = Duration.ZERO;
        private volatile @Nullable Answer down;

        Asking(VaultClient client, Mounts known) {
            this.client = client;

            this.authRoles = new AuthRoles(client, authRoleIds);
            this.terms = new Terms(client, authRoles, clock);
            this.paths = new Paths(client, known, kv1Key, () -> shift, clock);
        }

        /** A Vault that can't say who it is answers nothing else either. */
        @Override
        public Optional<String> vaultIdentity() {
            try {
                Instant asked = clock.instant();
                JsonNode health = client.health().body();
                Instant answered = clock.instant();
                if (!health.hasNonNull("cluster_id") || !health.hasNonNull("server_time_utc")) {
                    throw new Unavailable("what answers at VAULT_ADDR is not Vault; correct the address");
                }
                Instant onVault = Instant.ofEpochSecond(
                                health.path("server_time_utc").asLong())
                        .plusMillis(500);
                if (onVault.isBefore(asked.minus(CLOCKS_AGREE)) || onVault.isAfter(answered.plus(CLOCKS_AGREE))) {
                    shift = Duration.between(onVault, answered);
                }
                replicated = Set.of("primary", "secondary")
                        .contains(health.path("replication_performance_mode").asText());
                client.logIn();
                return Optional.of(health.path("cluster_id").asText() + "/" + client.namespace());
            } catch (Unavailable e) {
                down = Answer.Unreachable.byFault(e.why());
                return Optional.empty();
            }
        }

        @Override
        public Answer ask(Question question) {
            Answer given = down;
            if (given != null) {
                return given;
            }
            try {
                Answer answer = lookUp(question);
                failures.set(0);
                return answer;
            } catch (Unavailable e) {
                Answer unreachable = SetUpGap.answerFor(e);
                if (e instanceof VaultHttp.Down && failures.incrementAndGet() >= MOST_FAILURES_IN_A_ROW) {
                    down = unreachable;
                }
                return unreachable;
            }
        }

        /** Vault has no call that answers several questions. */
        @Override
        public void expect(Collection<Question> questions) {}

        /** A list that fails says nothing about Vault as a whole: it may only be long. */
        @Override
        public Optional<Set<LeaseId>> leasesFrom(String path) {
            return down != null || listings == null ? Optional.empty() : listings.from(path);
        }

        private Answer lookUp(Question question) {
            if (question instanceof Question.OfLease lease) {
                Answer answer = terms.lease(lease.lease());
                return replicated && answer instanceof Answer.Absent ? new Answer.NotInThisCluster() : answer;
            }
            if (question instanceof Question.OfAuthRole role) {
                return limitsOf(role);
            }
            if (question instanceof Question.OfToken token) {
                return terms.token(token.accessor());
            }
            if (question instanceof Question.OfCertificate certificate) {
                return revocation(certificate);
            }
            return paths.at(((Question.AtPath) question).path());
        }

        private Answer limitsOf(Question.OfAuthRole role) {
            Answer answer = authRoleLimits.getIfPresent(role);
            if (answer == null) {
                answer = authRoles.role(role);
                if (answer instanceof Answer.AuthRole) {
                    authRoleLimits.put(role, answer);
                }
            }
            return answer;
        }

        /** Asked without our token, so that a path from a receipt can reach only what is public. */
        private Answer revocation(Question.OfCertificate certificate) {
            Matcher issuer = ISSUES.matcher(certificate.path());
            if (!issuer.matches()) {
                return new Answer.Untold("it is no path that issues certificates; write it like pki/issue/ROLE");
            }
            String mount = paths.pkiMount(issuer.group(1));
            Reply reply = client.getWithoutToken(mount + "/cert/" + certificate.serial());
            if (reply.status() == 404) {
                return Answer.Absent.ofPath();
            }
            if (!reply.ok()) {
                throw new Unavailable("Vault answered " + reply.status() + "; check that " + mount + " is a PKI mount");
            }
            long revoked = reply.data().path("revocation_time").asLong();
            return new Answer.Revocation(
                    revoked > 0 ? Instant.ofEpochSecond(revoked).plus(shift) : null);
        }
    }
}
