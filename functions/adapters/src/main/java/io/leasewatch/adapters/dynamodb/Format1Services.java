package io.leasewatch.adapters.dynamodb;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.text.Json;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the {@code service} and {@code notes} items of format 1, by rewriting their JSON as format 2. Either may be absent. */
final class Format1Services {
    private Format1Services() {}

    static ServiceState read(ServiceId id, @Nullable Item service, @Nullable Item notes) {
        JsonNode own = document(service, "id", "findings", "setbacks", "learned", "unsent");
        JsonNode noted = document(notes, "trials", "restarts");
        // The first try is without the notes, so that a damaged item is named, and not its partner.
        ServiceState state = converted(id, own, Json.MAPPER.missingNode(), service);
        return notes == null ? state : converted(id, own, noted, notes);
    }

    private static JsonNode document(@Nullable Item item, String... required) {
        if (item == null) {
            return Json.MAPPER.missingNode();
        }
        item.checkFormat(Item.FORMAT);
        JsonNode document = StoredJson.tree(String.valueOf(item.text("doc"))).orElseThrow(item::damaged);
        for (String field : required) {
            if (!document.path(field).isContainerNode()) {
                throw item.damaged();
            }
        }
        return document;
    }

    private static ServiceState converted(ServiceId id, JsonNode own, JsonNode notes, @Nullable Item blamed) {
        JsonNode learned = own.path("learned");
        ObjectNode state = copy(own);
        state.putIfAbsent("id", Json.MAPPER.valueToTree(id));
        state.set("findings", list(own.path("findings")));
        ObjectNode failures = copy(own.path("setbacks"));
        failures.set("attempts", copy(failures.path("attempts")));
        failures.set("reloads", copy(failures.path("troubles")));
        state.set("failures", failures);
        if (own.hasNonNull("held")) {
            state.set("held", copy(own.path("held")).set("place", notes.get("place")));
        }
        state.set("trials", trials(own, notes));
        state.set("watched", notes.get("roll"));
        ObjectNode restarts = state.putObject("restarts");
        restarts.set("rounds", list(notes.path("restarts")));
        restarts.set("rollout", learned.get("rollout"));
        restarts.set("groups", list(learned.path("groups")));
        state.set("trustedReloads", list(learned.path("trusted")));
        state.set("leaseTtls", copy(learned.path("grants")));
        if (notes.hasNonNull("risk")) {
            ObjectNode risk = copy(notes.path("risk"));
            ObjectNode unrecorded = Json.MAPPER.createObjectNode().put("detail", "it was stale when it was last seen");
            unrecorded.putObject("subject");
            unrecorded.putArray("tasks");
            risk.putIfAbsent("cause", unrecorded);
            state.set("risk", risk);
        }
        state.set("alert", notes.get("alert"));
        state.set("unsent", list(own.path("unsent")).addAll(list(notes.path("unsent"))));
        return StoredJson.read(state.toString(), ServiceState.class)
                .orElseThrow(() -> Objects.requireNonNull(blamed).damaged());
    }

    /**
     * The service's item listed its trials, and the notes had their details. A failed trial that the item does not list had been reset.
     * One with no note lost it to a failed write, or is older than notes are. It is taken to date from the claim, or else to be old.
     */
    private static ObjectNode trials(JsonNode own, JsonNode notes) {
        ObjectNode trials = Json.MAPPER.createObjectNode();
        notes.path("trials").properties().stream()
                .filter(note -> note.getValue().hasNonNull("failure"))
                .forEach(note -> trials.set(
                        note.getKey(),
                        copy(note.getValue())
                                .set(
                                        "failure",
                                        copy(note.getValue().path("failure")).put("detached", true))));
        for (var listed : own.at("/learned/trials").properties()) {
            JsonNode note = notes.path("trials").path(listed.getKey());
            boolean noted = note.path("version").equals(listed.getValue().path("version"));
            trials.set(listed.getKey(), noted ? note : withoutNote(listed.getValue(), own));
        }
        return trials;
    }

    private static ObjectNode withoutNote(JsonNode listed, JsonNode own) {
        String at = own.at("/claim/at").asText(Instant.EPOCH.toString());
        ObjectNode trial = copy(listed);
        boolean reloaded = !own.at("/claim/calls/0/reload").isMissingNode();
        trial.putObject("taking").put("at", at).put("reloaded", reloaded).putArray("secrets");
        return listed.path("proven").asBoolean() ? trial.put("provenAt", at) : trial;
    }

    private static ArrayNode list(JsonNode node) {
        return node instanceof ArrayNode array ? array.deepCopy() : Json.MAPPER.createArrayNode();
    }

    private static ObjectNode copy(JsonNode node) {
        return node instanceof ObjectNode object ? object.deepCopy() : Json.MAPPER.createObjectNode();
    }
}
