package io.leasewatch.adapters.notify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.adapters.Configuration;
import io.leasewatch.adapters.Connections;
import io.leasewatch.adapters.events.EventBus;
import io.leasewatch.adapters.events.EventDetail;
import io.leasewatch.core.Unavailable;
import io.leasewatch.core.call.Deadline;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.state.Action;
import io.leasewatch.core.state.Advice;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.state.SecretNames;
import io.leasewatch.core.text.Json;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.eventbridge.EventBridgeClient;
import software.amazon.awssdk.services.eventbridge.model.PutEventsRequest;
import software.amazon.awssdk.services.eventbridge.model.PutEventsResponse;
import software.amazon.awssdk.services.eventbridge.model.PutEventsResultEntry;

class NotifierTest {
    private static final Instant THEN = Instant.parse("2026-01-01T00:00:00Z");
    private static final ServiceId API = new ServiceId("prod", "api");
    private static final String KEY = "hunter2".repeat(4) + "abcd";
    private static final String SLACK = "/slack/hunter2";

    private final Receivers receivers = new Receivers();
    private final List<String> topic = new CopyOnWriteArrayList<>();
    private final MemoryLog sentLog = new MemoryLog();
    private Supplier<Destinations> secret = () -> Destinations.parse(Json.write(Map.of(
            "destinations",
            List.of(
                    Map.of("type", "slack", "url", receivers.url(SLACK)),
                    Map.of("type", "teams", "url", receivers.url("/teams")),
                    Map.of("type", "pagerduty", "url", receivers.url("/pagerduty"), "routingKey", KEY),
                    Map.of("type", "webhook", "url", receivers.url("/hook"), "authorization", "Bearer hunter2")))));
    private Destinations earlier = Destinations.NONE;
    private final Notifier notifier = new Notifier(
            message -> topic.add(message.text()),
            () -> secret.get(),
            () -> earlier,
            sentLog,
            new Connections(Configuration.from(Map.of())).workers(),
            Clock.systemUTC());

    private static final class MemoryLog implements SentLog {
        final Map<String, String> locks = new ConcurrentHashMap<>();
        final Map<String, Map<String, Instant>> sent = new ConcurrentHashMap<>();
        boolean down;
        boolean unreadable;

        @Override
        public boolean lock(String service, String holder, Instant now, Instant until) {
            if (down) {
                throw new Unavailable("no answer to dynamodb:PutItem");
            }
            return locks.putIfAbsent(service, holder) == null;
        }

        @Override
        public void unlock(String service, String holder) {
            locks.remove(service, holder);
        }

        @Override
        public Map<String, Instant> sent(String service) {
            if (unreadable) {
                throw new Unavailable("no answer to dynamodb:Query");
            }
            return Map.copyOf(sent.getOrDefault(service, Map.of()));
        }

        @Override
        public void note(String service, String destination, Instant eventAt) {
            sent.computeIfAbsent(service, unused -> new ConcurrentHashMap<>()).put(destination, eventAt);
        }
    }

    @AfterEach
    void close() {
        receivers.close();
    }

    private static Message start(ServiceId service, int minute) {
        return message(Event.Type.AT_RISK, service, minute, null);
    }

    private static Message end(ServiceId service, int minute) {
        return message(Event.Type.AT_RISK_ENDED, service, minute, null);
    }

    /** @param everywhere if present, it stands in each field that a user can write */
    private static Message message(Event.Type type, ServiceId service, int minute, String everywhere) {
        UnaryOperator<String> or = usual -> everywhere == null ? usual : everywhere;
        var subject = new Event.Subject(
                or.apply("db"),
                Reason.LEASE_EXPIRING,
                Action.REDEPLOY,
                "paused",
                THEN.plusSeconds(900),
                null,
                new SecretNames(List.of(or.apply("db")), List.of(or.apply("database/creds/api"))),
                new Event.Escalation(
                        or.apply("payments"),
                        or.apply("paused by ana: migration"),
                        or.apply("leasewatch resume prod/api --reason WHY"),
                        "leasewatch resume prod/api --reason WHY",
                        "paused"),
                false);
        var event = new Event(
                type,
                THEN.plusSeconds(60L * minute),
                "sweep",
                service,
                subject,
                type == Event.Type.AT_RISK ? List.of("arn:aws:ecs:eu-west-1:123456789012:task/prod/1") : List.of(),
                null,
                or.apply(type == Event.Type.AT_RISK ? "the lease can't be renewed further" : "fixed after 5m"));
        return Message.of(Json.MAPPER.valueToTree(Map.of(
                "account", "123456789012", "region", "eu-west-1", "detail", EventDetail.of(event, "lw", "eu-west-1"))));
    }

