package io.leasewatch.adapters.dynamodb;

import com.github.benmanes.caffeine.cache.Cache;
import io.leasewatch.adapters.Caches;
import io.leasewatch.core.Unavailable;
import io.leasewatch.core.call.Workers;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Items that several writers add to at once. Each write merges with the stored item, unless that has changed meanwhile. */
final class MergedItems {
    /** DynamoDB's limit on an item is 400 KB. */
    private static final int LARGEST_DOC = 350_000;

    private static final int LARGEST_KNOWN = 8_000;
    private static final int MOST_ATTEMPTS = 10;

    private final Table table;
    private final Workers workers;

    /** An Agent reads the same version every few minutes. What adds nothing to an earlier state of an item needs no call. */
    private final Cache<Item, Item> known;

    MergedItems(Table table, Workers workers, Clock clock) {
        this.table = table;
        this.workers = workers;
        this.known = Caches.expiring(Duration.ofHours(1), clock);
    }

    /** @param expires absent for items that stay */
    <T> void merge(Map<Item, T> additions, Class<T> type, BinaryOperator<T> and, @Nullable Instant expires) {
        List<Map.Entry<Item, T>> news = additions.entrySet().stream()
                .filter(addition -> readable(known.getIfPresent(addition.getKey()), type)
                        .filter(had -> and.apply(had, addition.getValue()).equals(had))
                        .isEmpty())
                .toList();
        Map<Item, Item> stored = byKey(news.stream().map(Map.Entry::getKey).toList(), true);
        workers.each(news, 8, addition -> {
            Item key = addition.getKey();
            Item before = stored.get(key);
            for (int attempt = 1; !merged(key, before, addition.getValue(), type, and, expires); attempt++) {
                if (attempt == MOST_ATTEMPTS) {
                    throw new Unavailable("the table's item " + key + " keeps changing; try again");
                }
                before = byKey(List.of(key), true).get(key);
            }
        });
    }

    /** An item that can't be read is left as it is: to start it again would make a later read look like the first. */
    private <T> boolean merged(
            Item key,
            @Nullable Item before,
            T addition,
            Class<T> type,
            BinaryOperator<T> and,
            @Nullable Instant expires) {
        T stored = readable(before, type).orElse(null);
        if (before != null && stored == null) {
            return true;
        }
        T next = stored == null ? addition : and.apply(stored, addition);
        long revision = before == null ? 0 : before.number("revision");
        Item item = Item.of(key.pk(), key.sk(), next).with("revision", revision + 1);
        int size = String.valueOf(item.text("doc")).getBytes(StandardCharsets.UTF_8).length;
        if (size > LARGEST_DOC) {
            item = item.with("doc", "null");
        }
        boolean done = next.equals(stored)
                || table.put(
                        expires == null ? item : item.expiring(expires),
                        Table.Guard.of("attribute_not_exists(revision) OR revision = :revision")
                                .with(":revision", revision));
        if (done && size <= LARGEST_KNOWN) {
            known.put(key, item);
        }
        return done;
    }

    Map<Item, Item> byKey(Collection<Item> keys, boolean consistent) {
        return table.get(keys, consistent).stream()
                .collect(Collectors.toMap(item -> Item.key(item.pk(), item.sk()), item -> item));
    }

    static <T> Optional<T> readable(@Nullable Item item, Class<T> type) {
        try {
            return Optional.ofNullable(item).map(found -> found.content(type));
        } catch (Unavailable e) {
            return Optional.empty();
        }
    }
}
