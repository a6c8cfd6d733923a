package io.leasewatch.adapters.dynamodb;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.text.Words;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** One item. Most keep their content as JSON in {@code doc}. */
record Item(Map<String, AttributeValue> attributes) {
    /** The format of every kind of item that does not name its own. */
    static final int FORMAT = 1;
    /** The sort key of an item that is alone under its partition key. */
    static final String ONLY = "-";

    static Item key(String pk, String sk) {
        return new Item(Map.of("pk", AttributeValue.fromS(pk), "sk", AttributeValue.fromS(sk)));
    }

    static Item of(String pk, String sk, Object content) {
        return key(pk, sk).with("v", FORMAT).with("doc", StoredJson.write(content));
    }

    Item with(String name, String text) {
        return with(name, AttributeValue.fromS(text));
    }

    Item with(String name, long number) {
        return with(name, AttributeValue.fromN(Long.toString(number)));
    }

    Item expiring(Instant at) {
        return with("expiresAt", at.getEpochSecond());
    }

    private Item with(String name, AttributeValue value) {
        Map<String, AttributeValue> more = new HashMap<>(attributes);
        more.put(name, value);
        return new Item(more);
    }

    String pk() {
        return Objects.requireNonNull(text("pk"));
    }

    String sk() {
        return Objects.requireNonNull(text("sk"));
    }

    @Nullable
    String text(String name) {
        AttributeValue value = attributes.get(name);
        return value == null ? null : value.s();
    }

    /** 0 if it is absent. */
    long number(String name) {
        AttributeValue value = attributes.get(name);
        return value == null || value.n() == null ? 0 : new BigDecimal(value.n()).longValue();
    }

    void checkFormat(int newest) {
        if (number("v") > newest) {
            throw new Unavailable("the table's item %s has format %d, and this leasewatch reads up to %d; upgrade it"
                    .formatted(name(), number("v"), newest));
        }
    }

    <T> T content(Class<T> type) {
        return content(type, FORMAT);
    }

    /** @throws Unavailable that names the item, if it is damaged or of a format after {@code newest} */
    <T> T content(Class<T> type, int newest) {
        checkFormat(newest);
        return StoredJson.read(String.valueOf(text("doc")), type).orElseThrow(this::damaged);
    }

    Unavailable damaged() {
        return new Unavailable("the table's item " + name() + " is damaged; delete it, or restore the table");
    }

    private String name() {
        return Words.quote(pk() + " " + sk());
    }

    @Override
    public String toString() {
        return name();
    }
}
