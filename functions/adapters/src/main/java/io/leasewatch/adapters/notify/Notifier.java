package io.leasewatch.adapters.notify;

import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import io.leasewatch.adapters.Connections;
import io.leasewatch.adapters.Lazy;
import io.leasewatch.adapters.aws.AwsClients;
import io.leasewatch.adapters.dynamodb.DynamoSentLog;
import io.leasewatch.core.Bugs;
import io.leasewatch.core.Unavailable;
import io.leasewatch.core.call.Deadline;
import io.leasewatch.core.call.Workers;
import io.leasewatch.core.text.Times;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import software.amazon.awssdk.services.sns.SnsClient;

/**
 * Delivers a message to the topic and to its owner's destinations. One that fails holds up no other.
 *
 * <p>Events can come twice and out of order, and a late resolve would close a new incident. So one service's messages go one
 * at a time, and no destination gets an event unless it is newer than its last. If the table fails, a start goes anyway,
 * and an end is tried again later.
 */
public final class Notifier {
    private static final String TOPIC = "topic";

    /** In the log, this begins the name of each recipient that a page was meant for. Its reply may have been lost. */
    private static final String MEANT_FOR = "page#";

    private static final int AT_ONCE = 16;
    private static final Duration AWS_WAIT = Duration.ofSeconds(8);
    private static final Duration LOCK_WAIT = Duration.ofSeconds(20);
    private static final Duration LONGEST_DELIVERY = Duration.ofMinutes(2);

    private final Consumer<Message> topic;
    private final Supplier<Destinations> destinations;
    private final Supplier<Destinations> earlier;
    private final SentLog sentLog;
    private final Workers workers;
    private final Clock clock;
    private final Webhooks webhooks = new Webhooks();

    /**
     * @param failures why someone may not have been told, so that the message must be tried again
     * @param warnings what went wrong without keeping it from anyone
     */
    public record Result(List<String> delivered, List<String> failures, List<String> warnings) {}

    /** @param earlier the destinations as they were before the secret's last edit */
    Notifier(
            Consumer<Message> topic,
            Supplier<Destinations> destinations,
            Supplier<Destinations> earlier,
            SentLog sentLog,
            Workers workers,
            Clock clock) {
        this.topic = topic;
        this.destinations = destinations;
        this.earlier = earlier;
        this.sentLog = sentLog;
        this.workers = workers;
        this.clock = clock;
    }

    /** The secret is read for each message, so a change to it needs no deployment. */
    public static Notifier of(Connections connections) {
        var topic = new Topic(
                new Lazy<>(() -> connections.client(SnsClient.builder())),
                connections.configuration().require("LEASEWATCH_ALARM_TOPIC", "the stack sets it"));
        var aws = new AwsClients(connections.configuration());
        Optional<String> secret = connections.configuration().get("LEASEWATCH_NOTIFY_SECRET_ARN");
        return new Notifier(
                topic::publish,
                () -> secret.map(aws::ownSecret).map(Destinations::parse).orElse(Destinations.NONE),
                () -> secret.map(arn -> aws.ownSecret(arn, "AWSPREVIOUS"))
                        .map(Destinations::parse)
                        .orElse(Destinations.NONE),
                new DynamoSentLog(connections.table()),
                connections.workers(),
                connections.clock());
    }

    public Result deliver(Message message) {
        return new Delivery(message).run();
    }

    private record Recipient(String id, String name, Runnable send, boolean removed) {}

    private final class Delivery {
        private final Message message;
        private final String holder = UUID.randomUUID().toString();
        private final Collection<String> delivered = new ConcurrentSkipListSet<>();
        private final Collection<String> failures = new ConcurrentSkipListSet<>();
        private final Collection<String> warnings = new ConcurrentSkipListSet<>();

        Delivery(Message message) {
            this.message = message;
        }

        Result run() {
            Destinations all = read(destinations);
            failures.addAll(all.problems());
            Optional<Boolean> locked = awaitLock();
            if (locked.equals(Optional.of(false))) {
                failures.add("another message about the service is still being delivered");
            } else if (locked.isEmpty()) {
                sendInAnyOrder(all);
            } else {
                fromTable(() -> sentLog.sent(message.thread()))
                        .ifPresentOrElse(
                                sent -> send(message.ends() ? whereItBegan(all, sent) : route(all), sent),
                                () -> sendInAnyOrder(all));
                toTable(() -> sentLog.unlock(message.thread(), holder));
            }
            return new Result(List.copyOf(delivered), List.copyOf(failures), List.copyOf(warnings));
        }

        private Destinations read(Supplier<Destinations> secret) {
            try {
                return Deadline.in(AWS_WAIT, clock).call(secret);
            } catch (Unavailable e) {
                return Destinations.unreadable(e.why());
            }
        }

