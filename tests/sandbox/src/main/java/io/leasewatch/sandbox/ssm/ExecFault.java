package io.leasewatch.sandbox.ssm;

/** What can go wrong with ECS Exec. */
public enum ExecFault {
    /** ExecuteCommand answers TargetNotConnectedException. */
    NOT_CONNECTED,
    /** Every message comes twice. */
    REPEATS,
    /** Every other message is lost at first, so it comes after its successors. */
    REORDERING,
    /** Output comes a few bytes a message, and each message in two WebSocket fragments. */
    SPLIT_FRAMES,
    /** Each message from the client is lost the first time. */
    LOST_INPUT,
    /** The session closes cleanly without the last line of output. */
    LOST_LAST_OUTPUT,
    /** The session opens, and the agent does nothing until it is terminated. */
    STUCK
}
