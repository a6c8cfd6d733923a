/** Picks a remedy for each stale task, asks the safety rules, and turns what they approve into a claim. Everything here is pure. */
@NullMarked
package io.leasewatch.core.plan;

import org.jspecify.annotations.NullMarked;
