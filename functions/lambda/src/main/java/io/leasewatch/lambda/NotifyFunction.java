package io.leasewatch.lambda;

import com.amazonaws.services.lambda.runtime.Context;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.adapters.Connections;
import io.leasewatch.adapters.notify.Message;
import io.leasewatch.adapters.notify.Notifier;
import io.leasewatch.adapters.sqs.Queue;
import io.leasewatch.core.Unavailable;
import io.leasewatch.core.UserError;
import io.leasewatch.core.call.Deadline;
import io.leasewatch.core.text.Json;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Delivers one event. By hand, it delivers the dead letters when given {@code {}}, and a test page when given an owner. */
@Singleton
final class NotifyFunction implements Invocable<ObjectNode> {
    /** No further dead letter is taken with less time than this left. */
    private static final Duration TIME_FOR_ONE = Duration.ofSeconds(15);

    private final Notifier notifier;
    private final Connections connections;
    private final Log log;

    NotifyFunction(Notifier notifier, Connections connections, Log log) {
        this.notifier = notifier;
        this.connections = connections;
        this.log = log;
    }

    @Override
    public Class<ObjectNode> eventType() {
        return ObjectNode.class;
    }

    @Override
    public Object invoke(ObjectNode event, Context context) {
        if (event.isEmpty()) {
            return deliverDeadLetters();
        }
        if (event.path("test").isTextual()) {
            return test(event.path("test").asText(), context);
        }
        Notifier.Result result = deliver(Message.of(event));
        if (!result.failures().isEmpty()) {
            // Lambda tries twice more, and then puts the event in the dead-letter queue.
            throw new Unavailable(String.join("; ", result.failures()));
        }
        return result;
    }

    private Notifier.Result deliver(Message message) {
        Notifier.Result result = notifier.deliver(message);
        result.failures()
                .forEach(why -> log.warn("a message about " + message.service() + " was not delivered: " + why));
        result.warnings().forEach(why -> log.warn("a message about " + message.service() + ": " + why));
        log.info(
                "notified",
                Map.of("service", message.service(), "type", message.detail().type(), "to", result.delivered()));
        return result;
    }

    private Object test(String owner, Context context) {
        String account = context.getInvokedFunctionArn().split(":", -1)[4];
        String stack = connections.configuration().require("LEASEWATCH_STACK", "the stack sets it");
        List<Message> messages = Message.test(
                account, connections.region(), stack, owner, connections.clock().instant());
        Notifier.Result start = Deadline.current().share(1, 2).call(() -> deliver(messages.get(0)));
        return Map.of("at-risk", start, "at-risk-ended", deliver(messages.get(1)));
    }

    /** One that fails again stays in the queue, and is hidden for longer than this run. */
    private Object deliverDeadLetters() {
        Queue queue = connections.queue("LEASEWATCH_NOTIFY_DEAD_LETTERS");
        Set<String> failures = new TreeSet<>();
        int delivered = 0;
        while (Deadline.current().left(TIME_FOR_ONE).equals(TIME_FOR_ONE)) {
            Optional<Queue.Received> letter = queue.receive();
            if (letter.isEmpty()) {
                return Map.of("delivered", delivered, "failures", failures, "more", false);
            }
            List<String> why = redeliver(letter.get().body());
            failures.addAll(why);
            if (why.isEmpty()) {
                queue.delete(letter.get());
                delivered++;
            }
        }
        return Map.of("delivered", delivered, "failures", failures, "more", true);
    }

    private List<String> redeliver(String body) {
        try {
            return deliver(Message.of(Json.tree(body).orElseGet(Json.MAPPER::missingNode)))
                    .failures();
        } catch (UserError e) {
            return List.of(
                    "a dead letter is neither a page nor a notice; purge the queue once the others are delivered");
        }
    }
}
