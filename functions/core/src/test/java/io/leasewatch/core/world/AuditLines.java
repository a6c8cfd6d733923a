package io.leasewatch.core.world;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** The responses of Vault's audit log, in the form and the order of fields of {@code vault-log/audit.jsonl}, less what nobody reads. */
final class AuditLines {
    static final String ACCOUNT = "123456789012";

    private static final String OPERATOR = "{\"client_token\":\"hmac-sha256:root\",\"display_name\":\"token\"}";

    private AuditLines() {}

    static String login(EcsTask task, Value token, Instant at) {
        String auth = auth(task, token, "", token.grant(at));
        return line(auth, request("", "aws", "update", "auth/aws/login"), "\"auth\":" + auth, at);
    }

    static String renewal(EcsTask task, Value token, Instant at) {
        return line(
                caller(task, token),
                request("", "token", "update", "auth/token/renew-self"),
                "\"auth\":" + auth(task, token, "", token.grant(at)),
                at);
    }

    /** The PKI mount logs serial numbers in clear. */
    static String read(EcsTask task, Value token, Secret secret, Value value, Instant at) {
        String auth = caller(task, token);
        return switch (secret.kind()) {
            case LEASE ->
                line(
                        auth,
                        request("", "database", "read", secret.path()),
                        "\"data\":{\"password\":\"hmac-sha256:" + value.number + "\"},\"secret\":{\"lease_id\":\""
                                + secret.path() + "/" + value.number + "\"}",
                        at);
            case CERTIFICATE ->
                line(
                        auth,
                        request("\"data\":{\"common_name\":\"hmac-sha256:app\"},", "pki", "update", secret.path()),
                        "\"data\":{\"certificate\":\"hmac-sha256:%d\",\"expiration\":%d,\"serial_number\":\"%s\"}"
                                .formatted(
                                        value.number,
                                        value.ceiling.getEpochSecond(),
                                        "%08d".formatted(value.number).replaceAll("(..)(?!$)", "$1:")),
                        at);
            case KV2 ->
                line(
                        auth,
                        request("", "kv", "read", apiPath(secret)),
                        "\"data\":{\"data\":" + data(value) + ",\"metadata\":{\"version\":" + value.number + "}}",
                        at);
            case KV1, INJECTED, CONSUL -> throw new IllegalArgumentException("no entry is modelled for " + secret);
        };
    }

    static String write(Secret secret, Value value, Instant at) {
        return line(
                OPERATOR,
                request("\"data\":{\"data\":" + data(value) + "},", "kv", "update", apiPath(secret)),
                "\"data\":{\"version\":" + value.number + "}",
                at);
    }

    static String deletion(Secret secret, Instant at) {
        return line(OPERATOR, request("", "kv", "delete", apiPath(secret)), "", at);
    }

    static String revocation(Instant at) {
        return line(OPERATOR, request("", "system", "update", "sys/leases/revoke"), "", at);
    }

    private static String data(Value value) {
        return "{\"password\":\"hmac-sha256:" + value.content + "\",\"unused\":\"hmac-sha256:" + value.data + "\"}";
    }

    private static String apiPath(Secret secret) {
        return secret.path().replace("secret/", "secret/data/");
    }

    private static String caller(EcsTask task, Value token) {
        String issued = "\"token_issue_time\":\"" + token.createdAt.truncatedTo(ChronoUnit.SECONDS) + "\",";
        return auth(task, token, issued, task.service.spec.authRole.ttl());
    }

    private static String auth(EcsTask task, Value token, String issued, Duration ttl) {
        return "{\"client_token\":\"hmac-sha256:" + token.number + "\",\"display_name\":\"aws-app/" + task.id
                + "\",\"metadata\":{\"account_id\":\"" + ACCOUNT + "\",\"role_id\":\""
                + task.service.spec.authRole.name() + "\"}," + issued + "\"token_ttl\":" + ttl.toSeconds()
                + ",\"token_type\":\"service\"}";
    }

    private static String request(String data, String mountType, String operation, String path) {
        return "{" + data + "\"mount_type\":\"" + mountType + "\",\"operation\":\"" + operation + "\",\"path\":\""
                + path + "\"}";
    }

    private static String line(String auth, String request, String response, Instant at) {
        return "{\"auth\":" + auth + ",\"request\":" + request + ",\"response\":{" + response + "},\"time\":\"" + at
                + "\",\"type\":\"response\"}";
    }
}
