package io.leasewatch.adapters.dynamodb;

import io.leasewatch.core.state.ServiceState;

/** Lets the simulation's table keep a state as the real one does. */
public final class StoredCopy {
    private StoredCopy() {}

    /** Returns what a later sweep would read, which must be all that was written. */
    public static ServiceState of(ServiceState state) {
        String json = StoredJson.write(state);
        return StoredJson.read(json, ServiceState.class)
                .filter(state::equals)
                .orElseThrow(() -> new AssertionError("this is not read back as it was written: " + json));
    }
}
