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
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Consumer;
import java.util.function.Supplier;
import software.amazon.awssdk.services.sns.SnsClient;

/**
 * Delivers a notice to the topic and to its owner's destinations. One that fails holds up no other.
 *
 * <p>Events can come twice and out of order, and a late resolve would close a new incident. So one service's notices go one
 * at a time, and no destination gets an event unless it is newer than its last. If the table fails, a start goes anyway,
 * and an end is tried again later.
 */
public final class Notifier {
    private static final String TOPIC = "topic";
    private static final int AT_ONCE = 16;
    private static final Duration AWS_WAIT = Duration.ofSeconds(8);
    private static final Duration LOCK_WAIT = Duration.ofSeconds(20);
    private static final Duration LONGEST_DELIVERY = Duration.ofMinutes(2);

    private final Consumer<Notice> topic;
    private final Supplier<Destinations> destinations;
    private final SentLog sentLog;
    private final Workers workers;
    private final Clock clock;
    private final Webhooks webhooks = new Webhooks();

    /**
     * @param failures why someone may not have been told, so that the notice must be tried again
     * @param warnings what went wrong without keeping it from anyone
     */
    public record Result(List<String> delivered, List<String> failures, List<String> warnings) {}

    Notifier(
            Consumer<Notice> topic,
            Supplier<Destinations> destinations,
            SentLog sentLog,
            Workers workers,
            Clock clock) {
        this.topic = topic;
        this.destinations = destinations;
        this.sentLog = sentLog;
        this.workers = workers;
        this.clock = clock;
    }

    /** The secret is read for each notice, so a change to it needs no deployment. */
    public static Notifier of(Connections connections) {
        var topic = new Topic(
                new Lazy<>(() -> connections.client(SnsClient.builder())),
                connections.configuration().require("LEASEWATCH_ALARM_TOPIC", "the stack sets it"));
        var aws = new AwsClients(connections.configuration());
        Optional<String> secret = connections.configuration().get("LEASEWATCH_NOTIFY_SECRET_ARN");
        return new Notifier(
                topic::publish,
                () -> secret.map(aws::ownSecret).map(Destinations::parse).orElse(Destinations.NONE),
                new DynamoSentLog(connections.table()),
                connections.workers(),
                connections.clock());
    }

    public Result deliver(Notice notice) {
        return new Delivery(notice).run();
    }

    private record Recipient(String id, String name, Runnable send) {}

    private final class Delivery {
        private final Notice notice;
        private final String holder = UUID.randomUUID().toString();
        private final Collection<String> delivered = new ConcurrentSkipListSet<>();
        private final Collection<String> failures = new ConcurrentSkipListSet<>();
        private final Collection<String> warnings = new ConcurrentSkipListSet<>();

        Delivery(Notice notice) {
            this.notice = notice;
        }

        Result run() {
            Collection<Recipient> recipients = recipients();
            Optional<Boolean> locked = awaitLock();
            if (locked.equals(Optional.of(false))) {
                failures.add("another notice about the service is still being delivered");
            } else if (locked.isEmpty()) {
                sendInAnyOrder(recipients);
            } else {
                fromTable(() -> sentLog.sent(notice.service()))
                        .ifPresentOrElse(sent -> send(recipients, sent), () -> sendInAnyOrder(recipients));
                toTable(() -> sentLog.unlock(notice.service(), holder));
            }
            return new Result(List.copyOf(delivered), List.copyOf(failures), List.copyOf(warnings));
        }

        /** Two entries for the same place count as one. */
        private Collection<Recipient> recipients() {
            Destinations all;
            try {
                all = Deadline.in(AWS_WAIT, clock).call(destinations);
            } catch (Unavailable e) {
                all = Destinations.unreadable(e.why());
            }
            failures.addAll(all.problems());
            Map<String, Recipient> recipients = new LinkedHashMap<>();
            recipients.put(TOPIC, new Recipient(TOPIC, "the SNS topic", () -> topic.accept(notice)));
            for (Destination each : all.of(notice.detail().owner())) {
                recipients.putIfAbsent(
                        each.id(),
                        new Recipient(
                                each.id(), each.toString(), () -> webhooks.post(each, Payloads.of(notice, each))));
            }
            if (recipients.size() == 1 && !all.usable().isEmpty()) {
                warnings.add("no destination takes this service's owner; add one that has no owners");
            }
            return recipients.values();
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
                    .get(() -> fromTable(() -> sentLog.lock(notice.service(), holder, clock.instant(), until)));
        }

        private void sendInAnyOrder(Collection<Recipient> recipients) {
            if (notice.starts()) {
                send(recipients, Map.of());
            } else {
                failures.add("the table can't say whether this end is late, and it could resolve a newer incident");
            }
        }

        private void send(Collection<Recipient> recipients, Map<String, Instant> sent) {
            Instant at = notice.detail().at();
            if (notice.starts() && sent.values().stream().anyMatch(at::isBefore)) {
                // Its end has come already, and a destination that was added since would never get that.
                return;
            }
            // The rest of the time is for noting what was sent.
            Deadline deadline = Deadline.current().share(5, 6);
            workers.each(recipients, AT_ONCE, recipient -> {
                if (!at.isAfter(sent.getOrDefault(recipient.id(), Instant.MIN))) {
                    return;
                }
                try {
                    deadline.run(recipient.send());
                    delivered.add(recipient.name());
                    toTable(() -> sentLog.note(notice.service(), recipient.id(), at));
                } catch (Unavailable e) {
                    failures.add(recipient.name() + ": " + e.why());
                } catch (RuntimeException e) {
                    failures.add(recipient.name() + ": " + Bugs.describe(e));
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
