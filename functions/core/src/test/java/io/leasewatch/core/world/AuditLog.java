package io.leasewatch.core.world;

import static java.time.Duration.ofSeconds;

import io.leasewatch.core.vaultlog.KvHistory;
import io.leasewatch.core.vaultlog.LogActivity;
import io.leasewatch.core.vaultlog.LogReducer;
import io.leasewatch.core.vaultlog.TaskKey;
import io.leasewatch.core.vaultlog.TaskLog;
import io.leasewatch.core.vaultlog.VaultLog;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Vault's audit log on its way to the table, what the product has made of it there, and which entries really arrived. */
public final class AuditLog implements VaultLog.Arriving {
    /** How long each copy of the next entry takes to arrive. With none, it is lost. */
    public Supplier<List<Duration>> delays = () -> List.of(ofSeconds(1));

    /** Whether a shipper cuts the line of the next read short. */
    public BooleanSupplier cuts = () -> false;

    /** What becomes of each line as it arrives. */
    public UnaryOperator<String> intake = line -> line;

    /** Whether other clients keep Vault so busy that some entry has always just arrived. */
    public boolean busy;

    private final World world;
    private final Map<TaskKey, TaskLog> tasks = new HashMap<>();
    private final Map<String, KvHistory> secrets = new HashMap<>();
    private LogActivity activity = LogActivity.NONE;
    private Instant begins;

    private final Map<EcsTask, List<Entry>> entries = new HashMap<>();
    private final Set<Value> shown = new HashSet<>();
    private final Set<Value> revocations = new HashSet<>();

    /** One entry of a task's, about a token or about what it read. */
    private static final class Entry {
        final Value subject;
        boolean arrived;
        boolean cut;

        Entry(Value subject) {
            this.subject = subject;
        }

        boolean read() {
            return arrived && !cut;
        }
    }

    AuditLog(World world) {
        this.world = world;
    }

    /** Gives the watchdog the log. Call it before any service starts; each then needs an auth role. */
    public void subscribe() {
        begins = world.time.now().minusSeconds(60);
        world.vault.clockAhead = Duration.ZERO;
        world.watchdog.vaultLog = Run.through(world, VaultLog.Arriving.class, this);
    }

    public boolean subscribed() {
        return begins != null;
    }

    /** Whether every entry of the task's has arrived whole. */
    public boolean hasAllOf(EcsTask task) {
        return subscribed() && entriesOf(task).allMatch(Entry::read);
    }

    /** Whether the task's first read of this value, or its login for this token, has arrived whole. */
    public boolean has(EcsTask task, Value value) {
        return entriesOf(task)
                .filter(entry -> entry.subject.equals(value))
                .limit(1)
                .anyMatch(Entry::read);
    }

    public boolean hasAnyOf(EcsTask task) {
        return entriesOf(task).anyMatch(entry -> entry.arrived);
    }

    public boolean hasACutEntryOf(EcsTask task) {
        return entriesOf(task).anyMatch(entry -> entry.arrived && entry.cut);
    }

    /** When the earliest of the task's tokens whose login has arrived was issued; {@code Instant.MAX} if none has. */
    public Instant firstLoginOf(EcsTask task) {
        return entriesOf(task)
                .map(entry -> entry.subject)
                .filter(subject -> world.vault.isToken(subject) && has(task, subject))
                .map(token -> token.createdAt)
                .findFirst()
                .orElse(Instant.MAX);
    }

    /** Whether the write of this version, or anyone's read of it, has arrived whole. */
    public boolean shows(Value version) {
        return shown.contains(version);
    }

    public boolean showsRevocationOf(Value credential) {
        return revocations.contains(credential);
    }

    private Stream<Entry> entriesOf(EcsTask task) {
        return entries.getOrDefault(task, List.of()).stream();
    }

    void login(EcsTask task, Value token) {
        send(task, token, "login", () -> AuditLines.login(task, token, world.time.now()));
    }

    void renewal(EcsTask task, Value token) {
        send(task, token, "renewal", () -> AuditLines.renewal(task, token, world.time.now()));
    }

    void read(EcsTask task, Value token, Secret secret, Value value) {
        if (secret.kind() != Secret.Kind.CONSUL) {
            send(task, value, "read of " + secret, () -> AuditLines.read(task, token, secret, value, world.time.now()));
        }
    }

    void write(Secret secret, Value version) {
        if (subscribed() && secret.kind() != Secret.Kind.CONSUL) {
            ship(
                    "the write of " + secret,
                    AuditLines.write(secret, version, world.time.now()),
                    () -> shown.add(version));
        }
    }

    void deletion(Secret secret) {
        if (subscribed()) {
            ship("the deletion of " + secret, AuditLines.deletion(secret, world.time.now()), () -> {});
        }
    }

    void revocation(Value credential) {
        if (subscribed()) {
            ship("a revocation", AuditLines.revocation(world.time.now()), () -> revocations.add(credential));
        }
    }

    private void send(EcsTask task, Value subject, String what, Supplier<String> line) {
        if (!subscribed()) {
            return;
        }
        var entry = new Entry(subject);
        entries.computeIfAbsent(task, unused -> new ArrayList<>()).add(entry);
        String text = line.get();
        entry.cut = !world.vault.isToken(subject) && cuts.getAsBoolean();
        if (entry.cut) {
            world.time.note("the log", "cuts " + task + "'s " + what);
            text = text.substring(0, text.indexOf("\"response\":") + "\"response\":{\"da".length());
        }
        ship(task + "'s " + what, text, () -> {
            entry.arrived = true;
            if (!entry.cut) {
                shown.add(subject);
            }
        });
    }

    private void ship(String what, String line, Runnable arrived) {
        List<Duration> copies = delays.get();
        if (copies.isEmpty()) {
            world.time.note("the log", "loses " + what);
        } else if (copies.get(0).toSeconds() > 5) {
            world.time.note("the log", "is " + copies.get(0).toSeconds() + "s late with " + what);
        }
        copies.forEach(delay -> world.time.after(delay, () -> {
            store(intake.apply(line));
            arrived.run();
        }));
    }

    /** Each line is a batch of its own, and is merged with what the table has. */
    private void store(String line) {
        var batch = new LogReducer("");
        batch.add(line);
        Excerpt excerpt = batch.whole();
        excerpt.tasks()
                .forEach((task, log) -> tasks.put(
                        task,
                        world.table.stored(
                                tasks.getOrDefault(task, TaskLog.NONE).and(log))));
        excerpt.secrets()
                .forEach((path, history) -> secrets.put(
                        path,
                        world.table.stored(
                                secrets.getOrDefault(path, KvHistory.NONE).and(history))));
        activity = world.table.stored(activity.and(batch.activity(world.time.now())));
    }

    @Override
    public Excerpt about(Collection<TaskKey> wanted, Collection<String> paths) {
        Map<TaskKey, TaskLog> logs = new HashMap<>();
        wanted.stream().filter(tasks::containsKey).forEach(task -> logs.put(task, tasks.get(task)));
        Map<String, KvHistory> histories = new HashMap<>();
        Stream.concat(paths.stream(), logs.values().stream().flatMap(TaskLog::histories))
                .filter(secrets::containsKey)
                .forEach(path -> histories.put(path, secrets.get(path)));
        return new Excerpt(begins, activity().newest(), true, logs, histories, Set.of());
    }

    @Override
    public LogActivity activity() {
        return busy ? activity.and(new LogActivity(world.time.now().minusSeconds(5), null, Map.of())) : activity;
    }
}
