package io.leasewatch.core.state;

import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.text.Times;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An operator's instruction, such as a pause, an expedite or a reset.
 *
 * @param target {@code *}, a service's name, or {@code CLUSTER/SERVICE}
 * @param until absent for a reset, which is applied once
 */
public record Control(
        Kind kind, String target, Instant at, @Nullable Instant until, String by, String reason) {
    public static final String EVERYTHING = "*";

    public enum Kind {
        PAUSE,
        EXPEDITE,
        /** Clears a service's breaker and its other failures. */
        RESET,
        /** Forgets which Vault cluster was seen. */
        RESET_VAULT
    }

    /** Returns the control of this kind that is in force for the service and lasts longest, or else the newest one. */
    public static Optional<Control> inForce(List<Control> controls, Kind kind, ServiceId service, Instant now) {
        return controls.stream()
                .filter(control ->
                        control.kind == kind && control.covers(service) && !Times.reached(control.until, now))
                .max(Comparator.comparing(control -> Objects.requireNonNullElse(control.until, control.at)));
    }

    public boolean covers(ServiceId service) {
        return target.equals(EVERYTHING) || target.equals(service.name()) || target.equals(service.toString());
    }
}
