package io.leasewatch.core.vaultlog;

import io.leasewatch.core.source.VaultPath;
import io.leasewatch.core.text.Times;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Takes the lines of a log in any order. Its memory grows with the tasks and the paths, and not with the lines. One
 * thread adds lines; after that, any may read.
 */
public final class LogReducer implements VaultLog {
    /** Other sessions, such as a person's or those of leasewatch's own functions, are not kept. */
    private static final Pattern TASK_ID = Pattern.compile("[0-9a-f]{32}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");

    private final String namespace;
    private final Map<TaskKey, TaskLog> tasks = new HashMap<>();
    private final Map<String, KvHistory> secrets = new HashMap<>();
    private final Map<String, String> mountOfVaultRole = new HashMap<>();
    private final LoggedChanges changes = new LoggedChanges();
    private @Nullable Instant begins;
    /** A time in UTC whose text sorts after this can't be earlier than {@link #begins}. */
    private @Nullable String afterTheBeginning;

    /** The time of the newest response. */
    private @Nullable Instant ends;

    private @Nullable Consumer<LoggedRead> listener;
    private String lastToken = "";
    private @Nullable String lastTokenDigest;
    private long entries;
    private long skipped;
    private long cut;

    /** @param namespace the Vault namespace that leasewatch asks; empty for the root */
    public LogReducer(String namespace) {
        String trimmed = namespace.replaceAll("^/+|/+$", "");
        this.namespace = trimmed.isEmpty() || trimmed.equals("root") ? "" : trimmed + "/";
    }

    /** Tells the listener of every later read in this namespace, whoever made it. */
    public void onRead(Consumer<LoggedRead> listener) {
        this.listener = listener;
    }

    public void add(String line) {
        byte[] bytes = line.getBytes(StandardCharsets.UTF_8);
        add(bytes, 0, bytes.length);
    }

    /** Adds one line of UTF-8. A line that has no entry is counted, unless it is blank. */
    public void add(byte[] bytes, int from, int to) {
        long before = entries;
        EntryParser.Found found = EntryParser.parse(bytes, from, to);
        found.entries().forEach(this::add);
        found.broken().forEach(this::addCut);
        if (entries == before && IntStream.range(from, to).anyMatch(i -> (bytes[i] & 0xff) > ' ')) {
            skipped++;
        }
    }

    /** Adds a line that is too long to read, by its start. */
    public void addStartOf(byte[] bytes) {
        addCut(new String(bytes, 0, Math.min(bytes.length, CutEntry.START), StandardCharsets.UTF_8));
    }

    /** What the entry gave is not known, so its task is no longer covered. */
    private void addCut(String text) {
        CutEntry.of(text).ifPresent(entry -> {
            cut++;
            addSession(entry.account(), Session.empty(entry.displayName(), "").cutShort());
        });
    }

    private void add(Entry entry) {
        boolean response = entry.type.equals("response");
        // A request can only show that the log begins earlier, and times are slow to parse.
        if (!response
                && afterTheBeginning != null
                && entry.time.endsWith("Z")
                && entry.time.compareTo(afterTheBeginning) > 0) {
            entries++;
            return;
        }
        Instant at = Responses.time(entry.time);
        if (at == null) {
            return;
        }
        entries++;
        if (begins == null || at.isBefore(begins)) {
            begins = at;
            afterTheBeginning = at.truncatedTo(ChronoUnit.SECONDS).toString();
        }
        if (!response) {
            return;
        }
        ends = ends == null ? at : Times.max(ends, at);
        String path =
                entry.path.startsWith(entry.namespace) ? entry.path.substring(entry.namespace.length()) : entry.path;
        changes.add(entry, path);
        if (entry.failed) {
            return;
        }
        if (entry.mountType.equals("aws") && entry.issuesToken && path.startsWith("auth/") && path.endsWith("/login")) {
            addLogin(entry, path, at);
            return;
        }
        if (path.equals("auth/token/renew-self")) {
            addSession(entry.account, sessionOf(entry).with(tokenOf(entry), Responses.granted(entry, at, false)));
            return;
        }
        boolean here = entry.namespace.equals(namespace);
        Read read = entry.account.isEmpty() && !Responses.isKv(entry) && listener == null
                ? null
                : Responses.read(entry, path, at);
        if (here) {
            addVersion(entry, path, read, at);
        }
        if (read != null && here && listener != null) {
            listener.accept(new LoggedRead(entry.displayName, entry.account, taskOf(entry), read));
        }
        if (read != null && !entry.account.isEmpty()) {
            Read kept = here ? read : Read.of(Read.Kind.OTHER_NAMESPACE, entry.namespace + path, at, null);
            addSession(entry.account, sessionOf(entry).with(kept.by(tokenOf(entry))));
        } else if (here && !entry.account.isEmpty() && Responses.missed(entry, path)) {
            addSession(entry.account, sessionOf(entry).missing(path, at));
        }
    }

