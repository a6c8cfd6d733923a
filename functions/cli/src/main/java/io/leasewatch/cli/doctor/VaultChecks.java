package io.leasewatch.cli.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.adapters.Configuration;
import io.leasewatch.adapters.vault.VaultClient;
import io.leasewatch.cli.account.Account;
import io.leasewatch.cli.terminal.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Vault as it is reached from here, with this environment's login. */
record VaultChecks(Account account, Checklist list) {
    private static final String POLICY = "vault policy";
    private static final String LISTS = "lease lists";

    /**
     * @param sources the paths of watched secrets
     * @param kv1 whether reading KV v1 values was opted in to
     */
    void run(Set<String> sources, boolean kv1) {
        if (account.plain().configuration().get("VAULT_ADDR").isEmpty()) {
            list.add(
                    Check.skip(
                            "vault",
                            "VAULT_ADDR is not set; to check the policy, set it, and VAULT_TOKEN to a token that has that policy"));
            return;
        }
        if (list.several("vault", () -> health(vault().health().body())) && list.one("vault login", this::login)) {
            if (byThePersonsOwnLogin()) {
                list.add(
                        Check.skip(
                                POLICY,
                                "the token is your own, from vault login; to check leasewatch's policy, set VAULT_TOKEN to a token that has it"));
                return;
            }
            list.several(POLICY, () -> policy(new VaultRights(vault()), sources, kv1));
            list.several(LISTS, () -> lists(new VaultRights(vault()).leaseLists()));
        }
    }

    private boolean byThePersonsOwnLogin() {
        Configuration given = account.plain().configuration();
        return method().equals("token")
                && given.get("VAULT_TOKEN").isEmpty()
                && given.get("LEASEWATCH_VAULT_CREDENTIAL_ARN").isEmpty();
    }

    private String method() {
        return account.plain().configuration().choice("LEASEWATCH_VAULT_AUTH", "token", "aws", "approle");
    }

    private VaultClient vault() {
        return account.plain().vault().orElseThrow();
    }

    static List<Check> health(JsonNode health) {
        if (!health.has("sealed")) {
            return List.of(Check.fail("vault", "what answers at VAULT_ADDR is not Vault; correct the address"));
        }
        Check answers = Check.ok("vault", "version " + health.path("version").asText() + " answers, and is unsealed");
        String mode = health.path("replication_performance_mode").asText();
        return Set.of("primary", "secondary").contains(mode)
                ? List.of(
                        answers,
                        Check.warn(
                                "replication",
                                "this is a performance " + mode
                                        + ", which knows only its own leases and tokens; give each stack the VaultAddress of the cluster that its tasks use"))
                : List.of(answers);
    }

    /** A token is not checked until it is used. Any live one may list the mounts that it has rights under. */
    private Check login() {
        return vault().get(VaultRights.MOUNTS).ok()
                ? Check.ok("vault login", "by " + method())
                : Check.fail(
                        "vault login", "Vault does not accept the token; get a new one, and check VAULT_NAMESPACE");
    }

    /** The rule is a choice, so going without it is no warning. */
    private static List<Check> lists(Map<String, Boolean> rules) {
        List<String> lacking = rules.entrySet().stream()
                .filter(rule -> !rule.getValue())
                .map(Map.Entry::getKey)
                .toList();
        if (lacking.isEmpty()) {
            return rules.isEmpty()
                    ? List.of()
                    : List.of(Check.ok(LISTS, "it can list leases, so the pulse sees a revoked one"));
        }
        return List.of(Check.skip(
                LISTS,
                "optional: to see a revoked lease in seconds, with far fewer calls to Vault, grant list and sudo on "
                        + Text.some(lacking, 4) + " (infra/vault/policy-list.hcl)"));
    }

    private static List<Check> policy(VaultRights rights, Set<String> sources, boolean kv1) {
        List<Check> checks = new ArrayList<>();
        if (!rights.mayPost("sys/leases/lookup")) {
            checks.add(Check.fail(POLICY, "too narrow: no lease can be checked; grant update on sys/leases/lookup"));
        }
        if (!rights.mayPost("auth/token/lookup-accessor")) {
            checks.add(
                    Check.warn(
                            POLICY,
                            "a lease that ends with its token will give no warning; grant update on auth/token/lookup-accessor"));
        }
        rights.optionalGaps().forEach(gap -> checks.add(Check.warn(POLICY, gap)));
        List<String> values = rights.values(sources, kv1);
        if (!values.isEmpty()) {
            checks.add(Check.fail(
                    POLICY,
                    "too wide: it can read or mint secrets at " + Text.some(values, 4)
                            + "; give leasewatch only infra/vault/policy.hcl"));
        }
        List<String> ending = Stream.of("sys/leases/renew", "sys/leases/revoke")
                .filter(rights::mayPost)
                .toList();
        if (!ending.isEmpty()) {
            checks.add(Check.fail(
                    POLICY,
                    "too wide: it can end leases by " + String.join(" and ", ending)
                            + "; remove that, and set token_no_default_policy=true on its role"));
        }
        return checks.isEmpty()
                ? List.of(Check.ok(
                        POLICY, "it can look up leases and tokens; no right to read, mint, renew or revoke was found"))
                : checks;
    }
}
