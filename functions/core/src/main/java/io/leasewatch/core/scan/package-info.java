/**
 * Gathers what ECS, the table and the sources say. What can't be read is recorded as a gap, so that it is never
 * mistaken for something that no longer exists.
 */
@NullMarked
package io.leasewatch.core.scan;

import org.jspecify.annotations.NullMarked;
