package io.leasewatch.adapters.dynamodb;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.deser.DeserializationProblemHandler;
import com.fasterxml.jackson.databind.module.SimpleModule;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.reload.Command;
import io.leasewatch.core.source.Credential;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.text.Json;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** How the core's records are stored: by their field names, which are therefore part of the table's format. */
final class StoredJson {
    private static final ObjectMapper MAPPER = Json.MAPPER
            .copy()
            .setDefaultPropertyInclusion(JsonInclude.Include.NON_NULL)
            .registerModule(new SimpleModule().addSerializer(Reason.class, new NewerReasons()))
            .addMixIn(ServiceState.class, WithoutNotes.class)
            .addMixIn(Credential.class, Origins.class)
            .addMixIn(Command.class, Commands.class);

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
    @JsonSubTypes({
        @JsonSubTypes.Type(value = Credential.Lease.class, name = "lease"),
        @JsonSubTypes.Type(value = Credential.Kv2.class, name = "kv2"),
        @JsonSubTypes.Type(value = Credential.Kv1.class, name = "kv1"),
        @JsonSubTypes.Type(value = Credential.StaticRole.class, name = "static"),
        @JsonSubTypes.Type(value = Credential.Certificate.class, name = "cert")
    })
    private interface Origins {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
    @JsonSubTypes({
        @JsonSubTypes.Type(value = Command.Signal.class, name = "signal"),
        @JsonSubTypes.Type(value = Command.Script.class, name = "script")
    })
    private interface Commands {}

    /** Notes have an item of their own. */
    @JsonIgnoreProperties("notes")
    private interface WithoutNotes {}

    private StoredJson() {}

    static String write(Object content) {
        try {
            return NewerReasons.write(MAPPER, content);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * What was read.
     *
     * @param unknown by the top-level field that it is in, an enum word that this build does not know and has read as null
     */
    record Read<T>(T value, Map<String, String> unknown) {}

    /** Empty if the text is damaged. Jackson's reason is dropped, as it quotes the text. */
    static <T> Optional<Read<T>> read(String text, Class<T> type) {
        Map<String, String> unknown = new TreeMap<>();
        var handler = new DeserializationProblemHandler() {
            @Override
            public @Nullable Object handleWeirdStringValue(
                    DeserializationContext context, Class<?> target, String word, String problem) {
                if (!target.isEnum()) {
                    return NOT_HANDLED;
                }
                unknown.put(
                        context.getParser().getParsingContext().pathAsPointer().getMatchingProperty(), word);
                return null;
            }
        };
        try {
            T value = MAPPER.readerFor(type).withHandler(handler).readValue(NewerReasons.restored(MAPPER, text));
            return value == null ? Optional.empty() : Optional.of(new Read<>(value, unknown));
        } catch (JsonProcessingException e) {
            return Optional.empty();
        }
    }
}
