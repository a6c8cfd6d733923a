package io.leasewatch.adapters.dynamodb;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.leasewatch.core.receipt.Origin;
import io.leasewatch.core.reload.Command;
import io.leasewatch.core.text.Json;
import java.io.UncheckedIOException;
import java.util.Optional;

/** How the core's records are stored: by their field names, which are therefore part of the table's format. */
final class StoredJson {
    private static final ObjectMapper MAPPER = Json.MAPPER
            .copy()
            .setDefaultPropertyInclusion(JsonInclude.Include.NON_NULL)
            .addMixIn(Origin.class, Origins.class)
            .addMixIn(Command.class, Commands.class);

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
    @JsonSubTypes({
        @JsonSubTypes.Type(value = Origin.Lease.class, name = "lease"),
        @JsonSubTypes.Type(value = Origin.Kv2.class, name = "kv2"),
        @JsonSubTypes.Type(value = Origin.Kv1.class, name = "kv1"),
        @JsonSubTypes.Type(value = Origin.StaticRole.class, name = "static"),
        @JsonSubTypes.Type(value = Origin.Certificate.class, name = "cert")
    })
    private interface Origins {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
    @JsonSubTypes({
        @JsonSubTypes.Type(value = Command.Signal.class, name = "signal"),
        @JsonSubTypes.Type(value = Command.Script.class, name = "script")
    })
    private interface Commands {}

    private StoredJson() {}

    static String write(Object content) {
        try {
            return MAPPER.writeValueAsString(content);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Jackson's reason for a failure is dropped, as it quotes the text. */
    static <T> Optional<T> read(String text, Class<T> type) {
        try {
            return Optional.ofNullable(MAPPER.readValue(text, type));
        } catch (JsonProcessingException e) {
            return Optional.empty();
        }
    }
}
