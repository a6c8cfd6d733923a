package io.leasewatch.adapters.notify;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.adapters.Configuration;
import io.leasewatch.adapters.Connections;
import io.leasewatch.adapters.events.EventDetail;
import io.leasewatch.core.Unavailable;
import io.leasewatch.core.call.Deadline;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.state.Action;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.state.SecretNames;
import io.leasewatch.core.text.Json;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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
    private final Notifier notifier = new Notifier(
            notice -> topic.add(notice.text()),
            () -> secret.get(),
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

    private static Notice start(ServiceId service, int minute) {
        return notice(Event.Type.AT_RISK, service, minute, null);
    }

    private static Notice end(ServiceId service, int minute) {
        return notice(Event.Type.AT_RISK_ENDED, service, minute, null);
    }

    /** @param everywhere if present, it stands in each field that a user can write */
    private static Notice notice(Event.Type type, ServiceId service, int minute, String everywhere) {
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
                        or.apply("leasewatch resume prod/api --reason WHY")));
        var event = new Event(
                type,
                THEN.plusSeconds(60L * minute),
                "sweep",
                service,
                subject,
                type == Event.Type.AT_RISK ? List.of("arn:aws:ecs:eu-west-1:123456789012:task/prod/1") : List.of(),
                null,
                or.apply(type == Event.Type.AT_RISK ? "the lease can't be renewed further" : "fixed after 5m"));
        return Notice.of(Json.MAPPER.valueToTree(Map.of(
                "account", "123456789012", "region", "eu-west-1", "detail", EventDetail.of(event, "lw", "eu-west-1"))));
    }

    private Notifier.Result deliverWithin(int seconds, Notice notice) {
        return Deadline.in(Duration.ofSeconds(seconds), Clock.systemUTC()).call(() -> notifier.deliver(notice));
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

        assertThat(notifier.deliver(notice(Event.Type.AT_RISK, longest, 0, unit.repeat(1003)))
                        .failures())
                .isEmpty();
        assertThat(receivers.accepted).hasSize(4);
    }

    @Test
    void textFromTagsAndLabelsStaysText() {
        String text = "<!channel> [pay](https://example.com) *b* {{DATE(2026-01-01T00:00:00Z)}}\nStack: forged\u202e";

        notifier.deliver(notice(Event.Type.AT_RISK, API, 0, text));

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
    void aNoticeWaitsForAnotherOfItsServiceAndIsThenTriedAgain() {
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

    @Test
    void aTestPageReachesEveryDestinationAndResolvesItself() {
        Notice.test("123456789012", "eu-west-1", "lw", "", THEN).forEach(notifier::deliver);

        assertThat(receivers.accepted).hasSize(8);
        assertThat(receivers.incidents).isEmpty();
    }
}