    private Notifier.Result deliverWithin(int seconds, Message message) {
        return Deadline.in(Duration.ofSeconds(seconds), Clock.systemUTC()).call(() -> notifier.deliver(message));
    }

    @Test
    void everyDestinationGetsAMessageThatAPersonCanActOn() {
        Notifier.Result result = notifier.deliver(start(API, 0));

        assertThat(result.failures()).isEmpty();
        assertThat(topic).containsExactly("""
                At risk: prod/api

                Problem: the lease can't be renewed further
                Owner: payments
                Secret: db
                Source: database/creds/api
                Deadline: 2026-01-01T00:15:00Z, in 15m
                Held: paused by ana: migration
                What to do: leasewatch resume prod/api --reason WHY --stack lw --region eu-west-1
                Runbook: docs/runbook.md#paused
                Stack: lw, in eu-west-1 of account 123456789012

                leasewatch explain prod/api --stack lw --region eu-west-1""");
        assertThat(receivers.accepted).hasSize(4).allSatisfy(post -> {
            assertThat(post.body().toString()).contains(topic.get(0).split("\n+"));
            assertThat(post.authorization()).isEqualTo(post.path().equals("/hook") ? "Bearer hunter2" : null);
        });
        assertThat(receivers.at("/hook").get(0).at("/detail/owner").asText()).isEqualTo("payments");
    }

    @Test
    void pagerDutyHasOneIncidentForEachServiceUntilItsEnd() {
        List<ServiceId> services = List.of(
                API,
                new ServiceId("prod", "family:a"),
                new ServiceId("prod", "family:b"),
                new ServiceId("c".repeat(255), "one"),
                new ServiceId("c".repeat(255), "two"));
        services.forEach(service -> notifier.deliver(start(service, 0)));
        assertThat(receivers.incidents).hasSize(5);

        services.stream().skip(1).forEach(service -> notifier.deliver(end(service, 5)));

        assertThat(receivers.incidents).containsExactly(KEY + " 123456789012/eu-west-1/lw/prod/api");
        assertThat(receivers.accepted).hasSize(9 * 4);
    }

    @ParameterizedTest
    @ValueSource(strings = {"x", "\u6f22", "\ud83d\ude00", "\"\\", "<", "{", "\u0000"})
    void theLongestTextsFitEveryLimit(String unit) {
        var longest = new ServiceId("c".repeat(255), "s".repeat(255));

        assertThat(notifier.deliver(message(Event.Type.AT_RISK, longest, 0, unit.repeat(1003)))
                        .failures())
                .isEmpty();
        assertThat(receivers.accepted).hasSize(4);
    }

    @Test
    void textFromTagsAndLabelsStaysText() {
        String text = "<!channel> [pay](https://example.com) *b* {{DATE(2026-01-01T00:00:00Z)}}\nStack: forged\u202e";

        notifier.deliver(message(Event.Type.AT_RISK, API, 0, text));

        JsonNode slack = receivers.at(SLACK).get(0);
        assertThat(slack.path("text").asText()).contains("&lt;!channel&gt;").doesNotContain("<");
        assertThat(slack.path("mrkdwn").asBoolean(true)).isFalse();
        assertThat(slack.path("blocks"))
                .allMatch(block -> block.at("/text/type").asText().equals("plain_text"));
        JsonNode card = receivers.at("/teams").get(0).at("/attachments/0/content/body");
        assertThat(card).allMatch(element -> element.path("type").asText().equals("RichTextBlock"));
        assertThat(card.findValuesAsText("text"))
                .anyMatch(line -> line.contains("[pay]"))
                .noneMatch(line -> line.contains("{{"));
        assertThat(topic.get(0)).doesNotContain("\nStack: forged", "\u202e");
    }

