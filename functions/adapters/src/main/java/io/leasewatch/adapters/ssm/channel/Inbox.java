package io.leasewatch.adapters.ssm.channel;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Puts the agent's frames, which repeat and overtake each other, back in order. */
final class Inbox {
    /** Bounds what a lost frame can make us hold. */
    private static final int WINDOW = 10_000;

    private final Map<Long, Frame> early = new HashMap<>();
    private long next;

    /** A frame too far ahead must go unacknowledged, so that it comes again. */
    boolean hasRoomFor(Frame frame) {
        return frame.sequence() < next + WINDOW;
    }

    /** The frames that are now due, each once. */
    List<Frame> accept(Frame frame) {
        if (frame.sequence() >= next) {
            early.putIfAbsent(frame.sequence(), frame);
        }
        List<Frame> due = new ArrayList<>();
        for (Frame head = early.remove(next); head != null; head = early.remove(next)) {
            due.add(head);
            next++;
        }
        return due;
    }
}
