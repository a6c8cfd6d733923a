package io.leasewatch.cli.task;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The queue that reporters send to. */
public record ReceiptQueue(String url, Optional<String> region, String account, String name) {
    private static final Pattern URL = Pattern.compile(
            "https?://(?:sqs\\.([a-z0-9-]+)\\.amazonaws\\.com(?:\\.cn)?|[^/\\s]+)/(\\d{12})/([\\w-]{1,80})");

    public static Optional<ReceiptQueue> parse(String url) {
        Matcher parts = URL.matcher(url);
        return parts.matches()
                ? Optional.of(
                        new ReceiptQueue(url, Optional.ofNullable(parts.group(1)), parts.group(2), parts.group(3)))
                : Optional.empty();
    }

    /** The stack names its orders table after this queue. */
    public String ordersTable() {
        return name + "-orders";
    }

    /** The IAM policy that lets a task role send receipts and read orders, and nothing else. */
    public String taskPolicy(String inRegion, String ordersTable) {
        String partition =
                inRegion.startsWith("cn-") ? "aws-cn" : inRegion.startsWith("us-gov-") ? "aws-us-gov" : "aws";
        ObjectNode policy = JsonNodeFactory.instance.objectNode().put("Version", "2012-10-17");
        policy.putArray("Statement")
                .addObject()
                .put("Sid", "SendLeasewatchReceipts")
                .put("Effect", "Allow")
                .put("Action", "sqs:SendMessage")
                .put("Resource", String.join(":", "arn", partition, "sqs", inRegion, account, name));
        policy.withArrayProperty("Statement")
                .addObject()
                .put("Sid", "ReadLeasewatchOrders")
                .put("Effect", "Allow")
                .put("Action", "dynamodb:GetItem")
                .put(
                        "Resource",
                        String.join(":", "arn", partition, "dynamodb", inRegion, account, "table/" + ordersTable));
        return JsonFiles.write(policy);
    }
}
