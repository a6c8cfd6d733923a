package io.leasewatch.adapters.vault;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.core.Unavailable;

/** What Vault answered. A 4xx is an answer too. */
public record Reply(int status, JsonNode body) {
    public boolean ok() {
        return status / 100 == 2;
    }

    public JsonNode data() {
        return body.path("data");
    }

    public boolean says(String text) {
        return body.path("errors").toString().contains(text);
    }

    /** For an answer that is neither the thing asked for nor its absence. */
    Unavailable refusal(String capability, String path) {
        if (status == 403) {
            return new Unavailable(
                    says("invalid token")
                            ? "Vault says that our token is invalid or has expired; give leasewatch a new one"
                            : "Vault denies " + capability + " on " + path + "; add it to leasewatch's policy");
        }
        return new Unavailable("Vault answered " + status + " to " + capability + " on " + path);
    }

    @Override
    public String toString() {
        return "Vault's reply " + status;
    }
}
