package io.leasewatch.core.compare;

import io.leasewatch.core.holding.Containers;
import io.leasewatch.core.receipt.OrderReport;
import io.leasewatch.core.receipt.ReceiptStatus;
import io.leasewatch.core.receipt.Render;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Credential;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.vaultlog.KvHistory;
import io.leasewatch.core.vaultlog.LoggedTask;
import io.leasewatch.core.vaultlog.Read;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether the writes that a task lacks changed anything for it. Vault's metadata has no values, so only a render or an entry
 * of Vault's log can show that.
 *
 * @param read the task's read of the version that it holds, if the log has that
 */
record KvWrites(Credential.Kv2 held, @Nullable Read read, SecretUnderReview review) {
    /** CloudWatch Logs usually delivers an entry within this time. */
    private static final Duration LOG_DELAY = Duration.ofMinutes(3);

    /** For the Agent to render after it has read, and for the receipt to arrive. */
    private static final Duration RENDER_TIME = Duration.ofMinutes(1);

    private static final Duration FIRST_RECEIPT = Duration.ofMinutes(10);

    /** Those of the later versions, oldest first, that follow the last one which is known to change nothing. */
    List<Answer.Kv2.Version> unexplained(List<Answer.Kv2.Version> later) {
        for (int i = later.size(); i > 0; i--) {
            if (review.inputs().siblings().same(review, held, later.get(i - 1))
                    || inLog(later.get(i - 1)) == KvHistory.Data.SAME) {
                return later.subList(i, later.size());
            }
        }
        return later;
    }

    /** Until when evidence about these versions is worth waiting for. Null if there is some already, or none is on its way. */
    @Nullable
    Instant undecidedUntil(List<Answer.Kv2.Version> versions) {
        // The log can't show whether the template uses the key that changed. An Agent that is asked to render shows
        // that in seconds.
        boolean rendersNow =
                OrderReport.of(review.task().receiptStatus()).renders() && review.agent() == Containers.Agent.RUNS;
        if (review.holding().drifted()
                || versions.stream()
                        .anyMatch(version -> (!rendersNow && inLog(version) == KvHistory.Data.DIFFERENT)
                                || review.inputs().siblings().changed(review, held, version))) {
            return null;
        }
        Instant first = versions.get(0).createdAt();
        Instant latest = first.plus(review.secret().options().timing().renderTimeout());
        LoggedTask log = review.task().log();
        boolean logging = log != null && log.arriving();
        Render render = review.render();
        // Without the hook, the Agent's next read shows in the log.
        boolean agentShows = render != null || (logging && read != null && read.digest() != null);
        if (agentShows && (review.agent() == Containers.Agent.RUNS || review.agent() == Containers.Agent.UNSEEN)) {
            Duration every = render == null ? null : render.details().agentReads();
            return every == null
                    ? latest
                    : Times.min(
                            latest,
                            first.plus(
                                    logging ? Times.max(every.plus(RENDER_TIME), LOG_DELAY) : every.plus(RENDER_TIME)));
        }
        return logging && inLog(versions.get(versions.size() - 1)) == KvHistory.Data.NOT_SEEN
                ? Times.min(latest, first.plus(LOG_DELAY))
                : null;
    }

    /** The same for a task that has not said which version it holds. A young task's first receipt may still be on its way. */
    static @Nullable Instant untilTheFirstReceipt(List<Answer.Kv2.Version> versions, SecretUnderReview review) {
        return review.secret().file() != null
                        && review.task().receiptStatus() instanceof ReceiptStatus.Missing
                        && review.agent() != Containers.Agent.EXITED
                ? Times.min(
                        versions.get(0)
                                .createdAt()
                                .plus(review.secret().options().timing().renderTimeout()),
                        review.task().task().runningSince().plus(FIRST_RECEIPT))
                : null;
    }

    private KvHistory.Data inLog(Answer.Kv2.Version version) {
        LoggedTask log = review.task().log();
        return log == null
                ? KvHistory.Data.INCOMPARABLE
                : log.historyOf(held.path()).compare(held, read, version);
    }
}
