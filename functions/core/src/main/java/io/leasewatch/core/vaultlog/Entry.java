package io.leasewatch.core.vaultlog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.function.Supplier;

/** The fields of one audit entry that are used. A field that the entry lacks is empty. */
final class Entry {
    String type = "";
    String time = "";
    boolean failed;
    boolean hasRequest;

    String displayName = "";
    String account = "";
    String vaultRole = "";

    String operation = "";
    String path = "";
    String uri = "";
    String mountType = "";
    String mountPoint = "";
    String namespace = "";

    /** The hash of the caller's token, and the TTL in seconds that the token was first granted. */
    String token = "";

    long tokenTtl;
    String tokenIssuedAt = "";
    boolean batchToken;

    boolean issuesToken;

    /** The TTL in seconds that a login or a renewal granted. */
    long grant;

    /** Whether it has a response with no {@code data}, and is from a Vault that gives a 404 no response. */
    boolean lacksData;

    boolean wrapped;
    /** Whether the response has a {@code secret} object. A KV v1 read has an empty one. */
    boolean hasSecret;

    String leaseId = "";

    /** Most entries' data is never needed, so it is parsed on demand. */
    Supplier<JsonNode> requestData = MissingNode::getInstance;

    Supplier<JsonNode> responseData = MissingNode::getInstance;
}
