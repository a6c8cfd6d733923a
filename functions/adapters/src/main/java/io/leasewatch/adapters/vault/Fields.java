package io.leasewatch.adapters.vault;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.core.Unavailable;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;

/** Reads the fields of Vault's replies. */
final class Fields {
    private Fields() {}

    /** Absent where Vault gives null or an empty string. */
    static @Nullable Instant optionalTime(JsonNode parent, String field) {
        String text = parent.path(field).asText("");
        try {
            return text.isEmpty() ? null : OffsetDateTime.parse(text).toInstant();
        } catch (DateTimeParseException e) {
            throw new Unavailable("Vault's reply has no valid " + field);
        }
    }

    static Instant time(JsonNode parent, String field) {
        Instant time = optionalTime(parent, field);
        if (time == null) {
            throw new Unavailable("Vault's reply has no " + field);
        }
        return time;
    }

    /** Absent where Vault gives 0, which means unset. */
    static @Nullable Duration seconds(JsonNode parent, String field) {
        long seconds = parent.path(field).asLong();
        return seconds > 0 ? Duration.ofSeconds(seconds) : null;
    }
}
