package io.leasewatch.adapters.notify;

import io.leasewatch.adapters.aws.AwsErrors;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import software.amazon.awssdk.services.sns.SnsClient;
import software.amazon.awssdk.services.sns.model.MessageAttributeValue;

/** The stack's SNS topic. A subscription can filter on a message's {@code type} and {@code owner}. */
record Topic(Supplier<SnsClient> sns, String arn) {
    /** SNS refuses a subject that is longer, or is not printable ASCII. */
    private static final int LONGEST_SUBJECT = 99;

    void publish(Message message) {
        Map<String, MessageAttributeValue> attributes = new HashMap<>();
        attributes.put("type", attribute(message.detail().type()));
        String owner = message.detail().owner();
        if (owner != null && !owner.isBlank()) {
            attributes.put("owner", attribute(Message.oneLine(owner)));
        }
        AwsErrors.call(
                "sns:Publish",
                () -> sns.get()
                        .publish(request -> request.topicArn(arn)
                                .subject(Message.cut(message.title().replaceAll("[^ -~]", "?"), LONGEST_SUBJECT))
                                .message(message.text())
                                .messageAttributes(attributes)));
    }

    private static MessageAttributeValue attribute(String text) {
        return MessageAttributeValue.builder()
                .dataType("String")
                .stringValue(text)
                .build();
    }
}
