package io.leasewatch.sandbox.aws;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.sandbox.Json;

/** Gives each listed version of a secret its real creation date. moto lists the time of the call instead. */
final class SecretVersions {
    private SecretVersions() {}

    static Reply list(Request request, Moto moto, Gateway gateway) {
        Reply reply = moto.handle(request);
        if (!reply.succeeded()) {
            return reply;
        }
        JsonNode listing = reply.json();
        for (JsonNode version : listing.path("Versions")) {
            JsonNode which = Json.object("SecretId", request.text("SecretId"), "VersionId", version.path("VersionId"));
            Reply value = gateway.direct("secretsmanager:GetSecretValue", which);
            if (value.succeeded()) {
                ((ObjectNode) version).set("CreatedDate", value.json().path("CreatedDate"));
            }
        }
        return reply.withBody(listing.toString());
    }
}
