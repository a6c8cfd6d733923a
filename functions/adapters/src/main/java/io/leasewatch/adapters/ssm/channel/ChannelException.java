package io.leasewatch.adapters.ssm.channel;

/** The channel can't go on. It has no cause attached, since a cause may quote the stream's URL or its output. */
public final class ChannelException extends Exception {
    private static final long serialVersionUID = 1L;

    private final String reason;
    private final boolean beforeStart;

    private ChannelException(String reason, boolean beforeStart) {
        super(reason);
        this.reason = reason;
        this.beforeStart = beforeStart;
    }

    static ChannelException broken(String reason) {
        return new ChannelException(reason, false);
    }

    static ChannelException handshakeFailed(String reason) {
        return new ChannelException(reason, true);
    }

    /** Our own words, safe to publish. */
    public String reason() {
        return reason;
    }

    /** Whether the agent certainly did not start the command. */
    public boolean beforeStart() {
        return beforeStart;
    }
}
