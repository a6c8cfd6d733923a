package io.leasewatch.adapters.dynamodb;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.core.text.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.BatchGetItemRequest;
import software.amazon.awssdk.services.dynamodb.model.BatchGetItemResponse;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;
import software.amazon.awssdk.services.dynamodb.model.DeleteItemRequest;
import software.amazon.awssdk.services.dynamodb.model.DeleteItemResponse;
import software.amazon.awssdk.services.dynamodb.model.PutItemRequest;
import software.amazon.awssdk.services.dynamodb.model.PutItemResponse;
import software.amazon.awssdk.services.dynamodb.model.QueryRequest;
import software.amazon.awssdk.services.dynamodb.model.QueryResponse;

/**
 * A table that starts with sample items, takes conditional writes, and notes what is written. In the samples, {@code doc} and
 * {@code receipt} are unquoted JSON.
 */
final class SampleTable implements DynamoDbClient {
    private static final Pattern TEST = Pattern.compile("attribute_not_exists\\((\\w+)\\)|(\\w+) (<?=) (:\\w+)");
    private static final Pattern INNERMOST = Pattern.compile("\\(([^()]*)\\)");

    final ArrayNode written = Json.MAPPER.createArrayNode();
    final List<String> deleted = new ArrayList<>();

    /** Which writes fail before they reach the table. Each is named like {@code put service} or {@code delete notes}. */
    Predicate<String> failing = write -> false;

    private final List<Map<String, AttributeValue>> items = new ArrayList<>();

    SampleTable(JsonNode samples) {
        samples.forEach(item -> items.add(
                item.propertyStream().collect(Collectors.toMap(Map.Entry::getKey, field -> value(field.getValue())))));
    }

    /** Reads a file of the test resources, such as {@code format-1/items.json}. */
    static JsonNode sample(String name) {
        try (InputStream in = SampleTable.class.getResourceAsStream("/" + name)) {
            return Json.MAPPER.readTree(in);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Table table() {
        return new Table(this, "table");
    }

    /** The items that it holds, in the form of the samples. */
    List<JsonNode> items() {
        return items.stream().map(SampleTable::json).toList();
    }

    private static AttributeValue value(JsonNode node) {
        return node.isNumber()
                ? AttributeValue.fromN(node.asText())
                : AttributeValue.fromS(node.isTextual() ? node.asText() : node.toString());
    }

    private static JsonNode json(Map<String, AttributeValue> attributes) {
        ObjectNode item = Json.MAPPER.createObjectNode();
        new TreeMap<>(attributes).forEach((name, value) -> {
            String json = value.n() != null ? value.n() : name.equals("doc") ? value.s() : Json.write(value.s());
            item.set(name, Json.tree(json).orElseGet(() -> item.textNode(json)));
        });
        return item;
    }

    @Override
    public QueryResponse query(QueryRequest request) {
        AttributeValue pk = request.expressionAttributeValues().get(":pk");
        return QueryResponse.builder()
                .items(items.stream().filter(item -> item.get("pk").equals(pk)).toList())
                .build();
    }

    @Override
    public BatchGetItemResponse batchGetItem(BatchGetItemRequest request) {
        var keys = request.requestItems().values().iterator().next().keys();
        var found = items.stream().filter(item -> keys.contains(key(item))).toList();
        return BatchGetItemResponse.builder().responses(Map.of("table", found)).build();
    }

    @Override
    public PutItemResponse putItem(PutItemRequest request) {
        remove("put", key(request.item()), request.conditionExpression(), request.expressionAttributeValues());
        items.add(request.item());
        written.add(json(request.item()));
        return PutItemResponse.builder().build();
    }

    @Override
    public DeleteItemResponse deleteItem(DeleteItemRequest request) {
        remove("delete", request.key(), request.conditionExpression(), request.expressionAttributeValues());
        deleted.add(request.key().get("pk").s());
        return DeleteItemResponse.builder().build();
    }

    private void remove(
            String verb, Map<String, AttributeValue> key, String condition, Map<String, AttributeValue> values) {
        if (failing.test(verb + " " + key.get("pk").s())) {
            throw SdkClientException.create("the connection was reset");
        }
        var item =
                items.stream().filter(each -> key(each).equals(key)).findFirst().orElse(Map.of());
        String tested = TEST.matcher(condition).replaceAll(test -> {
            if (test.group(1) != null) {
                return String.valueOf(!item.containsKey(test.group(1)));
            }
            AttributeValue left = item.get(test.group(2));
            AttributeValue right = values.get(test.group(4));
            return String.valueOf(right.equals(left)
                    || (left != null
                            && test.group(3).equals("<=")
                            && Long.parseLong(left.n()) < Long.parseLong(right.n())));
        });
        if (!holds(tested)) {
            throw ConditionalCheckFailedException.builder().build();
        }
        items.remove(item);
    }

    private static boolean holds(String expression) {
        Matcher inner = INNERMOST.matcher(expression);
        return inner.find()
                ? holds(inner.replaceFirst(String.valueOf(holds(inner.group(1)))))
                : Stream.of(expression.split(" OR ")).anyMatch(all -> !all.contains("false"));
    }

    private static Map<String, AttributeValue> key(Map<String, AttributeValue> item) {
        return Map.of("pk", item.get("pk"), "sk", item.get("sk"));
    }

    @Override
    public String serviceName() {
        return SERVICE_NAME;
    }

    @Override
    public void close() {}
}
