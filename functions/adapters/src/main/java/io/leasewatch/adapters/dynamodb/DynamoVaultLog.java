package io.leasewatch.adapters.dynamodb;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.call.Workers;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.vaultlog.KvHistory;
import io.leasewatch.core.vaultlog.TaskKey;
import io.leasewatch.core.vaultlog.TaskLog;
import io.leasewatch.core.vaultlog.VaultLog;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What Vault's audit log has shown, in the table. Entries arrive late, twice and out of order, and several functions
 * store them at once, so each write merges with the stored item, on the condition that it has not changed meanwhile.
 */
public final class DynamoVaultLog implements VaultLog {
    private static final String TASK = "vault-log#task#";
    private static final String SECRET = "vault-log#kv#";
    private static final String GROUP = "vault-log#group";

    /** From an item's last change. A task that is older than this is not covered, since its first reads may be gone. */
    private static final Duration LIFE = Duration.ofDays(400);

    /** DynamoDB's limit on an item is 400 KB. */
    private static final int LARGEST_DOC = 350_000;

    private static final int MOST_ATTEMPTS = 10;

    private record Beginning(Instant at) {}

    private final Table table;
    private final Item groupKey;
    private final Workers workers;
    private final Clock clock;

    /** @param group the log group's name. Another group has a beginning of its own */
    public DynamoVaultLog(Table table, String group, Workers workers, Clock clock) {
        this.table = table;
        this.groupKey = Item.key(GROUP, group);
        this.workers = workers;
        this.clock = clock;
    }

    /** When the earliest entry that the subscription delivered was written. */
    public Optional<Instant> begins() {
        return table.get(List.of(groupKey), true).stream()
                .findFirst()
                .map(item -> item.content(Beginning.class).at());
    }

    /** Stores a batch from the subscription. Its beginning goes last, so that it never vouches for what is not stored. */
    public void add(Excerpt batch) {
        addReads(batch.tasks(), batch.secrets());
        Instant begins = batch.begins();
        if (begins != null) {
            merge(
                    Map.of(groupKey, new Beginning(begins)),
                    Beginning.class,
                    (stored, next) -> new Beginning(Times.min(stored.at(), next.at())));
        }
    }

    /** Stores reads without moving the log's beginning. */
    public void addReads(Map<TaskKey, TaskLog> tasks, Map<String, KvHistory> secrets) {
        Map<Item, KvHistory> histories = new HashMap<>();
        secrets.forEach((path, history) -> histories.put(secretKey(path), history));
        merge(histories, KvHistory.class, KvHistory::and);
        Map<Item, TaskLog> logs = new HashMap<>();
        tasks.forEach((task, log) -> logs.put(taskKey(task), log));
        merge(logs, TaskLog.class, TaskLog::and);
    }

    private <T> void merge(Map<Item, T> additions, Class<T> type, BinaryOperator<T> and) {
        Map<Item, Item> stored = byKey(additions.keySet(), true);
        workers.each(List.copyOf(additions.entrySet()), 8, addition -> {
            Item key = addition.getKey();
            Item before = stored.get(key);
            for (int attempt = 1; !merged(key, before, addition.getValue(), type, and); attempt++) {
                if (attempt == MOST_ATTEMPTS) {
                    throw new Unavailable("the table's item " + key + " keeps changing; try again");
                }
                before = byKey(List.of(key), true).get(key);
            }
        });
    }

    /** An item that can't be read is left as it is: to start it again would make a later read look like the first. */
    private <T> boolean merged(Item key, @Nullable Item before, T addition, Class<T> type, BinaryOperator<T> and) {
        T stored = before == null ? null : readable(before, type).orElse(null);
        if (before != null && stored == null) {
            return true;
        }
        T next = stored == null ? addition : and.apply(stored, addition);
        if (next.equals(stored)) {
            return true;
        }
        long revision = before == null ? 0 : before.number("revision");
        Item item = Item.of(key.pk(), key.sk(), next).with("revision", revision + 1);
        if (String.valueOf(item.text("doc")).getBytes(StandardCharsets.UTF_8).length > LARGEST_DOC) {
            item = item.with("doc", "null");
        }
        return table.put(
                key.equals(groupKey) ? item : item.expiring(clock.instant().plus(LIFE)),
                Table.Guard.of("attribute_not_exists(revision) OR revision = :revision")
                        .with(":revision", revision));
    }

    @Override
    public Excerpt about(Collection<TaskKey> tasks) {
        Map<Item, Item> items = byKey(
                Stream.concat(Stream.of(groupKey), tasks.stream().map(DynamoVaultLog::taskKey))
                        .distinct()
                        .toList(),
                false);
        Map<TaskKey, TaskLog> logs = new HashMap<>();
        Set<TaskKey> unreadable = new HashSet<>();
        for (TaskKey task : tasks) {
            Item item = items.get(taskKey(task));
            if (item != null) {
                readable(item, TaskLog.class).ifPresentOrElse(log -> logs.put(task, log), () -> unreadable.add(task));
            }
        }
        List<Item> paths = logs.values().stream()
                .flatMap(TaskLog::kv2Paths)
                .distinct()
                .map(DynamoVaultLog::secretKey)
                .toList();
        Map<String, KvHistory> secrets = new HashMap<>();
        table.get(paths, false)
                .forEach(item -> readable(item, KvHistory.class)
                        .ifPresent(history -> secrets.put(item.pk().substring(SECRET.length()), history)));
        Instant begins = Optional.ofNullable(items.get(groupKey))
                .flatMap(item -> readable(item, Beginning.class))
                .map(beginning -> Times.max(beginning.at(), clock.instant().minus(LIFE)))
                .orElse(null);
        return new Excerpt(begins, null, logs, secrets, unreadable);
    }

    private Map<Item, Item> byKey(Collection<Item> keys, boolean consistent) {
        return table.get(keys, consistent).stream()
                .collect(Collectors.toMap(item -> Item.key(item.pk(), item.sk()), item -> item));
    }

    private static <T> Optional<T> readable(Item item, Class<T> type) {
        try {
            return Optional.of(item.content(type));
        } catch (Unavailable e) {
            return Optional.empty();
        }
    }

    private static Item taskKey(TaskKey task) {
        return Item.key(TASK + task.taskId(), task.account());
    }

    private static Item secretKey(String path) {
        return Item.key(SECRET + path, Item.ONLY);
    }
}
