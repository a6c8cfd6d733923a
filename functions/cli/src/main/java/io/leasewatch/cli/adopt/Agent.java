package io.leasewatch.cli.adopt;

import java.util.ArrayList;
import java.util.List;

/** One Vault Agent, and the templates that it renders. They share its token, and it runs them all together. */
final class Agent {
    private final AgentSettings settings;
    private final List<Use> uses = new ArrayList<>();

    Agent(AgentSettings settings) {
        this.settings = settings;
    }

    AgentSettings settings() {
        return settings;
    }

    void add(Use use) {
        uses.add(use);
    }

    /** Whether it does no harm to run its templates every few minutes, which looking up the token causes. */
    boolean mayRunTemplatesAgain() {
        return settings.runsOnce()
                || uses.stream().allMatch(use -> use.template().isRepeatable());
    }

    /** Names each key that one call of {@code pkiCert} gives, while another call gives the certificate. */
    List<String> splitPairs() {
        List<String> certificates = issuing("Cert", "Key");
        return certificates.isEmpty()
                ? List.of()
                : issuing("Key", "Cert").stream()
                        .map(key -> key + " and " + certificates.get(0) + " come from two pkiCert calls, which issue"
                                + " two certificates, so the key can't match and leasewatch won't reload them. Render"
                                + " .Cert, .CA and .Key to one file, or call secret in both templates")
                        .toList();
    }

    private List<String> issuing(String field, String without) {
        return uses.stream()
                .filter(use -> use.template().issuesCertificates()
                        && use.template().usesField(field)
                        && !use.template().usesField(without))
                .map(Use::destination)
                .toList();
    }
}
