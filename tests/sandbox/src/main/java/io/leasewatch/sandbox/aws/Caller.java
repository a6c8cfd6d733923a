package io.leasewatch.sandbox.aws;

import java.util.Locale;

/**
 * Whoever holds an access key.
 *
 * @param name the session: a function's name or a task's id. For a key that the sandbox did not issue, the key
 * @param userId what SQS stamps as {@code SenderId}: for a role, its id, a colon and the session
 */
public record Caller(String name, String arn, String userId, String accessKey, String secretKey, String sessionToken) {
    /** An administrator, whose calls are not checked: the test itself, or an operator at the CLI. */
    public static Caller user(String accessKey) {
        return user(accessKey, Account.ID);
    }

    static Caller user(String accessKey, String account) {
        String arn = "arn:aws:iam::" + account + ":user/" + accessKey;
        return new Caller(accessKey, arn, "AIDA" + accessKey.toUpperCase(Locale.ROOT), accessKey, "testing", "");
    }

    public String account() {
        return arn.split(":", -1)[4];
    }

    @Override
    public String toString() {
        return name;
    }
}
