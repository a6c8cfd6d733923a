package io.leasewatch.cli.adopt;

/**
 * A file that an Agent renders, and whether its template, as it is saved now, says what went into it.
 *
 * @param destination as the Agent sees it
 */
public record RenderedFile(String destination, Sources sources) {
    /** What its template does about the sources file. */
    public enum Sources {
        ADOPTED,
        /** It names all its sources, but adopt would now write the part at its end differently. */
        OUTDATED,
        /** It writes one by its own means. */
        OWN,
        /** It reads nothing from Vault. */
        NONE,
        /** It was never adopted, or has changed since. */
        NEEDS_ADOPTING
    }
}