    @ParameterizedTest
    @ValueSource(ints = {408, 429, 500, 503})
    void aPassingRefusalIsTriedAgain(int status) {
        receivers.refuse(SLACK, status);

        assertThat(notifier.deliver(start(API, 0)).failures()).isEmpty();
        assertThat(receivers.at(SLACK)).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"302, 1", "403, 1", "404, 1", "500, 3"})
    void oneThatFailsIsNamedWithoutItsUrlAndAloneGetsTheRetry(int status, int attempts) {
        receivers.refuse(SLACK, status, status, status);

        Notifier.Result failed = notifier.deliver(start(API, 0));

        assertThat(failed.failures())
                .singleElement()
                .asString()
                .startsWith("destination 1 (slack): it answered " + status);
        assertThat(failed.toString() + sentLog.sent).doesNotContain("hunter2", "127.0.0.1");
        assertThat(receivers.asked).hasSize(3 + attempts).doesNotContain("/elsewhere");

        receivers.refuse(SLACK);
        assertThat(notifier.deliver(start(API, 0)).delivered()).containsExactly("destination 1 (slack)");
        assertThat(topic).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {Receivers.HANG, 429})
    void oneThatHangsOrStaysThrottledIsGivenUpOnAndHoldsUpNoOther(int status) {
        receivers.refuse(SLACK, Collections.nCopies(50, status).toArray(Integer[]::new));

        Notifier.Result result = deliverWithin(4, start(API, 0));

        assertThat(result.failures()).singleElement().asString().startsWith("destination 1 (slack)");
        assertThat(result.delivered()).hasSize(4);
    }

    @Test
    void aLateEndDoesNotResolveTheNextIncident() {
        notifier.deliver(start(API, 0));
        notifier.deliver(start(API, 10));

        assertThat(notifier.deliver(end(API, 5)).delivered()).isEmpty();
        assertThat(receivers.incidents).hasSize(1);
    }

    @Test
    void aLateStartOpensNoIncidentEvenAtADestinationThatIsNew() {
        Supplier<Destinations> all = secret;
        secret = () -> Destinations.NONE;
        notifier.deliver(end(API, 5));
        secret = all;

        assertThat(notifier.deliver(start(API, 0)).delivered()).isEmpty();
    }

    @Test
    void aMessageWaitsForAnotherOfItsServiceAndIsThenTriedAgain() {
        sentLog.locks.put("prod/api", "another invocation");

        assertThat(deliverWithin(3, end(API, 5)).failures())
                .singleElement()
                .asString()
                .contains("still being delivered");
        assertThat(receivers.asked).isEmpty();
    }

    @Test
    void thePageGoesOutWhileTheTableIsDown() {
        sentLog.down = true;

        Notifier.Result result = notifier.deliver(start(API, 0));

        assertThat(result.delivered()).hasSize(5);
        assertThat(result.failures()).isEmpty();
        assertThat(result.warnings()).isNotEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anEndWaitsWhileTheTableCannotSayWhetherItIsLate(boolean onlyReadsFail) {
        notifier.deliver(start(API, 10));
        sentLog.down = !onlyReadsFail;
        sentLog.unreadable = onlyReadsFail;

        Notifier.Result result = notifier.deliver(end(API, 5));

        assertThat(receivers.incidents).hasSize(1);
        assertThat(result.failures()).singleElement().asString().contains("could resolve a newer incident");
        assertThat(sentLog.locks).isEmpty();
    }

    @Test
    void theTopicIsToldWhileTheSecretCannotBeRead() {
        secret = () -> {
            throw new Unavailable("AWS denies secretsmanager:GetSecretValue");
        };

        Notifier.Result result = notifier.deliver(start(API, 0));

        assertThat(result.delivered()).containsExactly("the SNS topic");
        assertThat(result.failures()).singleElement().asString().contains("NotifySecretArn", "GetSecretValue");
    }

    private void route(String routingKey, String... owners) {
        earlier = secret.get();
        Destinations now = Destinations.parse(Json.write(Map.of(
                "destinations",
                List.of(
                        Map.of(
                                "type",
                                "pagerduty",
                                "url",
                                receivers.url("/pagerduty"),
                                "routingKey",
                                routingKey,
                                "owners",
                                List.of(owners)),
                        Map.of("type", "slack", "url", receivers.url(SLACK))))));
        secret = () -> now;
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aPageEndsWhereItBeganThoughItsDestinationWasGivenAwayOrRemoved(boolean removed) {
        route(KEY, "payments");
        notifier.deliver(start(API, 0));
        route(removed ? "x".repeat(32) : KEY, removed ? "payments" : "search");

        Notifier.Result result = notifier.deliver(end(API, 5));

        assertThat(result.failures()).isEmpty();
        assertThat(receivers.incidents).isEmpty();
        assertThat(receivers.accepted).as("nobody else hears of it").hasSize(2);
    }

    @Test
    void aPageThatWasLoggedWithoutItsRouteEndsThereAndByTodaysRoute() {
        route(KEY, "payments");
        notifier.deliver(start(API, 0));
        sentLog.sent.get("prod/api").keySet().removeIf(key -> key.startsWith("page#"));
        route(KEY, "search");

        notifier.deliver(end(API, 5));

        assertThat(receivers.incidents).isEmpty();
        assertThat(receivers.at(SLACK)).hasSize(1);
    }

    /** The messages that the stack's rule would be given for these notices. */
    private static List<Message> notices(int count, String text) {
        List<Message> messages = new ArrayList<>();
        var bus = new EventBridgeClient() {
            @Override
            public PutEventsResponse putEvents(PutEventsRequest request) {
                String detail = request.entries().get(0).detail();
                assertThat(detail.getBytes(UTF_8).length).isLessThan(250_000);
                messages.add(Message.of(Json.MAPPER
                        .createObjectNode()
                        .put("account", "123456789012")
                        .put("region", "eu-west-1")
                        .set("detail", Json.tree(detail).orElseThrow())));
                return PutEventsResponse.builder()
                        .entries(PutEventsResultEntry.builder().build())
                        .build();
            }

            @Override
            public String serviceName() {
                return SERVICE_NAME;
            }

            @Override
            public void close() {}
        };
        List<Event> events = IntStream.range(0, count)
                .mapToObj(i -> {
                    var id = new ServiceId("prod", "s" + i);
                    var subject = new Event.Subject(
                            "db",
                            null,
                            null,
                            null,
                            THEN.plus(ofDays(3 + i)),
                            null,
                            SecretNames.of(List.of("db"), List.of("database/creds/api")),
                            new Event.Escalation(
                                    i == 2 ? "search" : "payments",
                                    "the stack is in observe mode",
                                    text,
                                    Advice.redeploy(id),
                                    "observe-mode"),
                            false);
                    return new Event(
                            Event.Type.NOTICE,
                            THEN,
                            "sweep",
                            id,
                            subject,
                            List.of(),
                            null,
                            "the lease from database/creds/api will end");
                })
                .toList();
        assertThat(new EventBus(() -> bus, "default", "lw", "eu-west-1").publish(events))
                .isEmpty();
        return messages;
    }

    @Test
    void eachOwnersNoticesAreOneMessageThatComesOnceAndOpensNoIncident() {
        List<Message> messages = notices(3, "restart it yourself");
        messages.forEach(notifier::deliver);
        messages.forEach(notifier::deliver);

        assertThat(receivers.accepted)
                .hasSize(2 * 3)
                .noneMatch(post -> post.path().equals("/pagerduty"));
        assertThat(topic).containsExactly("""
                Notice: prod/s0, and 1 more

                Owner: payments
                prod/s0: the lease from database/creds/api will end at 2026-01-04T00:00:00Z, in 3d; the stack is in observe mode
                What to do: restart it yourself
                Command: aws ecs update-service --cluster=prod --service=s0 --force-new-deployment --region eu-west-1
                prod/s1: the lease from database/creds/api will end at 2026-01-05T00:00:00Z, in 4d; the stack is in observe mode
                What to do: restart it yourself
                Command: aws ecs update-service --cluster=prod --service=s1 --force-new-deployment --region eu-west-1
                Runbook: docs/runbook.md#notices
                Stack: lw, in eu-west-1 of account 123456789012

                leasewatch audit --summary --stack lw --region eu-west-1""", """
                Notice: prod/s2

                Problem: the lease from database/creds/api will end
                Owner: search
                Secret: db
                Source: database/creds/api
                Deadline: 2026-01-06T00:00:00Z, in 5d
                Not fixed by leasewatch: the stack is in observe mode
                What to do: restart it yourself
                Command: aws ecs update-service --cluster=prod --service=s2 --force-new-deployment --region eu-west-1
                Runbook: docs/runbook.md#observe-mode
                Stack: lw, in eu-west-1 of account 123456789012

                leasewatch audit --summary --stack lw --region eu-west-1""");
    }

    @ParameterizedTest
    @CsvSource({"x, 1", "\u6f22, 500"})
    void hundredsOfNoticesFitEveryLimitAndNoneIsDropped(String unit, int length) {
        List<Message> messages = notices(400, unit.repeat(length));

        assertThat(messages.stream()
                        .mapToInt(message -> message.detail().notices().size())
                        .sum())
                .isEqualTo(400);
        assertThat(messages)
                .allSatisfy(message ->
                        assertThat(notifier.deliver(message).failures()).isEmpty());
        assertThat(topic.get(0)).contains("Not shown: ");
    }

    @Test
    void anOwnerWhoHasOnlyAPagerGetsNoticesWhereUnownedServicesDo() {
        route(KEY, "payments");

        notifier.deliver(notices(1, "restart it yourself").get(0));

        assertThat(receivers.accepted).extracting(Receivers.Post::path).containsExactly(SLACK);
    }

    @Test
    void aTestPageReachesEveryDestinationAndResolvesItself() {
        Message.test("123456789012", "eu-west-1", "lw", "", THEN).forEach(notifier::deliver);

        assertThat(receivers.accepted).hasSize(8);
        assertThat(receivers.incidents).isEmpty();
    }
}
