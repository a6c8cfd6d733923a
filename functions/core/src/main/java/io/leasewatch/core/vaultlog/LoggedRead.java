package io.leasewatch.core.vaultlog;

import org.jspecify.annotations.Nullable;

/**
 * One read in the log, by a task or by anyone else.
 *
 * @param by the token's display name
 * @param account empty unless the token came from an AWS login
 * @param task absent unless the login was a task's
 */
public record LoggedRead(
        String by, String account, @Nullable TaskKey task, Read read) {}
