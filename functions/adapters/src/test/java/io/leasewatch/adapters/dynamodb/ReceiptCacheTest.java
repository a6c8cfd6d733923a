package io.leasewatch.adapters.dynamodb;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.receipt.ReceiptStatus;
import io.leasewatch.core.receipt.Sender;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The function that receives and the one that sweeps share only the table. */
class ReceiptCacheTest {
    private static final Sender TASK = new Sender("AROAAPP", "task");

    private Instant now = Instant.parse("2026-12-26T09:00:00Z");
    private final InstantSource time = () -> now;
    private final Clock clock = time.withZone(ZoneOffset.UTC);
    private final ReceiptTable dynamo = new ReceiptTable();
    private final DynamoReceipts receiving = new DynamoReceipts(new Table(dynamo, "table"), clock);
    private final DynamoReceipts sweeping = new DynamoReceipts(new Table(dynamo, "table"), clock);
    private long sequence;
    private int heartbeat = 3600;

    private void send(Sender sender, String reporter) {
        String body = "{\"v\":1,\"seq\":%d,\"heartbeat\":%d,\"reporter\":\"%s\",\"files\":[]}"
                .formatted(++sequence, heartbeat, reporter);
        assertThat(receiving.file(sender, sequence, body, now)).isTrue();
    }

    private ReceiptStatus.Filed readAfter(Duration time) {
        now = now.plus(time);
        return (ReceiptStatus.Filed) sweeping.receiptStatuses(List.of(TASK)).get(TASK);
    }

    private void sendAndRead() {
        send(TASK, "first");
        readAfter(ofMinutes(2));
    }

    @Test
    void aReceiptThatOnlyRepeatsItselfTakesOneWriteAndNoRead() {
        sendAndRead();
        dynamo.updates = 0;

        send(TASK, "first");
        readAfter(ofMinutes(1));

        assertThat(dynamo.updates).isOne();
        assertThat(dynamo.itemsRead).isOne();
    }

    @Test
    void aReadBetweenTheNoteAndTheWriteDoesNotHideTheChange() {
        sendAndRead();
        dynamo.beforeUpdate = () -> readAfter(ofSeconds(9));

        send(TASK, "second");

        assertThat(readAfter(ofMinutes(1)).receipt().reporter()).isEqualTo("second");
    }

    @Test
    void aChangeAmongTooManyToListIsSeen() {
        sendAndRead();
        for (int i = 0; i < 600; i++) {
            send(new Sender("AROAAPP", "other" + i), "first");
        }

        send(TASK, "second");

        assertThat(readAfter(ofSeconds(1)).receipt().reporter()).isEqualTo("second");
    }

    @Test
    void whatTheFirstReleaseWroteIsReadEachTime() {
        send(TASK, "first");
        dynamo.items.values().forEach(item -> item.remove("digest"));

        readAfter(ofMinutes(2));
        readAfter(ofMinutes(1));

        assertThat(dynamo.itemsRead).isEqualTo(2);
    }

    @Test
    void aWarmReaderAlwaysAgreesWithAColdOneAndNeverTakesALiveReporterForStopped() {
        var random = new Random(18);
        heartbeat = 300;
        String reporter = "r";
        send(TASK, reporter);
        for (int step = 0; step < 2_000; step++) {
            int kind = random.nextInt(40);
            if (kind == 0) {
                receiving.reject(TASK, "is not JSON", now);
            } else if (kind == 1 || step % 4 == 0) {
                reporter = kind == 1 ? "r" + step : reporter;
                send(TASK, reporter);
            }

            ReceiptStatus.Filed warm = readAfter(ofSeconds(1 + random.nextInt(60)));
            var cold = (ReceiptStatus.Filed) new DynamoReceipts(new Table(dynamo, "table"), clock)
                    .receiptStatuses(List.of(TASK))
                    .get(TASK);

            assertThat(warm.receipt().reporter()).isEqualTo(cold.receipt().reporter());
            assertThat(warm.problem()).isEqualTo(cold.problem());
            assertThat(warm.sentAt()).isAfter(now.minusSeconds(2L * heartbeat));
        }
    }
}
