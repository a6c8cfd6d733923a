/** Decides what to do about stale tasks, and whether what was done has worked. Everything here is pure. */
@NullMarked
package io.leasewatch.core.plan;

import org.jspecify.annotations.NullMarked;
