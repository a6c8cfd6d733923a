package io.leasewatch.core.world;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.LeaseId;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.source.Sources;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The sources. */
public final class Vault implements Sources, Sources.Reader {
    private static final String TOKEN = "accessor";

    public Duration leaseTtl = ofMinutes(30);
    public Duration maxTtl = ofHours(24);
    public Duration certificateLife = ofDays(30);

    /** The cluster that the watchdog reaches. Any but the first knows none of the leases. */
    public String identity = "primary";

    /** How far Vault's own clock, which its stamps show, is ahead. */
    public Duration clockAhead = ofHours(2);

    public int questions;

    /** Whether the watchdog may list leases. */
    public boolean listable;

    /** Whether receipts name a token for each lease. Unless its service has an auth role, that is renewed with the lease, and ends with it at the latest. */
    public boolean tokens;

    /** The longest life of a token, if that is shorter than its lease's. */
    public Duration tokenMaxTtl;

    public int leaseLookups;
    public int tokenLookups;
    public int lists;

    private final Timeline time;
    private final AuditLog log;
    private final Consumer<Secret> written;
    private final Map<String, Secret> secrets = new HashMap<>();
    private final Map<Secret, List<Value>> versions = new HashMap<>();
    private final Map<String, Value> synced = new HashMap<>();
    private final List<Value> minted = new ArrayList<>();
    private final Set<String> denied = new HashSet<>();
    private final Set<Value> forgotten = new HashSet<>();
    private final List<Value> leases = new ArrayList<>();
    private final Set<Value> irrevocable = new HashSet<>();
    private final Map<String, AuthRole> authRoles = new HashMap<>();
    private final Map<Value, AuthRole> logins = new HashMap<>();
    private Instant sealedAt;

    Vault(Timeline time, AuditLog log, Consumer<Secret> written) {
        this.log = log;
        this.time = time;
        this.written = written;
    }

    void mount(Secret secret) {
        if (secrets.putIfAbsent(secret.path(), secret) == null && !secret.minted()) {
            var first = new Value(1, time.now().minus(ofDays(1)), false, null, null);
            versions.put(secret, new ArrayList<>(List.of(first)));
            synced.put(secret.path(), first);
        }
    }

    public void write(Secret secret) {
        write(secret, false);
    }

    public void writeBad(Secret secret) {
        write(secret, true);
    }

    private void write(Secret secret, boolean bad) {
        List<Value> all = versions.get(secret);
        all.add(new Value(all.size() + 1, time.now(), bad, null, null));
        time.note(secret, "is written, version " + all.size() + (bad ? ", which is bad" : ""));
        log.write(secret, current(secret));
        written.accept(secret);
    }

    /** Writes a version that gives every file the content that it has: with the same data, or else with a change to a key that no template uses. */
    public void rewrite(Secret secret, boolean sameData) {
        Value before = current(secret);
        var next = new Value(before.number + 1, time.now(), before.bad, null, null);
        next.content = before.content;
        next.data = sameData ? before.data : next.data;
        versions.get(secret).add(next);
        time.note(
                secret,
                "is written, version " + next.number + (sameData ? ", with the same data" : ", in an unused key"));
        log.write(secret, next);
        written.accept(secret);
    }

    public void sync(Secret secret) {
        time.note(secret, "is synced");
        synced.put(secret.path(), new Value(current(secret).number, time.now(), false, null, null));
    }

    public void delete(Secret secret) {
        time.note(secret, "is deleted");
        log.deletion(secret);
        if (current(secret).deletedAt == null) {
            current(secret).deletedAt = time.now();
        }
    }

    /** The watchdog loses its right to ask about it. Tasks still read it. */
    public void deny(Secret secret) {
        denied.add(secret.path());
    }

    /** Restores a snapshot of that time: later versions are lost, and later leases forgotten. */
    public void restore(Instant snapshot) {
        time.note("Vault", "is restored from a snapshot");
        versions.values().forEach(all -> all.removeIf(version -> version.createdAt.isAfter(snapshot)));
        minted.stream().filter(lease -> lease.createdAt.isAfter(snapshot)).forEach(forgotten::add);
    }

    /** The engine can't revoke it, so once it has ended Vault goes on listing it, with an expiry in the past. */
    public void failToRevoke(Value lease) {
        irrevocable.add(lease);
    }

    public void seal() {
        time.note("Vault", "is sealed");
        sealedAt = sealedAt == null ? time.now() : sealedAt;
    }

    public void unseal() {
        time.note("Vault", "is unsealed");
        sealedAt = null;
    }

    public Value current(Secret secret) {
        List<Value> all = versions.get(secret);
        return all.get(all.size() - 1);
    }

    /** Since when nobody has been able to read it; absent if they can. */
    public Instant unreadableSince(Secret secret) {
        return sealedAt != null || secret.minted() ? sealedAt : current(secret).deletedAt;
    }

    /** What a new task would get of a stored secret. */
    public Value newest(Secret secret) {
        return secret.kind() == Secret.Kind.INJECTED ? synced.get(secret.path()) : current(secret);
    }

    public List<Value> versionsAfter(Secret secret, Value version) {
        return versions.get(secret).stream()
                .filter(each -> each.number > version.number)
                .toList();
    }

    Value logIn(AuthRole role) {
        var token = new Value(minted.size(), time.now(), false, time.now().plus(role.maxTtl()), role.ttl());
        minted.add(token);
        logins.put(token, role);
        authRoles.put(role.name(), role);
        return token;
    }

    boolean isToken(Value value) {
        return logins.containsKey(value);
    }

    Value read(Secret secret) {
        return read(secret, null);
    }

