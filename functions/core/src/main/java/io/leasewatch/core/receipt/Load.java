package io.leasewatch.core.receipt;

/**
 * A render that a process read.
 *
 * @param by the container's name; or, if the hook was not told it, something that starts with a dash
 * @param changed whether the file has differed from it at any time since
 * @param env whether {@code exec --env-file} put it in the process's environment, which no reload changes. An older
 *     hook does not say
 */
public record Load(String by, Render render, boolean changed, boolean env) {

    public boolean anonymous() {
        return by.startsWith("-");
    }

    /** Tells this load from a later one. */
    public String identity() {
        return by + " " + render.digest() + " " + render.at().getEpochSecond();
    }
}
