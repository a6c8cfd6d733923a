package io.leasewatch.sandbox.ssm;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.sandbox.Json;
import java.util.Arrays;
import java.util.Base64;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What an agent asks of its client before it starts the command. Any failure is thrown. */
record AgentHandshake(Link link, BlockingQueue<Message> answers, Surroundings surroundings) {
    static final int RESPONSE = 6;
    static final int CHALLENGE_RESPONSE = 9;
    private static final int REQUEST = 5;
    private static final int COMPLETE = 7;
    private static final int CHALLENGE = 8;

    /** Returns the session's keys, if it is encrypted. */
    Optional<AgentKeys> perform(String sessionId, String target, @Nullable String kmsKeyId)
            throws InterruptedException {
        long began = System.nanoTime();
        String challenge = UUID.randomUUID().toString();
        ObjectNode request = Json.object().put("AgentVersion", "3.3.3050.0");
        ArrayNode actions = request.putArray("RequestedClientActions");
        actions.addObject()
                .put("ActionType", "SessionType")
                .putObject("ActionParameters")
                .put("SessionType", "InteractiveCommands")
                .putNull("Properties");
        if (kmsKeyId != null) {
            actions.addObject()
                    .put("ActionType", "KMSEncryption")
                    .putObject("ActionParameters")
                    .put("KMSKeyId", kmsKeyId)
                    .put("Challenge", challenge);
        }

        AgentKeys keys = null;
        for (JsonNode action : ask(REQUEST, request, RESPONSE).path("ProcessedClientActions")) {
            String type = action.path("ActionType").asText();
            if (action.path("ActionStatus").asInt() != 1) {
                throw new IllegalStateException(type + " failed on client with status " + action.path("ActionStatus")
                        + " error: " + action.path("Error").asText());
            }
            if (type.equals("KMSEncryption")) {
                keys = unwrap(action.path("ActionResult"), sessionId, target, challenge);
            }
        }
        if (kmsKeyId != null) {
            test(Optional.ofNullable(keys).orElseThrow(() -> new IllegalStateException("The client sent no key.")));
        }
        link.send(
                COMPLETE,
                Message.bytes(Json.object()
                        .put("HandshakeTimeToComplete", System.nanoTime() - began)
                        .put("CustomerMessage", keys == null ? "" : "This session is encrypted using AWS KMS.")));
        return Optional.ofNullable(keys);
    }

    private AgentKeys unwrap(JsonNode result, String sessionId, String target, String challenge) {
        ObjectNode request = Json.object()
                .put("CiphertextBlob", result.path("KMSCipherTextKey").asText());
        ObjectNode context = request.putObject("EncryptionContext")
                .put("aws:ssm:SessionId", sessionId)
                .put("aws:ssm:TargetId", target);
        if (result.path("ChallengeAcknowledgement").asBoolean()) {
            context.put("aws:ssm:RandomChallenge", challenge);
        }
        return new AgentKeys(Base64.getDecoder()
                .decode(surroundings.decrypt(request).path("Plaintext").asText()));
    }

    private void test(AgentKeys keys) throws InterruptedException {
        byte[] secret = AgentKeys.random(64);
        JsonNode answer = ask(CHALLENGE, Json.object().put("Challenge", keys.seal(secret)), CHALLENGE_RESPONSE);
        if (!Arrays.equals(
                secret,
                keys.open(Base64.getDecoder().decode(answer.path("Challenge").asText())))) {
            throw new IllegalStateException("Encryption challenge does not match!");
        }
    }

    private JsonNode ask(int payloadType, JsonNode question, int answerType) throws InterruptedException {
        link.send(payloadType, Message.bytes(question));
        Message answer = answers.poll(15, TimeUnit.SECONDS);
        if (answer == null || answer.payloadType() != answerType) {
            throw new IllegalStateException("Handshake timed out.");
        }
        return answer.json();
    }
}
