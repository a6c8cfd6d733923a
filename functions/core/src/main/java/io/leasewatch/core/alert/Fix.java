package io.leasewatch.core.alert;

import org.jspecify.annotations.Nullable;

/**
 * Why leasewatch is not fixing something, and what a person can do about it.
 *
 * @param command one that does it, without the stack and Region; absent if none would be safe
 * @param runbook the name of its entry in the runbook
 */
public record Fix(String why, String advice, @Nullable String command, String runbook) {}
