package io.leasewatch.adapters.dynamodb;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.call.Workers;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.vaultlog.KvHistory;
import io.leasewatch.core.vaultlog.LogActivity;
import io.leasewatch.core.vaultlog.Session;
import io.leasewatch.core.vaultlog.TaskKey;
import io.leasewatch.core.vaultlog.TaskLog;
import io.leasewatch.core.vaultlog.VaultLog;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What Vault's audit log has shown, in a stack's own table or in one that accounts share. Entries arrive late, twice and out of order. */
public final class DynamoVaultLog implements VaultLog.Arriving {
    private static final String SECRET = "vault-log#kv#";
    private static final String GROUP = "vault-log#group";
    private static final Item ACTIVITY = Item.key("vault-log#activity", Item.ONLY);

    /** From an item's last change. A task that is older than this is not covered, since its first reads may be gone. */
    private static final Duration LIFE = Duration.ofDays(400);

    /** The newest entry's time is written no more often than this, unless something has changed. */
    private static final Duration HEARTBEAT = LogActivity.PROMPT.dividedBy(4);

    /**
     * When the subscription's entries begin.
     *
     * @param subscription its name, which is new each time that it is made; absent in what 0.1.0 stored
     * @param gapEnds present if an earlier subscription ended, so that no backfill vouches for an earlier time
     */
    private record Beginning(
            Instant at,
            @Nullable String subscription,
            @Nullable Instant gapEnds) {
        Beginning and(Beginning batch) {
            if (subscription == null || subscription.equals(batch.subscription)) {
                return new Beginning(Times.min(at, batch.at), batch.subscription, gapEnds);
            }
            // Lambda may still be retrying a batch of the subscription before.
            return batch.at.isAfter(at) ? new Beginning(batch.at, batch.subscription, batch.at) : this;
        }

        Beginning backfilledFrom(Instant time) {
            return gapEnds == null ? this : new Beginning(at, subscription, Times.min(gapEnds, time));
        }

        TaskLog limit(TaskLog log) {
            Instant vouched = Times.earliest(log.sessions(), Session::logBegins);
            return gapEnds != null && vouched != null && vouched.isBefore(gapEnds) ? log.readFrom(gapEnds) : log;
        }
    }

    private final MergedItems items;
    private final Item groupKey;
    private final boolean shared;
    private final Clock clock;

    private DynamoVaultLog(Table table, String group, boolean shared, Workers workers, Clock clock) {
        this.items = new MergedItems(table, workers, clock);
        this.groupKey = Item.key(GROUP, group);
        this.shared = shared;
        this.clock = clock;
    }

    /** @param group the log group's name. Another group has a beginning of its own */
    public static DynamoVaultLog own(Table table, String group, Workers workers, Clock clock) {
        return new DynamoVaultLog(table, group, false, workers, clock);
    }

    public static DynamoVaultLog shared(Table table, Workers workers, Clock clock) {
        return new DynamoVaultLog(table, Item.ONLY, true, workers, clock);
    }

    /** When the earliest entry that the subscription delivered was written. */
    public Optional<Instant> begins() {
        return beginning().map(Beginning::at);
    }

    private Optional<Beginning> beginning() {
        return Optional.ofNullable(read(List.of(groupKey), true).get(groupKey))
                .map(item -> item.content(Beginning.class));
    }

    @Override
    public LogActivity activity() {
        return MergedItems.readable(read(List.of(ACTIVITY), true).get(ACTIVITY), LogActivity.class)
                .orElse(LogActivity.NONE);
    }

    /** Stores a batch from a subscription. Its beginning goes last, so that it never vouches for what is not stored. */
    public void add(String subscription, Excerpt batch, LogActivity activity) {
        Instant begins = batch.begins();
        addReads(batch.tasks(), batch.secrets());
        if (begins != null) {
            items.merge(
                    Map.of(groupKey, new Beginning(begins, subscription, null)), Beginning.class, Beginning::and, null);
            items.merge(Map.of(ACTIVITY, activity), LogActivity.class, DynamoVaultLog::worthWriting, null);
        }
    }

