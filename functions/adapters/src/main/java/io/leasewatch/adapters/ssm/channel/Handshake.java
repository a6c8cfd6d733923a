package io.leasewatch.adapters.ssm.channel;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Base64;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Answers what an agent asks before it starts the command. An agent with nothing to ask skips all of this. */
final class Handshake {
    /** The plugin release whose protocol this client speaks. Agents choose features by it. */
    static final String CLIENT_VERSION = "1.2.764.0";

    private static final int DONE = 1;
    private static final int FAILED = 2;
    private static final int UNSUPPORTED = 3;

    private final DataKeys keys;
    private @Nullable SessionCipher cipher;
    private @Nullable String refusal;

    Handshake(DataKeys keys) {
        this.keys = keys;
    }

    JsonNode answer(JsonNode request) {
        ObjectNode response = JsonNodeFactory.instance.objectNode().put("ClientVersion", CLIENT_VERSION);
        ArrayNode processed = response.putArray("ProcessedClientActions");
        for (JsonNode action : request.path("RequestedClientActions")) {
            String type = action.path("ActionType").asText();
            ObjectNode result = processed.addObject().put("ActionType", type).put("ActionStatus", DONE);
            if (type.equals("KMSEncryption")) {
                agreeKey(action.path("ActionParameters"), result);
            } else if (!type.equals("SessionType")) {
                refuse(result, UNSUPPORTED, "the agent's handshake asks for something that this version can't do");
            }
        }
        ArrayNode errors = response.putArray("Errors");
        refusal().ifPresent(errors::add);
        return response;
    }

    /** Proves that both ends hold the key. */
    JsonNode answerChallenge(JsonNode request) throws ChannelException {
        if (cipher == null) {
            throw ChannelException.handshakeFailed("the agent tested a key that was never agreed");
        }
        var base64 = request.path("Challenge").asText();
        byte[] answer = cipher.encrypt(cipher.decrypt(Base64.getDecoder().decode(base64)));
        return JsonNodeFactory.instance.objectNode().put("Challenge", answer);
    }

    byte[] reveal(byte[] output) throws ChannelException {
        return cipher == null ? output : cipher.decrypt(output);
    }

    /** Why our answer cancels the session, if it does. */
    Optional<String> refusal() {
        return Optional.ofNullable(refusal);
    }

    private void agreeKey(JsonNode parameters, ObjectNode result) {
        String challenge = parameters.path("Challenge").asText("");
        try {
            DataKeys.Key key = keys.generate(parameters.path("KMSKeyId").asText(), challenge);
            cipher = new SessionCipher(key.plain().asByteArray());
            result.putObject("ActionResult")
                    .put("KMSCipherTextKey", key.wrapped().asByteArray())
                    .put("ChallengeAcknowledgement", !challenge.isEmpty());
        } catch (RuntimeException failure) {
            refuse(
                    result,
                    FAILED,
                    "KMS gave no key for the session (" + failure.getClass().getSimpleName()
                            + "); set the stack's ExecKmsKeyArn to the cluster's Exec key");
        }
    }

    private void refuse(ObjectNode result, int status, String why) {
        result.put("ActionStatus", status).put("Error", why);
        refusal = why;
    }
}
