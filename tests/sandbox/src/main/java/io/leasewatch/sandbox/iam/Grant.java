package io.leasewatch.sandbox.iam;

/**
 * One action of one statement, as one role holds it. Names are the template's logical ids, and statements count from
 * 0 as the template lists them, so a grant is the same value in every stack.
 */
public record Grant(String role, String policy, int statement, String action) {}