    private static LogActivity worthWriting(LogActivity stored, LogActivity batch) {
        boolean nothingNew = batch.revokedAt() == null
                && batch.written().isEmpty()
                && stored.newest() != null
                && Objects.requireNonNullElse(batch.newest(), Instant.MIN)
                        .isBefore(stored.newest().plus(HEARTBEAT));
        return nothingNew ? stored : stored.and(batch);
    }

    /** Stores the reads of an older part of the log, which began at this time and reaches as far as the subscription. */
    public void backfill(Instant begins, Map<TaskKey, TaskLog> tasks, Map<String, KvHistory> secrets) {
        Map<TaskKey, TaskLog> vouched = new HashMap<>(tasks);
        vouched.replaceAll((task, log) -> log.readFrom(begins));
        addReads(vouched, secrets);
        beginning()
                .ifPresent(before -> items.merge(
                        Map.of(groupKey, before),
                        Beginning.class,
                        (stored, unused) -> stored.backfilledFrom(begins),
                        null));
    }

    private void addReads(Map<TaskKey, TaskLog> tasks, Map<String, KvHistory> secrets) {
        Instant expires = clock.instant().plus(LIFE);
        Map<Item, KvHistory> histories = new HashMap<>();
        secrets.forEach((path, history) -> histories.put(secretKey(path), history));
        items.merge(histories, KvHistory.class, KvHistory::and, expires);
        Map<Item, TaskLog> logs = new HashMap<>();
        tasks.forEach((task, log) -> logs.put(taskKey(task), log));
        items.merge(logs, TaskLog.class, TaskLog::and, expires);
    }

    @Override
    public Excerpt about(Collection<TaskKey> tasks, Collection<String> kv2Paths) {
        Map<Item, Item> found = read(
                Stream.concat(Stream.of(groupKey, ACTIVITY), tasks.stream().map(this::taskKey))
                        .distinct()
                        .toList(),
                false);
        Optional<Beginning> beginning = MergedItems.readable(found.get(groupKey), Beginning.class);
        Map<TaskKey, TaskLog> logs = new HashMap<>();
        Set<TaskKey> unreadable = new HashSet<>();
        for (TaskKey task : tasks) {
            Item item = found.get(taskKey(task));
            if (item != null) {
                MergedItems.readable(item, TaskLog.class)
                        .map(log -> beginning.map(known -> known.limit(log)).orElse(log))
                        .ifPresentOrElse(log -> logs.put(task, log), () -> unreadable.add(task));
            }
        }
        List<Item> paths = Stream.concat(logs.values().stream().flatMap(TaskLog::histories), kv2Paths.stream())
                .distinct()
                .map(DynamoVaultLog::secretKey)
                .toList();
        Map<String, KvHistory> secrets = new HashMap<>();
        read(paths, false)
                .values()
                .forEach(item -> MergedItems.readable(item, KvHistory.class)
                        .ifPresent(history -> secrets.put(item.pk().substring(SECRET.length()), history)));
        Instant begins = beginning
                .map(known -> Times.max(known.at(), clock.instant().minus(LIFE)))
                .orElse(null);
        Instant newest = MergedItems.readable(found.get(ACTIVITY), LogActivity.class)
                .map(LogActivity::newest)
                .orElse(null);
        return new Excerpt(begins, newest, true, logs, secrets, unreadable);
    }

    private Map<Item, Item> read(List<Item> keys, boolean consistent) {
        try {
            return items.byKey(keys, consistent);
        } catch (Unavailable e) {
            if (!shared) {
                throw e;
            }
            throw new Unavailable(
                    "the shared table of Vault's log can't be read; check VaultLogTableArn, the OrganizationId"
                            + " of its stack, and the route to its Region ("
                            + e.why().split(";", 2)[0] + ")");
        }
    }

    /** IAM can limit a reader only by the partition key, so in a shared table that starts with the account. */
    private Item taskKey(TaskKey task) {
        return shared
                ? Item.key("vault-log#account#" + task.account() + "#" + task.taskId(), Item.ONLY)
                : Item.key("vault-log#task#" + task.taskId(), task.account());
    }

    private static Item secretKey(String path) {
        return Item.key(SECRET + path, Item.ONLY);
    }
}
