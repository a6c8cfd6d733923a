package io.leasewatch.adapters.dynamodb;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.deser.std.FromStringDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import io.leasewatch.core.finding.FindingKey;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.reload.Command;
import io.leasewatch.core.source.Credential;
import io.leasewatch.core.state.Claim;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.text.Json;
import io.leasewatch.core.text.Words;
import java.io.UncheckedIOException;
import java.util.Optional;

/**
 * How the core's records are stored. A field is stored under its Java name, unless a mix-in here gives it another. The samples hold every
 * stored name, so a field that is renamed without a mix-in fails their tests.
 */
final class StoredJson {
    private static final String MOVED_REASONS = "newerReasons";

    private static final ObjectMapper MAPPER = Json.MAPPER
            .copy()
            .setDefaultPropertyInclusion(JsonInclude.Include.NON_NULL)
            .registerModule(new SimpleModule()
                    .addSerializer(FindingKey.class, ToStringSerializer.instance)
                    .addDeserializer(FindingKey.class, new FindingKeys())
                    .addKeyDeserializer(FindingKey.class, new FindingKeysOfMaps()))
            .addMixIn(Claim.class, Claims.class)
            .addMixIn(Event.Subject.class, Subjects.class)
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
        @JsonSubTypes.Type(value = Command.Script.class, name = "script"),
        @JsonSubTypes.Type(value = Command.Post.class, name = "http")
    })
    private interface Commands {}

    @SuppressWarnings("UnusedMethod") // Jackson reads the annotation.
    private interface Subjects {
        @JsonInclude(JsonInclude.Include.NON_DEFAULT)
        boolean observeMode();
    }

    private interface Claims {
        @JsonProperty("aim")
        Claim.Goal goal();
    }

    private StoredJson() {}

    static String write(Object content) {
        try {
            return MAPPER.writeValueAsString(content);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Empty if the text is damaged, or lacks a part. Jackson's reason is dropped, as it quotes the text. */
    static <T> Optional<T> read(String text, Class<T> type) {
        try {
            String restored = text.contains(MOVED_REASONS)
                    ? tree(text).map(JsonNode::toString).orElse("")
                    : text;
            return Optional.ofNullable(MAPPER.readValue(restored, type)).filter(RequiredParts::present);
        } catch (JsonProcessingException e) {
            return Optional.empty();
        }
    }

    /** Format 1 stored {@code replace-requested} as another reason, and listed the places of the real one by JSON pointer. */
    static Optional<JsonNode> tree(String text) {
        Optional<JsonNode> read = Json.tree(text);
        read.ifPresent(tree -> tree.path(MOVED_REASONS).properties().forEach(place -> {
            if (place.getKey().startsWith("/") && tree.at(place.getKey()).isTextual()) {
                JsonPointer pointer = JsonPointer.compile(place.getKey());
                JsonNode parent = tree.at(pointer.head());
                if (parent instanceof ArrayNode list) {
                    list.set(pointer.last().getMatchingIndex(), place.getValue());
                } else {
                    ((ObjectNode) parent).set(pointer.last().getMatchingProperty(), place.getValue());
                }
            }
        }));
        return read.map(tree -> tree instanceof ObjectNode object ? object.without(MOVED_REASONS) : tree);
    }

    /** A finding's key is stored as its secret, a space and its reason. */
    private static final class FindingKeys extends FromStringDeserializer<FindingKey> {
        private static final long serialVersionUID = 1L;

        FindingKeys() {
            super(FindingKey.class);
        }

        @Override
        protected FindingKey _deserialize(String text, DeserializationContext context) {
            return findingKey(text);
        }
    }

    private static final class FindingKeysOfMaps extends KeyDeserializer {
        @Override
        public Object deserializeKey(String text, DeserializationContext context) {
            return findingKey(text);
        }
    }

    private static FindingKey findingKey(String text) {
        int space = text.lastIndexOf(' ');
        return new FindingKey(text.substring(0, space), Words.parse(Reason.class, text.substring(space + 1)));
    }
}
