package io.leasewatch.core.source;

/** A token's accessor. It can be used to revoke the token, so this never prints. */
public record Accessor(String value) {
    @Override
    public String toString() {
        return "(redacted)";
    }
}
