package io.leasewatch.core.observe;

import io.leasewatch.core.source.Question;
import java.time.Instant;
import java.util.Collection;

/** An observation in which some answers may come from a {@link TermMemory}, and the means to look those up after all. */
public final class Look {
    private final Tour tour;
    private final SourceLookups lookups;
    private Observation observation;

    Look(Tour tour, SourceLookups lookups) {
        this.tour = tour;
        this.lookups = lookups;
        this.observation = tour.observation();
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
        observation = tour.observation();
    }
}
