package io.leasewatch.sandbox.ssm;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;

/** All that the stand-ins need from the rest of the sandbox. */
public interface Surroundings {
    /** The running containers of the task with this id or ARN. */
    List<Reachable> inTask(String task);

    List<Reachable> onHost(String instanceId);

    /** The secret of an access key, to check a signature with. Empty if its holder may not attach to the session. */
    Optional<String> secretKey(String accessKeyId, String sessionId);

    /** KMS's Decrypt, from request to response. Throws if KMS refuses. */
    JsonNode decrypt(JsonNode request);
}
