package io.leasewatch.core.alert;

import io.leasewatch.core.state.SecretNames;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Something that a service's owner should do in working hours.
 *
 * @param cause tells it from the service's other notices. The owner hears of each cause once, for as long as it stands
 * @param deadline when it begins to do harm, if that is known
 */
public record Notice(
        String cause,
        SecretNames secrets,
        String problem,
        @Nullable Instant deadline,
        Fix fix) {}
