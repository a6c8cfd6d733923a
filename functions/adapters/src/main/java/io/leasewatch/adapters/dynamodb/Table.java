package io.leasewatch.adapters.dynamodb;

import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import io.leasewatch.adapters.aws.AwsErrors;
import io.leasewatch.adapters.aws.Batches;
import io.leasewatch.core.Unavailable;
import io.leasewatch.core.text.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.BatchGetItemResponse;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;
import software.amazon.awssdk.services.dynamodb.model.KeysAndAttributes;
import software.amazon.awssdk.services.dynamodb.model.QueryRequest;
import software.amazon.awssdk.services.dynamodb.model.ResourceNotFoundException;

/** The calls that are made on the table. A write returns false if its condition, or the format's, did not hold. */
public final class Table {
    private static final int KEYS_A_CALL = 100;
    private static final String NOT_NEWER = "(attribute_not_exists(v) OR v <= :format)";

    /** A condition, with values named like {@code :this} for it and for an update. */
    record Guard(@Nullable String condition, Item values) {
        static final Guard NONE = new Guard(null, new Item(Map.of()).with(":format", Item.FORMAT));

        static Guard of(String condition) {
            return new Guard(condition, NONE.values);
        }

        Guard with(String name, String text) {
            return new Guard(condition, values.with(name, text));
        }

        Guard with(String name, long number) {
            return new Guard(condition, values.with(name, number));
        }

        /** Lets it write over items of a kind whose format is later than the usual one. */
        Guard upTo(int format) {
            return with(":format", format);
        }

        String expression() {
            return condition == null ? NOT_NEWER : NOT_NEWER + " AND (" + condition + ")";
        }

        Map<String, AttributeValue> allValues() {
            return values.attributes();
        }
    }

    private final DynamoDbClient dynamo;
    private final String name;
    private final Set<String> damaged = new ConcurrentSkipListSet<>();

    public Table(DynamoDbClient dynamo, String name) {
        this.dynamo = dynamo;
        this.name = name;
    }

    public String name() {
        return name;
    }

    /** The item's content or, if it can't be read, nothing. The item is then among those that {@link #takeDamaged} names. */
    <T> Stream<T> readable(Item item, Class<T> type) {
        try {
            return Stream.of(item.content(type));
        } catch (Unavailable e) {
            skipped(e.why());
            return Stream.empty();
        }
    }

    void skipped(String why) {
        damaged.add(why);
    }

    /** Returns a sentence for each item that a read has left out since the last call. */
    public List<String> takeDamaged() {
        return List.copyOf(damaged).stream().filter(damaged::remove).toList();
    }

    boolean put(Item item, Guard guard) {
        return write(
                "dynamodb:PutItem",
                () -> dynamo.putItem(request -> request.tableName(name)
                        .item(item.attributes())
                        .conditionExpression(guard.expression())
                        .expressionAttributeValues(guard.allValues())));
    }

    /** Writes whatever is there, unless that is of a newer format. */
    void put(Item item) {
        if (!put(item, Guard.NONE)) {
            throw new Unavailable("the table's item " + item + " is of a newer format; upgrade leasewatch");
        }
    }

    boolean update(Item key, String update, Guard guard) {
        return write(
                "dynamodb:UpdateItem",
                () -> dynamo.updateItem(request -> request.tableName(name)
                        .key(key.attributes())
                        .updateExpression(update)
                        .conditionExpression(guard.expression())
                        .expressionAttributeValues(guard.allValues())));
    }

    boolean delete(Item key, Guard guard) {
        return write(
                "dynamodb:DeleteItem",
                () -> dynamo.deleteItem(request -> request.tableName(name)
                        .key(key.attributes())
                        .conditionExpression(guard.expression())
                        .expressionAttributeValues(guard.allValues())));
    }

    /** Every item under the key, strongly consistent. */
    List<Item> query(String pk) {
        return query(pk, null, Long.MAX_VALUE, true);
    }

    /** In the order of their sort keys, from the given one on. */
    List<Item> query(String pk, @Nullable String from, long most, boolean consistent) {
        Item values = new Item(Map.of()).with(":pk", pk);
        QueryRequest request = QueryRequest.builder()
                .tableName(name)
                .keyConditionExpression(from == null ? "pk = :pk" : "pk = :pk AND sk >= :from")
                .expressionAttributeValues((from == null ? values : values.with(":from", from)).attributes())
                .consistentRead(consistent)
                .limit(most < Integer.MAX_VALUE ? Integer.valueOf((int) most) : null)
                .build();
        return call(
                "dynamodb:Query",
                () -> dynamo.queryPaginator(request).items().stream()
                        .limit(most)
                        .map(Item::new)
                        .toList());
    }

    /** The items that exist. Keys that DynamoDB leaves unprocessed are asked for again, and never taken for absent. */
    List<Item> get(Collection<Item> keys, boolean consistent) {
        List<Item> found = new ArrayList<>();
        for (List<Item> batch : Batches.of(keys, KEYS_A_CALL)) {
            var left = new ArrayList<>(batch.stream().map(Item::attributes).toList());
            if (!getSome(left, consistent, found)
                    && !Failsafe.with(Unprocessed.RETRY).get(() -> getSome(left, consistent, found))) {
                throw new Unavailable("DynamoDB is throttling reads of the table " + name + "; try again");
            }
        }
        return found;
    }

    /** Apart, so that a read which is served whole never loads Failsafe. */
    private static final class Unprocessed {
        static final RetryPolicy<Boolean> RETRY = RetryPolicy.<Boolean>builder()
                .handleResult(false)
                .abortOn(Unavailable.class)
                .withBackoff(Duration.ofMillis(50), Duration.ofMillis(800))
                .withJitter(0.3)
                .withMaxAttempts(5)
                .build();
    }

    private boolean getSome(List<Map<String, AttributeValue>> left, boolean consistent, List<Item> found) {
        KeysAndAttributes asked = KeysAndAttributes.builder()
                .keys(left)
                .consistentRead(consistent)
                .build();
        BatchGetItemResponse reply = call(
                "dynamodb:BatchGetItem",
                () -> dynamo.batchGetItem(request -> request.requestItems(Map.of(name, asked))));
        reply.responses().values().forEach(items -> items.forEach(item -> found.add(new Item(item))));
        left.clear();
        reply.unprocessedKeys().values().forEach(unprocessed -> left.addAll(unprocessed.keys()));
        return left.isEmpty();
    }

    private boolean write(String action, Runnable write) {
        return call(action, () -> {
            try {
                write.run();
                return true;
            } catch (ConditionalCheckFailedException e) {
                return false;
            }
        });
    }

    private <T> T call(String action, Supplier<T> call) {
        return AwsErrors.call(action, () -> {
            try {
                return call.get();
            } catch (ResourceNotFoundException e) {
                throw new Unavailable("there is no table " + Words.quote(name)
                        + " in this account and Region; check LEASEWATCH_TABLE, and AWS_REGION");
            }
        });
    }
}
