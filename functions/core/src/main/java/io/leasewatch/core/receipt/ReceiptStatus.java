package io.leasewatch.core.receipt;

import io.leasewatch.core.UserError;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the table has from one task. */
public sealed interface ReceiptStatus {
    /** @param problem what was wrong with a later message, which left this receipt in place */
    record Filed(Receipt receipt, Instant sentAt, @Nullable String problem) implements ReceiptStatus {}

    /** The task has sent nothing that can be read. */
    record Rejected(String problem) implements ReceiptStatus {}

    record Missing(String why) implements ReceiptStatus {}

    /** We could not look. A receipt may well be there, so nothing may be inferred in its place. */
    record Unread(String why) implements ReceiptStatus {}

    /** From what is stored: the newest good body, if any, and the problem with a later one, if any. */
    static ReceiptStatus of(@Nullable String body, Instant sentAt, @Nullable String problem) {
        if (body == null) {
            return new Rejected(Objects.requireNonNullElse(problem, "is empty"));
        }
        try {
            return new Filed(ReceiptParser.parse(body), sentAt, problem);
        } catch (UserError e) {
            return new Rejected(String.valueOf(e.getMessage()));
        }
    }
}
