package io.leasewatch.core.plan;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Why a remedy waits.
 *
 * @param by the safety rule's name
 * @param until absent when the wait ends on a condition and not at a time
 * @param why what holds it, and until what
 * @param advice what an operator can do about it
 * @param lookAgainAfter see {@link SafetyRule#lookAgainAfter}
 */
public record Hold(
        String by,
        @Nullable Instant until,
        String why,
        String advice,
        SafetyRule.Kind kind,
        @Nullable Duration lookAgainAfter) {
    /** The {@code why} of the hold that observe mode causes. Its safety rule is {@code paused}, as for an operator's pause. */
    public static final String OBSERVE_MODE = "the stack is in observe mode";

    /** Whether it waits for other services. */
    public boolean inLine() {
        return kind == SafetyRule.Kind.IN_LINE || kind == SafetyRule.Kind.FOR_A_SLOT;
    }

    /** Whether the wait is part of the plan, and ends by itself before any harm is done. */
    public boolean planned() {
        return kind == SafetyRule.Kind.DEFERRED || kind == SafetyRule.Kind.PLANNED;
    }
}