    /** Outside the root namespace, a display name starts with the namespace and {@code auth}. */
    private void addLogin(Entry entry, String path, Instant at) {
        String whole = entry.namespace + path.substring(0, path.length() - "/login".length());
        String mount = whole.startsWith("auth/") ? whole.substring("auth/".length()) : whole;
        if (!entry.vaultRole.isEmpty()) {
            mountOfVaultRole.put(entry.vaultRole, mount);
        }
        addSession(
                entry.account,
                sessionOf(entry).loggedIn(mount, at).with(tokenOf(entry), Responses.granted(entry, at, true)));
    }

    /** A client logs in and reads its secrets in one burst, so the last digest often serves again. */
    private @Nullable String tokenOf(Entry entry) {
        if (!entry.token.equals(lastToken)) {
            lastToken = entry.token;
            lastTokenDigest = Responses.tokenOf(entry);
        }
        return lastTokenDigest;
    }

    private static Session sessionOf(Entry entry) {
        return Session.empty(entry.displayName, entry.vaultRole);
    }

    private void addSession(String account, Session session) {
        String id = session.name().substring(session.name().lastIndexOf('/') + 1);
        var key = new TaskKey(account, id);
        if (!account.isEmpty() && (tasks.containsKey(key) || TASK_ID.matcher(id).matches())) {
            tasks.merge(key, new TaskLog(List.of(session)), TaskLog::and);
        }
    }

    private static @Nullable TaskKey taskOf(Entry entry) {
        String id = entry.displayName.substring(entry.displayName.lastIndexOf('/') + 1);
        return !entry.account.isEmpty() && TASK_ID.matcher(id).matches() ? new TaskKey(entry.account, id) : null;
    }

    private void addVersion(Entry entry, String path, @Nullable Read read, Instant at) {
        KvHistory.Seen seen = read != null && read.kind() == Read.Kind.KV2 && read.digest() != null
                ? KvHistory.Seen.of(read)
                : Responses.write(entry, at);
        addVersion(path, seen);
        String revoked = Responses.revoked(entry, path);
        if (revoked != null) {
            addVersion(Revocations.keyOf(revoked), Revocations.of(revoked, at));
        }
        String appeared = Responses.appeared(entry, path);
        if (appeared != null) {
            addVersion(appeared, new KvHistory.Seen(0, true, null, at, false));
        }
    }

    private void addVersion(String path, KvHistory.@Nullable Seen seen) {
        if (seen != null && path.length() <= VaultPath.LONGEST) {
            secrets.merge(path, new KvHistory(List.of(seen)), KvHistory::and);
        }
    }

    @Override
    public Excerpt about(Collection<TaskKey> wanted, Collection<String> paths) {
        Map<TaskKey, TaskLog> found = new HashMap<>();
        wanted.stream().filter(tasks::containsKey).forEach(key -> found.put(key, withMounts(key)));
        return new Excerpt(begins, ends, false, found, Collections.unmodifiableMap(secrets), Set.of());
    }

    public Excerpt whole() {
        return about(tasks.keySet(), Set.of());
    }

    /** Where a task's own login is older than the log, any other login with that Vault role shows the mount. */
    private TaskLog withMounts(TaskKey key) {
        return new TaskLog(tasks.getOrDefault(key, TaskLog.NONE).sessions().stream()
                .map(s -> s.mount() != null ? s : s.loggedIn(mountOfVaultRole.get(s.vaultRole()), null))
                .toList());
    }

    /** Notes that the log has older entries than were added, and that every one since this time was. */
    public void wholeSince(Instant time) {
        begins = Session.earlier(begins, time);
        ends = ends == null ? time : Times.max(ends, time);
    }

    /** What these entries changed, if they have arrived at this time. */
    public LogActivity activity(Instant arrived) {
        return changes.activity(ends, arrived);
    }

    /** How many entries there were, requests and responses alike. */
    public long entries() {
        return entries;
    }

    /** How many lines had no entry. */
    public long skipped() {
        return skipped;
    }

    /** How many entries were cut short, and so could not be read. */
    public long cut() {
        return cut;
    }
}