    /** @param token absent for a service with no auth role */
    Value read(Secret secret, Value token) {
        if (!secret.minted()) {
            return newest(secret);
        }
        boolean lease = secret.kind() == Secret.Kind.LEASE;
        Instant now = time.now();
        var value = new Value(
                minted.size(), now, false, now.plus(lease ? maxTtl : certificateLife), lease ? leaseTtl : null);
        minted.add(value);
        if (lease) {
            leases.add(value);
            value.token = token;
            value.accessor = tokens ? TOKEN + (token == null ? value : token).number : token == null ? null : "-";
        }
        return value;
    }

    Value first(Secret secret) {
        return versions.get(secret).get(0);
    }

    /** What a template writes in the sources file. */
    List<String> sourceLines(Spec spec, Secret secret, Value value) {
        if (sourceLine(secret, value).isEmpty()) {
            return List.of();
        }
        List<String> lines = new ArrayList<>(List.of(sourceLine(secret, value)));
        if (value.token != null && !tokens) {
            lines.add("login " + spec.authRole.path());
        }
        if (spec.namesItsAgent) {
            lines.add(spec.agent == Spec.Agent.RUNS ? "agent every " + Spec.AGENT_INTERVAL.toSeconds() : "agent once");
        }
        return lines;
    }

    private String sourceLine(Secret secret, Value value) {
        String path = secret.path();
        return switch (secret.kind()) {
            case LEASE -> "lease " + path + "/" + value.number + (value.accessor == null ? "" : " " + value.accessor);
            case CERTIFICATE -> "cert %s %08d %d".formatted(path, value.number, value.ceiling.getEpochSecond());
            case KV2 -> "kv2 " + path + " " + value.number + " " + stamp(value);
            case KV1 -> "kv1 " + path;
            case INJECTED, CONSUL -> "";
        };
    }

    private Instant stamp(Value value) {
        return value.createdAt.plus(clockAhead);
    }

    @Override
    public Reader open() {
        return this;
    }

    @Override
    public Optional<String> vaultIdentity() {
        return sealedAt == null ? Optional.of(identity) : Optional.empty();
    }

    @Override
    public void expect(Collection<Question> questions) {}

    @Override
    public Answer ask(Question question) {
        questions++;
        if (question instanceof Question.OfInjected injected) {
            Value copy = synced.get(injected.valueFrom().substring("copy:".length()));
            return new Answer.Current(
                    injected.valueFrom(), "v" + copy.number, "", copy.createdAt, copy.createdAt, false, false);
        }
        if (sealedAt != null) {
            return Answer.Unreachable.byFault("Vault is sealed");
        }
        if (question instanceof Question.OfToken token) {
            tokenLookups++;
            Value value = minted.get(Integer.parseInt(token.accessor().value().substring(TOKEN.length())));
            Duration limit = isToken(value) ? logins.get(value).maxTtl() : tokenMaxTtl;
            Answer answer = term(value);
            return answer instanceof Answer.Term term && limit != null ? term.limitedTo(limit) : answer;
        }
        if (question instanceof Question.OfAuthRole asked) {
            AuthRole role = authRoles.get(
                    asked.id() != null
                            ? asked.id()
                            : asked.path().substring(asked.path().lastIndexOf('/') + 1));
            return new Answer.AuthRole(role.ttl(), role.maxTtl(), false);
        }
        if (question instanceof Question.OfLease lease) {
            leaseLookups++;
            return term(minted.get(Integer.parseInt(
                    lease.lease().value().substring(lease.lease().path().length() + 1))));
        }
        if (question instanceof Question.OfCertificate certificate) {
            return new Answer.Revocation(
                    minted.get(Integer.parseInt(certificate.serial().replace(":", ""))).revokedAt);
        }
        Secret secret = secrets.get(((Question.AtPath) question).path().replace("secret/data/", "secret/"));
        return secret == null ? Answer.Absent.ofPath() : at(secret);
    }

    @Override
    public Optional<Set<LeaseId>> leasesFrom(String path) {
        if (sealedAt != null) {
            throw new Unavailable("Vault is sealed");
        }
        if (!listable) {
            return Optional.empty();
        }
        lists++;
        return Optional.of(leases.stream()
                .filter(this::knows)
                .map(lease -> new LeaseId(Secret.DB.path() + "/" + lease.number))
                .filter(lease -> lease.path().equals(path))
                .collect(Collectors.toSet()));
    }

    private boolean knows(Value lease) {
        return (!lease.dead(time.now()) || irrevocable.contains(lease))
                && !forgotten.contains(lease)
                && identity.equals("primary");
    }

    private Answer term(Value lease) {
        Instant now = time.now();
        return !knows(lease)
                ? Answer.Absent.ofPath()
                : Answer.Term.of(now, lease.createdAt, lease.renewedAt(now), lease.ownEnd(now), true, null, null);
    }

    private Answer at(Secret secret) {
        if (denied.contains(secret.path())) {
            return new Answer.Unreachable("Vault denies it", true, false);
        }
        return switch (secret.kind()) {
            case LEASE -> new Answer.Role(false, leaseTtl, maxTtl, false, false, null, null);
            case CERTIFICATE -> new Answer.Role(true, certificateLife, certificateLife, false, false, null, null);
            case KV1 ->
                new Answer.Current(secret.path(), "v" + current(secret).number, "key", null, null, false, false);
            case CONSUL -> Answer.Absent.ofPath();
            case KV2, INJECTED ->
                new Answer.Kv2(
                        secret.path(),
                        current(secret).number,
                        versions.get(secret).stream()
                                .map(each -> new Answer.Kv2.Version(
                                        each.number, stamp(each), each.createdAt, each.deletedAt, false))
                                .toList(),
                        null);
        };
    }
}
