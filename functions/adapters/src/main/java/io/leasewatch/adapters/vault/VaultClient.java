package io.leasewatch.adapters.vault;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.text.Json;
import io.leasewatch.core.text.Times;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Calls to Vault with a token, which is replaced when it ends. Any method may throw {@link io.leasewatch.core.Unavailable}. */
public final class VaultClient {
    /** Older Vaults deny an ended token in the same words as a missing right, so an old token is replaced on any denial. */
    private static final Duration SUSPECT_AFTER = Duration.ofMinutes(5);

    /** A token that is new, or has just worked, is not checked again for each optional right that it lacks. */
    private static final Duration TRUSTED_FOR = Duration.ofSeconds(5);

    private record Session(Login.Token token, Instant since) {}

    private final VaultHttp http;
    private final Login login;
    private final Clock clock;
    private @Nullable Session session;
    private volatile Instant seenAlive = Instant.EPOCH;

    VaultClient(VaultHttp http, Login login, Clock clock) {
        this.http = http;
        this.login = login;
        this.clock = clock;
    }

    /** Needs no token. It throws if Vault is sealed or can't be reached. */
    public Reply health() {
        return http.health();
    }

    /** Logs in, unless the present token has life left. */
    public void logIn() {
        session(null);
    }

    public Reply get(String path) {
        return withToken(token -> http.send(path, null, token));
    }

    public Reply post(String path, Object body) {
        return withToken(token -> http.send(path, body, token));
    }

    /** The names in a folder are under {@code keys}. An empty folder gives 404. */
    public Reply list(String folder) {
        return withToken(token -> http.list(folder, token));
    }

    Reply getWithoutToken(String path) {
        return http.send(path, null, null);
    }

    String namespace() {
        return http.namespace();
    }

    private Reply withToken(Function<String, Reply> call) {
        Session used = session(null);
        Reply reply = call.apply(used.token().value());
        if (reply.denied() && forgotten(used)) {
            reply = new Reply(403, Json.MAPPER.createObjectNode().put("errors", "invalid token"));
        }
        if (reply.status() == 403
                && (reply.says("invalid token")
                        || clock.instant().isAfter(used.since().plus(SUSPECT_AFTER)))) {
            Session next = session(used);
            return next.token().equals(used.token())
                    ? reply
                    : call.apply(next.token().value());
        }
        return reply;
    }

    /**
     * After a restore, Vault denies a token that it has forgotten in the same words as a missing right. Any live token
     * may list the mounts, which tells the two apart.
     */
    private boolean forgotten(Session used) {
        Instant now = clock.instant();
        if (now.isBefore(Times.max(used.since(), seenAlive).plus(TRUSTED_FOR))) {
            return false;
        }
        boolean alive =
                http.send("sys/internal/ui/mounts", null, used.token().value()).status() != 403;
        if (alive) {
            seenAlive = now;
        }
        return !alive;
    }

    /** Callers that find the same token ended share one new login. */
    private synchronized Session session(@Nullable Session refused) {
        Instant now = clock.instant();
        Session current = session;
        Duration life = current == null ? null : current.token().life();
        if (current == null
                || current.equals(refused)
                || (life != null
                        && now.isAfter(current.since().plus(life.multipliedBy(4).dividedBy(5))))) {
            try {
                current = new Session(login.logIn(http), now);
            } catch (Unavailable e) {
                throw new VaultHttp.Down(e.why());
            }
            session = current;
        }
        return current;
    }
}