        private List<Recipient> route(Destinations all) {
            Destinations eligible = message.notice() ? all.quiet() : all;
            List<Destination> chosen = eligible.of(message.detail().owner());
            if (chosen.isEmpty() && !eligible.usable().isEmpty()) {
                warnings.add("no destination takes this service's owner; add one that has no owners");
            }
            return chosen.stream().map(each -> recipient(each, false)).toList();
        }

        /** The routes may have changed since the page. If the log does not say who got it, the end also goes by today's. */
        private List<Recipient> whereItBegan(Destinations all, Map<String, Instant> sent) {
            Instant began = sent.values().stream()
                    .filter(message.detail().at()::isAfter)
                    .reduce(Instant.MIN, Times::max);
            Set<String> ids = sent.keySet().stream()
                    .filter(key -> began.equals(sent.get(key)))
                    .map(key -> key.replace(MEANT_FOR, ""))
                    .collect(Collectors.toCollection(HashSet::new));
            ids.remove(TOPIC);
            List<Recipient> recipients = new ArrayList<>();
            all.usable().stream()
                    .filter(each -> ids.remove(each.id()))
                    .forEach(each -> recipients.add(recipient(each, false)));
            if (!ids.isEmpty() && all.problems().isEmpty()) {
                read(earlier).usable().stream()
                        .filter(each -> ids.remove(each.id()))
                        .forEach(each -> recipients.add(recipient(each, true)));
            }
            if (!ids.isEmpty()) {
                warnings.add(
                        "a destination that got the page is no longer in the secret; resolve its incident by hand");
            }
            if (!ids.isEmpty() || !began.equals(sent.get(MEANT_FOR + TOPIC))) {
                recipients.addAll(route(all));
            }
            return recipients;
        }

        private Recipient recipient(Destination each, boolean removed) {
            return new Recipient(
                    each.id(),
                    (removed ? "the former " : "") + each,
                    () -> webhooks.post(each, Payloads.of(message, each)),
                    removed);
        }

        /** Empty if the table does not answer. */
        private Optional<Boolean> awaitLock() {
            Instant until = clock.instant().plus(Deadline.current().left(LONGEST_DELIVERY));
            RetryPolicy<Optional<Boolean>> whileHeld = RetryPolicy.<Optional<Boolean>>builder()
                    .handleResult(Optional.of(false))
                    .withDelay(Duration.ofMillis(500))
                    .withMaxRetries(-1)
                    .withMaxDuration(Times.max(
                            Duration.ofSeconds(1),
                            Deadline.current().share(1, 3).left(LOCK_WAIT)))
                    .build();
            return Failsafe.with(whileHeld)
                    .get(() -> fromTable(() -> sentLog.lock(message.thread(), holder, clock.instant(), until)));
        }

        private void sendInAnyOrder(Destinations all) {
            if (!message.ends()) {
                send(route(all), Map.of());
            } else {
                failures.add("the table can't say whether this end is late, and it could resolve a newer incident");
            }
        }

        private void send(List<Recipient> chosen, Map<String, Instant> sent) {
            Instant at = message.detail().at();
            if (!message.ends() && sent.values().stream().anyMatch(at::isBefore)) {
                // Its end has come already, and a destination that was added since would never get that.
                return;
            }
            // Two entries for the same place count as one.
            Map<String, Recipient> recipients = new LinkedHashMap<>();
            recipients.put(TOPIC, new Recipient(TOPIC, "the SNS topic", () -> topic.accept(message), false));
            chosen.forEach(each -> recipients.putIfAbsent(each.id(), each));
            // The rest of the time is for noting what was sent.
            Deadline deadline = Deadline.current().share(5, 6);
            workers.each(recipients.values(), AT_ONCE, recipient -> {
                if (!at.isAfter(sent.getOrDefault(recipient.id(), Instant.MIN))) {
                    return;
                }
                try {
                    deadline.run(recipient.send());
                    delivered.add(recipient.name());
                    toTable(() -> sentLog.note(message.thread(), recipient.id(), at));
                } catch (Unavailable e) {
                    // One that was removed may have been revoked, and would then fail for ever.
                    (recipient.removed() ? warnings : failures).add(recipient.name() + ": " + e.why());
                } catch (RuntimeException e) {
                    failures.add(recipient.name() + ": " + Bugs.describe(e));
                }
                if (!message.ends() && !message.notice()) {
                    toTable(() -> sentLog.note(message.thread(), MEANT_FOR + recipient.id(), at));
                }
            });
        }

        private void toTable(Runnable write) {
            var unused = fromTable(() -> {
                write.run();
                return true;
            });
        }

        private <T> Optional<T> fromTable(Supplier<T> call) {
            try {
                return Optional.of(Deadline.in(AWS_WAIT, clock).call(call));
            } catch (Unavailable e) {
                warnings.add("it may be delivered twice or out of order: " + e.why());
                return Optional.empty();
            }
        }
    }
}
