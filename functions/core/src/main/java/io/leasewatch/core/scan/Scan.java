package io.leasewatch.core.scan;

import io.leasewatch.core.source.Question;
import java.time.Instant;
import java.util.Collection;

/** An observation in which some answers may come from a {@link TermMemory}, and the means to look those up after all. */
public final class Scan {
    private final ScanOrder order;
    private final SourceLookups lookups;
    private Observation observation;

    Scan(ScanOrder order, SourceLookups lookups) {
        this.order = order;
        this.lookups = lookups;
        this.observation = order.observation();
    }

    public Observation observation() {
        return observation;
    }

    public boolean answeredFromMemory(Question question) {
        return lookups.terms().recalled().contains(question);
    }

    /** Asks in this order. What Vault has not answered by then counts as unreachable, and never as remembered. */
    public void lookUp(Collection<Question> questions, Instant until) {
        lookups.askAgain(questions, until);
        observation = order.observation();
    }
}
