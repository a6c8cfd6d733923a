package io.leasewatch.adapters.dynamodb;

/** Lets the simulation's table keep its items as the real one does. */
public final class StoredCopy {
    private StoredCopy() {}

    /** Returns what a later sweep would read, which must be all that was written. */
    public static Object of(Object content) {
        String json = StoredJson.write(content);
        return StoredJson.read(json, content.getClass())
                .filter(content::equals)
                .orElseThrow(() -> new AssertionError("this is not read back as it was written: " + json));
    }
}
