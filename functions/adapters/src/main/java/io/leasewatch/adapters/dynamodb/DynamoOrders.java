package io.leasewatch.adapters.dynamodb;

import io.leasewatch.adapters.SetUpGap;
import io.leasewatch.adapters.aws.AwsErrors;
import io.leasewatch.core.reload.OrderTable;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeAction;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.AttributeValueUpdate;

/** The orders table. The hook reads its items with a shell, so each attribute is a line of plain words. */
public final class DynamoOrders implements OrderTable {
    private static final Duration ITEM_LIFE = Duration.ofDays(1);
    private static final int MOST_PATHS = 20;

    /** The hook takes no other path. The Agent still reads one in its own time. */
    private static final Pattern PLAIN_PATH = Pattern.compile("[\\w./@+-]{1,180}");

    private final Supplier<DynamoDbClient> dynamo;
    private final @Nullable String table;
    private final Clock clock;

    /** @param table absent for a command line that was not told of it */
    public DynamoOrders(Supplier<DynamoDbClient> dynamo, @Nullable String table, Clock clock) {
        this.dynamo = dynamo;
        this.table = table;
        this.clock = clock;
    }

    @Override
    public Optional<String> order(String taskId, String command, Instant expires, Duration timeout) {
        try {
            set(taskId, Map.of(command, expires.getEpochSecond() + " " + Math.max(1, timeout.toSeconds())));
            return Optional.empty();
        } catch (SetUpGap refused) {
            return Optional.of(refused.why());
        }
    }

    @Override
    public void requestRender(String taskId, Map<String, Integer> versions, Duration every) {
        String wanted = versions.entrySet().stream()
                .filter(version -> PLAIN_PATH.matcher(version.getKey()).matches())
                .limit(MOST_PATHS)
                .map(version -> version.getKey() + "=" + version.getValue())
                .collect(Collectors.joining(" "));
        set(taskId, Map.of("wanted", wanted, "every", Long.toString(every.toSeconds())));
    }

    private void set(String taskId, Map<String, String> attributes) {
        if (table == null) {
            throw new SetUpGap("the orders table is not known; pass --stack, or set LEASEWATCH_ORDERS_TABLE");
        }
        Map<String, AttributeValueUpdate> updates = new HashMap<>();
        attributes.forEach((name, text) -> updates.put(name, put(AttributeValue.fromS(text))));
        long expiresAt = clock.instant().plus(ITEM_LIFE).getEpochSecond();
        updates.put("expiresAt", put(AttributeValue.fromN(Long.toString(expiresAt))));
        AwsErrors.call(
                "dynamodb:UpdateItem",
                () -> dynamo.get()
                        .updateItem(request -> request.tableName(table)
                                .key(Map.of("task", AttributeValue.fromS(taskId)))
                                .attributeUpdates(updates)));
    }

    private static AttributeValueUpdate put(AttributeValue value) {
        return AttributeValueUpdate.builder()
                .action(AttributeAction.PUT)
                .value(value)
                .build();
    }
}
